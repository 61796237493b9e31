"""Forgetting jobs, the record of what was forgotten, and reading that back."""

from datetime import date
from typing import Any

from rest_framework import serializers

from accounting.api.jobs import MONTH_PATTERN
from accounting.api.plans import CHANGE_SOURCE, REPLACE_REPLIES, Options, sentences_field
from accounting.corrections.forgetting import plan_forgetting
from accounting.corrections.scope import Scope
from accounting.ingest.dry_runs import plan_reading_back
from accounting.models import LogSource
from accounting.models.corrections import MAY_FORGET, Forgetting
from accounting.tasks.corrections import request_forgetting, request_reading_back
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import post
from portal.core.api.tasks import STARTED, started
from portal.core.models import Site


class ForgetOptions(Options):
    month = serializers.RegexField(MONTH_PATTERN, required=False, help_text="YYYY-MM, or else all.")

    def validate_month(self, month: str) -> date:
        return date.fromisoformat(f"{month}-01")


class NoSourceOptions(ForgetOptions):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all())


class ReadBackOptions(Options):
    source = serializers.PrimaryKeyRelatedField(queryset=LogSource.objects.all())  # type: ignore[assignment]


class MonthOfJobsSerializer(serializers.Serializer[Any]):
    month = serializers.CharField(help_text="YYYY-MM.")
    jobs = serializers.IntegerField()


class ForgetPlanSerializer(serializers.Serializer[Any]):
    jobs = serializers.IntegerField()
    ce_records = serializers.IntegerField()
    months = MonthOfJobsSerializer(many=True)
    notes = sentences_field(source="sentences")


FORGET_REPLIES = {200: ForgetPlanSerializer, **STARTED}


def forget_or_plan(scope: Scope, dry_run: bool) -> object:
    return plan_forgetting(scope) if dry_run else started(request_forgetting(scope))


class ForgettingSerializer(PortalSerializer[Forgetting]):
    month = serializers.SerializerMethodField(help_text="YYYY-MM. Null for all months.")
    saved_to = serializers.CharField(source="copy", allow_null=True, help_text="The saved copy.")

    class Meta:
        model = Forgetting
        fields = [
            "id",
            "site",
            "source",
            "source_name",
            "format",
            "month",
            "jobs",
            "ce_records",
            "saved_to",
            "requested_at",
            "finished_at",
            "read_back_at",
        ]

    def get_month(self, forgetting: Forgetting) -> str | None:
        return f"{forgetting.month:%Y-%m}" if forgetting.month else None


class ForgettingViewSet(ReadOnlyViewSet[Forgetting]):
    serializer_class = ForgettingSerializer
    filterset_fields = ["site", "source"]
    search_fields = ["source_name"]

    @post(detail=False, permission=MAY_FORGET, body=NoSourceOptions, reply=FORGET_REPLIES)
    def no_source(self, site: Site, dry_run: bool, month: date | None = None) -> object:
        """Forget a site's jobs and CE records that record no source."""
        return forget_or_plan(Scope(site, None, month), dry_run)

    @post(permission=CHANGE_SOURCE, body=ReadBackOptions, reply=REPLACE_REPLIES)
    def read_back(self, forgetting: Forgetting, source: LogSource, dry_run: bool) -> object:
        """Store the saved jobs and CE records again, in a source of any site."""
        if dry_run:
            return plan_reading_back(forgetting, source)
        return started(request_reading_back(forgetting, source))
