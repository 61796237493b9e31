"""What the routes of corrections share. With `dry_run`, each answers with its plan."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from portal.core.errors import Refusal
from portal.core.models import visible_to


def sentences_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text="For people to read.")


class Options(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")

    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        """Give the valid options. A misplaced `dry_run` is refused, lest the real thing happen."""
        options = cls(data=request.data)
        for field in options.fields.values():
            if isinstance(field, serializers.PrimaryKeyRelatedField) and field.queryset is not None:
                field.queryset = visible_to(request.user, field.queryset.all())
        options.is_valid(raise_exception=True)
        if "dry-run" in request.data or {"dry_run", "dry-run"} & request.query_params.keys():
            raise Refusal("For a dry run, put dry_run in the request's body.")
        return options.validated_data


class ReplaceOptions(Options):
    replace = serializers.BooleanField(
        default=False, help_text="A record that differs replaces the stored job of its key."
    )


class ReplacePlanSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField(help_text="Jobs that are new.")
    replaced = serializers.IntegerField(help_text="Stored jobs that `replace` would change.")
    duplicates = serializers.IntegerField(help_text="Jobs that are stored as they are.")
    examples = serializers.ListField(
        child=serializers.CharField(), help_text="Ids of the replaced."
    )
    is_partial = serializers.BooleanField(help_text="The logs hold more than was looked at.")


class SentencesSerializer(serializers.Serializer[Any]):
    sentences = sentences_field()
