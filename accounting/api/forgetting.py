"""Forgetting jobs, the record of what was forgotten, and reading that back."""

from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.jobs import MONTH_PATTERN
from accounting.api.plans import Options, SentencesSerializer, sentences_field
from accounting.corrections.forgetting import plan_forgetting
from accounting.corrections.reading_back import plan_reading_back
from accounting.corrections.scope import Scope
from accounting.models import LogSource
from accounting.models.corrections import MAY_FORGET, Forgetting
from accounting.tasks.corrections import request_forgetting, request_reading_back
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.tasks import TaskRunSerializer, started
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
    notes = sentences_field()


FORGET_RESPONSES = {200: ForgetPlanSerializer, 202: TaskRunSerializer}


def forget_or_plan(site: Site, source: LogSource | None, asked: dict[str, Any]) -> Response:
    scope = Scope(site, source, asked.get("month"))
    if asked["dry_run"]:
        return Response(ForgetPlanSerializer(plan_forgetting(scope)).data)
    return started(request_forgetting(scope))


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
        ]

    def get_month(self, forgetting: Forgetting) -> str | None:
        return f"{forgetting.month:%Y-%m}" if forgetting.month else None


class ForgettingViewSet(ReadOnlyViewSet[Forgetting]):
    queryset = Forgetting.objects.all()
    serializer_class = ForgettingSerializer
    filterset_fields = ["site", "source"]
    search_fields = ["source_name"]

    @extend_schema(request=NoSourceOptions, responses=FORGET_RESPONSES)
    @action(detail=False, methods=["post"], url_path="no-source", permission=MAY_FORGET)
    def no_source(self, request: Request, **_: Any) -> Response:
        """Forget a site's jobs and CE records that record no source."""
        asked = NoSourceOptions.read(request)
        return forget_or_plan(asked["site"], None, asked)

    @extend_schema(
        request=ReadBackOptions, responses={200: SentencesSerializer, 202: TaskRunSerializer}
    )
    @action(
        detail=True,
        methods=["post"],
        url_path="read-back",
        permission="accounting.change_logsource",
    )
    def read_back(self, request: Request, **_: Any) -> Response:
        """Store the saved jobs and CE records again, in a source of any site."""
        forgetting, asked = self.get_object(), ReadBackOptions.read(request)
        if asked["dry_run"]:
            return Response({"sentences": plan_reading_back(forgetting, asked["source"])})
        return started(request_reading_back(forgetting, asked["source"]))
