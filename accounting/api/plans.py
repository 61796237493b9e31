"""What the routes of corrections share. With `dry_run`, each answers with its plan."""

from typing import Any

from rest_framework import serializers

from portal.core.api.tasks import STARTED
from portal.core.errors import Refusal

CHANGE_SOURCE = "accounting.change_logsource"


def sentences_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), help_text="For people to read.", **options
    )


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


class SentencesSerializer(serializers.Serializer[Any]):
    sentences = sentences_field()


def _count(name: str, help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(source=f"counts.{name}", allow_null=True, help_text=help_text)


class ReplacePlanSerializer(SentencesSerializer):
    """What the run would count. The counts are null for a log that lies on another host."""

    added = _count("added", "Jobs that are new.")
    replaced = _count("replaced", "Stored jobs that `replace` changes.")
    rematched = _count("rematched", "Stored jobs to which CE records give another VO, user or CE.")
    ce_records = _count("ce_records", "CE records that are new or corrected.")
    duplicates = _count("duplicates", "Records that change nothing.")
    frozen = _count("frozen", "Records that are skipped, as they are of frozen months.")
    rejected = _count("rejected", "Malformed records.")
    examples = serializers.ListField(
        source="counts.examples",
        default=list,
        child=serializers.CharField(),
        help_text="Ids of the replaced.",
    )
    is_partial = serializers.BooleanField(help_text="The logs hold more than was looked at.")


REPLACE_REPLIES = {200: ReplacePlanSerializer, **STARTED}
SENTENCES_OR_RUN = {200: SentencesSerializer, **STARTED}
