"""The shapes of a month's reconciliation and preview."""

from typing import Any

from rest_framework import serializers

from accounting.apel.preview import MAX_CHANGES, MAX_MESSAGE_NUMBER


class MonthReportSerializer(serializers.Serializer[Any]):
    message_format = serializers.CharField(source="standing.policy.format.name")
    obstacle = serializers.CharField(
        source="standing.obstacle", help_text="Why the month is not published; empty if it is."
    )
    held = serializers.DictField(
        source="standing.left_out",
        child=serializers.IntegerField(),
        help_text="Jobs that are not sent, by reason.",
    )
    held_because = serializers.CharField(
        help_text="Why the month waits for APEL to clear it; empty if it does not."
    )
    waits_because = serializers.CharField(
        help_text="Why the month waits for approval; empty if it does not."
    )
    closes_at = serializers.DateTimeField(
        source="standing.closes_at", allow_null=True, help_text="Null until it has been published."
    )


class DayCountSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    jobs = serializers.IntegerField()
    published_at = serializers.DateTimeField(allow_null=True)


class QuietCeSerializer(serializers.Serializer[Any]):
    ce = serializers.CharField()
    first = serializers.DateField()
    last = serializers.DateField()


class ReconciliationSerializer(MonthReportSerializer):
    stored = serializers.IntegerField(allow_null=True, help_text="Null for a frozen month.")
    summarised = serializers.IntegerField(source="month.summarised")
    to_send = serializers.IntegerField(help_text="Summarised, less those that are held.")
    published = serializers.IntegerField(source="month.published")
    sent = serializers.IntegerField(source="month.sent")
    waiting = serializers.IntegerField(
        source="outbox.waiting", help_text="Its messages in the outbox."
    )
    error = serializers.CharField(
        source="outbox.error", help_text="Why sending them failed; empty if it has not."
    )
    ticket = serializers.CharField(help_text="For a held month, what to ask of APEL.")
    discrepancies = serializers.ListField(child=serializers.CharField())
    last_published_at = serializers.DateTimeField(source="month.last_published_at", allow_null=True)
    last_sent_at = serializers.DateTimeField(source="outbox.last_sent_at", allow_null=True)
    unmatched_ce_records = serializers.IntegerField()
    days_with_no_jobs = serializers.ListField(child=serializers.DateField())
    quiet_ces = QuietCeSerializer(
        many=True, help_text="Each stretch in which a CE that usually has jobs has none."
    )
    days = DayCountSerializer(many=True)


class PreviewQuery(serializers.Serializer[Any]):
    again = serializers.BooleanField(default=False, help_text="The whole month, changed or not.")
    message = serializers.IntegerField(
        default=1, min_value=1, max_value=MAX_MESSAGE_NUMBER, help_text="Which message to show."
    )


class RecordChangeSerializer(serializers.Serializer[Any]):
    before = serializers.DictField(allow_null=True, help_text="Under APEL's field names.")
    after = serializers.DictField(help_text="With zero totals if it is withdrawn.")


class DayChangeSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    jobs_before = serializers.IntegerField()
    jobs = serializers.IntegerField()


class MessageTextSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    records = serializers.IntegerField()
    text = serializers.CharField()


class PreviewSerializer(MonthReportSerializer):
    is_due = serializers.BooleanField(source="standing.is_due")
    jobs = serializers.IntegerField(source="standing.target.jobs")
    jobs_before = serializers.IntegerField(source="standing.jobs_before")
    totals = RecordChangeSerializer(many=True, help_text="By VO and benchmark type.")
    changed_summaries = serializers.IntegerField()
    changes = RecordChangeSerializer(many=True, help_text=f"The first {MAX_CHANGES} of them.")
    days = DayChangeSerializer(
        source="standing.target.days", many=True, help_text="Those whose job records would go."
    )
    message = MessageTextSerializer(allow_null=True)
    has_next_message = serializers.BooleanField()
