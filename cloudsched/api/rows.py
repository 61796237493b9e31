"""Serializers for rows that are plain values already, described by their `TypedDict`."""

from functools import cache
from typing import Any, ClassVar

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import resolve_type_hint
from rest_framework import serializers


class RowSerializer(serializers.Serializer[Any]):
    row_type: ClassVar[type]

    def to_representation(self, instance: Any) -> Any:
        return instance


@cache
def row_serializer(row_type: type) -> type[RowSerializer]:
    return type(f"{row_type.__name__}Serializer", (RowSerializer,), {"row_type": row_type})


class RowSchema(OpenApiSerializerExtension):
    target_class = RowSerializer
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        return resolve_type_hint(self.target.row_type)
