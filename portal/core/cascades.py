"""What goes with a row when it is deleted."""

from collections.abc import Iterable

from auditlog.registry import auditlog
from django.contrib.admin.utils import NestedObjects
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model


def going_with(rows: Iterable[Model]) -> list[Model]:
    """Give the other rows that deleting these would delete, of the kinds that operators edit."""
    rows, collector = list(rows), NestedObjects(DEFAULT_DB_ALIAS)
    collector.collect(rows)
    return [
        row
        for model, found in collector.model_objs.items()
        if auditlog.contains(model)
        for row in sorted(found.difference(rows), key=lambda row: row.pk)
    ]


def is_cascade(sender: type[Model], origin: object) -> bool:
    """Tell from a deletion signal's arguments whether its row only goes with another."""
    return getattr(origin, "model", type(origin)) is not sender
