"""The shapes of the months that wait for approval."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounting.apel.approval import Wait
from accounting.apel.authors import changes_behind
from portal.core.models import Site

MAX_APPROVED_AT_ONCE = 10_000


class PendingQuery(serializers.Serializer[Any]):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all(), required=False)


class PendingRowSerializer(serializers.Serializer[Any]):
    site = serializers.CharField()
    month = serializers.CharField()
    ce = serializers.CharField()
    vo = serializers.CharField(allow_blank=True)
    sent_jobs = serializers.IntegerField()
    jobs = serializers.IntegerField()
    sent_work_hours = serializers.FloatField()
    work_hours = serializers.FloatField()


class PendingMonthSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="month.pk")
    site = serializers.IntegerField(source="month.site_id")
    month = serializers.CharField(source="month.label", help_text="YYYY-MM, in UTC.")
    causes = serializers.ListField(child=serializers.CharField())
    changes = serializers.SerializerMethodField(help_text="Who changed what.")
    work_percent = serializers.FloatField(
        source="total.work_percent", allow_null=True, help_text="Null if APEL has no work of it."
    )
    rows = PendingRowSerializer(many=True, help_text="For each CE and VO.")
    fingerprint = serializers.CharField(help_text="Give it to `approve`.")

    @extend_schema_field(serializers.ListField(child=serializers.CharField()))
    def get_changes(self, wait: Wait) -> list[str]:
        may_see = self.context["request"].user.has_perm("core.view_change")
        return [change.sentence for change in changes_behind([wait])] if may_see else []


class ApprovalSerializer(serializers.Serializer[Any]):
    fingerprints = serializers.ListField(
        child=serializers.CharField(),
        allow_empty=False,
        max_length=MAX_APPROVED_AT_ONCE,
        help_text="Those that `pending` gave of the months to approve.",
    )
