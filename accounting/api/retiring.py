from typing import Any

from rest_framework import serializers

from accounting.api.plans import Options, SentencesSerializer
from portal.core.api.tasks import STARTED
from portal.core.models import Site


def _texts(help_text: str) -> Any:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


class RetireOptions(Options):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all())
    ce = serializers.CharField(max_length=255, help_text="Its host name.")
    last_month = serializers.DateField(
        required=False,
        allow_null=True,
        input_formats=["iso-8601", "%Y-%m"],
        help_text="YYYY-MM. By default the one that it has, or else that of its last job.",
    )


class RetirePlanSerializer(SentencesSerializer):
    warnings = _texts("What would change at APEL, or be left out.")
    ce = serializers.CharField()
    last_month = serializers.DateField()
    later_jobs = serializers.IntegerField(help_text="Stored jobs that would not be sent.")
    withdrawn_jobs = serializers.IntegerField(help_text="Those of them that have been published.")
    sources_to_switch_off = _texts("Names of the log sources that read nothing else.")
    sources_left_on = _texts("Names of those that other CEs or local jobs need too.")


RETIRE_REPLIES = {200: RetirePlanSerializer, **STARTED}
