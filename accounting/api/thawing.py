"""The shapes of a step in a month's thaw."""

from rest_framework import serializers

from accounting.api.plans import Options, SentencesSerializer
from accounting.corrections.thawing import Step


class ThawOptions(Options):
    step = serializers.ChoiceField(
        [step.value for step in Step],
        default=Step.BEGIN.value,
        help_text="`accept` ends a thaw with fewer jobs. `cancel` keeps the frozen summaries.",
    )
    fingerprint = serializers.CharField(
        default=None,
        allow_null=True,
        help_text="That of a dry run. If its figures have changed since, the answer is 409.",
    )


class ThawPlanSerializer(SentencesSerializer):
    fingerprint = serializers.CharField(help_text="Send it back, to do only what was shown.")
