"""Fields as the file has them: as in the API, but with names in place of ids."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.db.models import Model, QuerySet
from rest_framework import serializers
from rest_framework.fields import Field

from portal.core.errors import Refusal
from portal.core.models import VO, Site, visible_to_actor
from portal.core.secrets import Secret
from portal.federations.models import CollectedSite, Federation

AnyField = Field[Any, Any, Any, Any]

NAMED_IN_ANY_CASE = (Site, VO, Federation, CollectedSite)


def related_model(field: AnyField) -> type[Model] | None:
    queryset = getattr(getattr(field, "child_relation", field), "queryset", None)
    return None if queryset is None else queryset.model


def rows_named(model: type[Model], name: object, within: Sequence[Model]) -> QuerySet[Any]:
    """Those of this name that belong to the objects `within` which the name is written."""
    name = serializers.CharField().run_validation(name)
    rows = visible_to_actor(model._default_manager.all())
    for owner in within:
        for column in model._meta.fields:
            if column.related_model is type(owner):
                rows = rows.filter(**{column.name: owner})
    return rows.filter(name__iexact=name) if model in NAMED_IN_ANY_CASE else rows.filter(name=name)


def stored_value(row: Model, field: AnyField) -> Any:
    """The field's value on a stored row, in the form that the serializer validates input to."""
    value: Any = getattr(row, str(field.source), None)
    return list(value.all()) if isinstance(field, serializers.ManyRelatedField) else value


def written_value(field: AnyField, value: Any) -> Any:
    """A value as an export has it. A secret is its text: compare it, but never show it."""
    if isinstance(value, Secret):
        try:
            return value.reveal()
        except Refusal:  # its key is lost, so it equals nothing and the file's replaces it
            return value
    if value is None:
        return None
    if isinstance(value, Decimal):
        return Decimal(f"{value.normalize():f}")
    if isinstance(field, serializers.ManyRelatedField):
        return sorted({row.name for row in value})
    if isinstance(field, serializers.RelatedField):
        return value.name
    return field.to_representation(value)
