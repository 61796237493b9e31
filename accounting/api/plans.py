"""What the routes of corrections share. With `dry_run`, each answers with its plan."""

from typing import Any

from rest_framework import serializers

from portal.core.api.tasks import STARTED
from portal.core.errors import Refusal

CHANGE_SOURCE = "accounting.change_logsource"


def sentences_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text="For people to read.")


class Options(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Refuse a misplaced or misspelt `dry_run`, lest the real thing happen."""
        request = self.context["request"]
        if "dry-run" in request.data or {"dry_run", "dry-run"} & request.query_params.keys():
            raise Refusal("For a dry run, put dry_run in the request's body.")
        return attrs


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


REPLACE_REPLIES = {200: ReplacePlanSerializer, **STARTED}
SENTENCES_OR_RUN = {200: SentencesSerializer, **STARTED}
