from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from accounting.api.plans import Options
from accounting.api.warnings import PagesWithWarnings, with_warnings
from accounting.models import ReportedSummary
from accounting.reported import importing
from accounting.reported.comparing import compare
from accounting.reported.domain.comparison import Result, failure
from accounting.reported.removal_plans import plan_removal
from portal.core.api.base import (
    PortalGenericViewSet,
    PortalSerializer,
    ReadOnlyViewSet,
)
from portal.core.api.routes import DryRunQuery, operation, post
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to


@extend_schema_field({"type": "string", "pattern": "^[0-9]{4}-(0[1-9]|1[0-2])$"})
class MonthField(serializers.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__("%Y-%m", ["%Y-%m"], help_text="YYYY-MM, in UTC.", **options)


class ReportedSummarySerializer(PortalSerializer[ReportedSummary]):
    month = MonthField()

    class Meta:
        model = ReportedSummary
        fields = [
            "id",
            "site",
            "month",
            "ce",
            "submit_host",
            "vo",
            "infrastructure",
            "processors",
            "benchmark_type",
            "benchmark",
            "jobs",
            "wall_seconds",
            "core_seconds",
            "cpu_seconds",
            "work",
        ]


class ReportedSummaryFilters(filters.FilterSet):
    month = extend_schema_field(str)(
        filters.DateFilter(input_formats=["%Y-%m"], help_text="YYYY-MM, in UTC.")
    )

    class Meta:
        model = ReportedSummary
        fields = ["site", "ce", "vo", "benchmark_type"]


class SummaryFilesSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(), help_text="Repeat it for each file, the oldest first."
    )


class SiteImportSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    is_new = serializers.BooleanField()
    months = serializers.ListField(child=serializers.CharField())
    added = serializers.IntegerField()
    replaced = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class SummaryImportSerializer(serializers.Serializer[Any]):
    sites = SiteImportSerializer(many=True)


class SummaryRemovalSerializer(Options):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all(), write_only=True)
    month = MonthField(default=None, write_only=True)
    ce = serializers.CharField(default="", write_only=True, help_text="Leave out for every CE.")
    removed = serializers.IntegerField(read_only=True)
    warnings = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        help_text="Of a dry run: the months that would then go to APEL, or wait for approval.",
    )


class ReportedSummaryViewSet(ReadOnlyViewSet[ReportedSummary]):
    queryset = ReportedSummary.objects.order_by("-month", "id")
    serializer_class = ReportedSummarySerializer
    filterset_class = ReportedSummaryFilters

    @post(
        detail=False,
        url_path="import",
        permission="accounting.add_reportedsummary",
        parser_classes=[MultiPartParser],
        query=DryRunQuery,
        body=SummaryFilesSerializer,
        reply=SummaryImportSerializer,
    )
    def import_files(self, file: list[Any], dry_run: bool) -> dict[str, Any]:
        """Store all of some summary messages or tables, or none of them."""
        if len(self.request.data) > 1:
            raise Refusal('Name each part "file". Options go in the query string.')
        files = [(str(each), each) for each in file]
        return {"sites": importing.import_summaries(files, dry_run=dry_run)}

    @post(
        detail=False,
        permission="accounting.delete_reportedsummary",
        body=SummaryRemovalSerializer,
        reply=SummaryRemovalSerializer,
    )
    def remove(self, dry_run: bool, **chosen: Any) -> dict[str, Any]:
        """Remove a site's reported summaries, or those of one month or CE."""
        if not dry_run:
            removed = importing.remove_summaries(**chosen)
            return {"dry_run": False, "removed": removed, "warnings": []}
        months, warnings = plan_removal(**chosen)
        removed = sum(month.summaries for month in months)
        return {"dry_run": True, "removed": removed, "warnings": warnings}


class ComparisonQuery(serializers.Serializer[Any]):
    site = serializers.ListField(child=serializers.IntegerField(), max_length=500, default=[])
    month = serializers.ListField(child=MonthField(), max_length=500, default=[])


class ComparisonSerializer(serializers.Serializer[Any]):
    site = serializers.CharField(help_text="Its name.")
    month = serializers.CharField(help_text="YYYY-MM, in UTC.")
    ce = serializers.CharField(allow_blank=True)
    vo = serializers.CharField(allow_blank=True)
    jobs = serializers.IntegerField(help_text="Those that the portal would send.")
    reported_jobs = serializers.IntegerField()
    work_hours = serializers.FloatField()
    reported_work_hours = serializers.FloatField()
    agrees = serializers.BooleanField(help_text="False if the result is `differs`.")
    result = serializers.ChoiceField(
        [result.value for result in Result],
        help_text="`agrees` if the jobs and the types of benchmark are equal, and the work is "
        "within 0.1%. The last three compare nothing, and fail nothing.",
    )
    causes = serializers.ListField(child=serializers.CharField(), help_text="Of a difference.")


class ComparisonViewSet(PortalGenericViewSet[ReportedSummary]):
    queryset = ReportedSummary.objects.none()
    serializer_class = ComparisonSerializer
    pagination_class = PagesWithWarnings
    filter_backends = []

    @operation(query=ComparisonQuery)
    def list(self, **query: Any) -> Response:
        """The portal's figures beside reported ones, for every CE of a month that both have.

        `warnings` is empty only if something was compared and no row differs.
        """
        ids, months = query["site"], query["month"]
        sites = visible_to(self.request.user, Site.objects.all())
        chosen = [site for site in sites if site.pk in ids or not ids]
        rows = compare(chosen, min(months, default=None), max(months, default=None))
        rows = [row for row in rows if row.first_day in months or not months]
        page = self.get_serializer(self.paginate_queryset(rows), many=True)
        warnings = [reason] if (reason := failure(rows)) else []
        return with_warnings(self.get_paginated_response(page.data), warnings)
