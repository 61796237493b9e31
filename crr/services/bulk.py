"""Writes tens of thousands of entries in about a second, where the ORM would take many.

Names come from the models, and every value is a parameter.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections

from crr.models import AccessPoint, Resource, Share
from crr.models.base import EntryModel

_PARTS = (Share, AccessPoint)


def values_of(row: EntryModel, fields: Mapping[str, Any]) -> list[Any]:
    """What `upsert` takes for a row that is given these fields."""
    database = connections[DEFAULT_DB_ALIAS]
    return [
        field.get_db_prep_save(fields.get(field.name, getattr(row, field.name)), database)
        for field in _own_fields(type(row))
    ]


def upsert(model: type[EntryModel], rows: Iterable[Sequence[Any]]) -> None:
    """Insert or update rows by name. Each is the id of its site or resource, then its values."""
    quote = connection.ops.quote_name
    parent = "site_id" if model is Resource else "resource_id"
    columns = [quote(field.column) for field in _own_fields(model)]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({parent}, {', '.join(columns)}) "
            f"VALUES (%s{', %s' * len(columns)}) ON CONFLICT ({parent}, name) DO UPDATE SET "
            + ", ".join(f"{column} = excluded.{column}" for column in columns),
            list(rows),
        )


def delete(model: type[EntryModel], ids: Sequence[int]) -> None:
    if model is Resource:
        for resource in Resource.objects.filter(pk__in=_linked_resources() & set(ids)):
            resource.delete()  # with what other apps have tied to it
        for part in _PARTS:
            _delete_where(part, "resource_id", ids)
    _delete_where(model, "id", ids)


def _delete_where(model: type[EntryModel], column: str, ids: Sequence[int]) -> None:
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.executemany(f"DELETE FROM {table} WHERE {column} = %s", [(pk,) for pk in ids])


def _linked_resources() -> set[int]:
    relations: Iterable[Any] = Resource._meta.related_objects
    return {
        pk
        for relation in relations
        if relation.related_model not in _PARTS
        for pk in relation.related_model._base_manager.values_list(relation.field.name, flat=True)
    }


def _own_fields(model: type[EntryModel]) -> list[Any]:
    return [field for field in model._meta.fields if not (field.primary_key or field.is_relation)]
