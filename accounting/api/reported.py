from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.models import ReportedSummary
from accounting.reported import importing
from accounting.reported.comparing import compare
from portal.core.api.base import (
    PortalGenericViewSet,
    PortalSerializer,
    ReadOnlyViewSet,
    valid_query,
)
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to


@extend_schema_field({"type": "string", "pattern": "^[0-9]{4}-(0[1-9]|1[0-2])$"})
class MonthField(serializers.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__("%Y-%m", ["%Y-%m"], help_text="YYYY-MM, in UTC.", **options)


@extend_schema_field(int)
class VisibleSite(serializers.PrimaryKeyRelatedField[Site]):
    def get_queryset(self) -> Any:
        return visible_to(self.context["request"].user, Site.objects.all())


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


class SummaryOptionsSerializer(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField(default=False, help_text="Only report what would change.")


class SiteImportSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    is_new = serializers.BooleanField()
    months = serializers.ListField(child=serializers.CharField())
    added = serializers.IntegerField()
    replaced = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class SummaryImportSerializer(serializers.Serializer[Any]):
    sites = SiteImportSerializer(many=True)


class SummaryRemovalSerializer(serializers.Serializer[Any]):
    site = VisibleSite(write_only=True)
    month = MonthField(default=None, write_only=True)
    ce = serializers.CharField(default="", write_only=True, help_text="Leave out for every CE.")
    dry_run = serializers.BooleanField(default=False, help_text="Only count them.")
    removed = serializers.IntegerField(read_only=True)


class ReportedSummaryViewSet(ReadOnlyViewSet[ReportedSummary]):
    queryset = ReportedSummary.objects.order_by("-month", "id")
    serializer_class = ReportedSummarySerializer
    filterset_class = ReportedSummaryFilters

    @extend_schema(
        parameters=[SummaryOptionsSerializer],
        request=SummaryFilesSerializer,
        responses=SummaryImportSerializer,
    )
    @action(
        detail=False,
        methods=["post"],
        url_path="import",
        permission="accounting.add_reportedsummary",
        parser_classes=[MultiPartParser],
    )
    def import_files(self, request: Request, **_: Any) -> Response:
        """Store all of some summary messages or tables, or none of them."""
        form = SummaryFilesSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        options = valid_query(SummaryOptionsSerializer, request)
        if len(request.data) > 1:
            raise Refusal('Name each part "file". Options go in the query string.')
        files = [(str(file), file) for file in form.validated_data["file"]]
        sites = importing.import_summaries(files, **options)
        return Response(SummaryImportSerializer({"sites": sites}).data)

    @extend_schema(request=SummaryRemovalSerializer, responses=SummaryRemovalSerializer)
    @action(detail=False, methods=["post"], permission="accounting.delete_reportedsummary")
    def remove(self, request: Request, **_: Any) -> Response:
        """Remove a site's reported summaries, or those of one month or CE."""
        form = SummaryRemovalSerializer(data=request.data, context={"request": request})
        form.is_valid(raise_exception=True)
        chosen = dict(form.validated_data)
        if dry_run := chosen.pop("dry_run"):
            removed = sum(month.summaries for month in importing.reported_months(**chosen))
        else:
            removed = importing.remove_summaries(**chosen)
        return Response({"dry_run": dry_run, "removed": removed})


class ComparisonQuery(serializers.Serializer[Any]):
    site = serializers.ListField(child=serializers.IntegerField(), max_length=500, default=[])
    month = serializers.ListField(child=MonthField(), max_length=500, default=[])


class ComparisonSerializer(serializers.Serializer[Any]):
    site = serializers.CharField(help_text="Its name.")
    month = serializers.CharField(help_text="YYYY-MM, in UTC.")
    ce = serializers.CharField()
    vo = serializers.CharField(allow_blank=True)
    jobs = serializers.IntegerField(help_text="Those that the portal would send.")
    reported_jobs = serializers.IntegerField()
    work_hours = serializers.FloatField()
    reported_work_hours = serializers.FloatField()
    agrees = serializers.BooleanField(help_text="The jobs are equal, and the work is within 0.1%.")
    causes = serializers.ListField(child=serializers.CharField(), help_text="Of a difference.")


class ComparisonViewSet(PortalGenericViewSet[ReportedSummary]):
    queryset = ReportedSummary.objects.none()
    serializer_class = ComparisonSerializer
    filter_backends = []

    @extend_schema(parameters=[ComparisonQuery])
    def list(self, request: Request, **_: Any) -> Response:
        """The portal's figures beside reported ones, wherever both have a CE and month."""
        query = valid_query(ComparisonQuery, request)
        ids, months = query["site"], query["month"]
        sites = visible_to(request.user, Site.objects.all())
        chosen = [site for site in sites if site.pk in ids or not ids]
        rows = compare(chosen, min(months, default=None), max(months, default=None))
        page = self.paginate_queryset([r for r in rows if r.first_day in months or not months])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)
