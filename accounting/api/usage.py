from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.warnings import PagesWithWarnings, with_warnings
from accounting.domain.limits import MAX_PROCESSORS
from accounting.models import DailyUsage
from accounting.models.summaries import INFRASTRUCTURES
from accounting.reports.measures import DIMENSIONS, usage_csv
from accounting.reports.usage import usage_report, usage_warnings
from portal.core.api.base import (
    PortalGenericViewSet,
    PortalSerializer,
    ReadOnlyViewSet,
)
from portal.core.api.routes import CSV, get, operation
from portal.core.models import Site, visible_to


class DailyUsageSerializer(PortalSerializer[DailyUsage]):
    class Meta:
        model = DailyUsage
        fields = [
            "id",
            "site",
            "day",
            "source_id",
            "cluster",
            "vo",
            "queue",
            "submit_host",
            "infrastructure",
            "benchmark_type",
            "benchmark",
            "jobs",
            "wall_seconds",
            "core_seconds",
            "cpu_seconds",
            "gpu_seconds",
            "work",
            "longest_wall_seconds",
            "processors",
            "role",
            "jobs_with_wait",
            "wait_seconds",
            "core_seconds_with_memory",
            "memory_kb_seconds",
            "node_kind",
            "jobs_with_power",
            "watt_seconds",
        ]


class DailyUsageViewSet(ReadOnlyViewSet[DailyUsage]):
    queryset = DailyUsage.objects.order_by("-day", "id")
    serializer_class = DailyUsageSerializer
    filterset_fields = {
        "day": ["exact", "gte", "lte"],
        **{name: ["exact"] for name in ("site", "vo", "queue", "submit_host", "infrastructure")},
        "cluster": ["exact"],
    }


class _AnyOf(serializers.ListField):
    """A filter that may be repeated. One that is left empty, as a form leaves it, is not given."""

    def __init__(self, child: serializers.Field[Any, Any, Any, Any]) -> None:
        help_text = "Repeat it to mean any of the values."
        super().__init__(child=child, required=False, max_length=200, help_text=help_text)

    def to_internal_value(self, data: list[Any]) -> list[Any]:
        return super().to_internal_value([value for value in data if value])


class UsageQuery(serializers.Serializer[Any]):
    by = serializers.ListField(
        child=serializers.ChoiceField(list(DIMENSIONS)),
        default=["month", "vo"],
        help_text="Repeat it for each dimension.",
    )
    site = _AnyOf(serializers.IntegerField(min_value=1, max_value=2**63 - 1))
    since = serializers.DateField(required=False, help_text="The first UTC day.")
    until = serializers.DateField(required=False, help_text="The last UTC day.")
    vo = _AnyOf(serializers.CharField())
    queue = _AnyOf(serializers.CharField())
    submit_host = _AnyOf(serializers.CharField())
    infrastructure = _AnyOf(serializers.ChoiceField(INFRASTRUCTURES))
    cluster = _AnyOf(serializers.CharField())
    benchmark = _AnyOf(serializers.CharField())
    processors = _AnyOf(serializers.IntegerField(min_value=1, max_value=MAX_PROCESSORS))
    role = _AnyOf(serializers.CharField())
    node_kind = _AnyOf(serializers.CharField())


def _if_known(help_text: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=f"{help_text} Null if not known.")


class UsageSerializer(serializers.Serializer[Any]):
    """A row has the dimensions that were asked for."""

    jobs = serializers.IntegerField()
    core_hours = serializers.FloatField(help_text="Wall time times processors.")
    cpu_hours = serializers.FloatField()
    cpu_efficiency = serializers.FloatField(allow_null=True, help_text="CPU time over core time.")
    hepscore23_hours = serializers.FloatField(help_text="Work of the jobs rated in HEPscore23.")
    hepspec_hours = serializers.FloatField(help_text="Work of the jobs rated in HEPSPEC or Si2k.")
    jobs_without_benchmark = serializers.IntegerField()
    gpu_hours = serializers.FloatField(
        required=False, help_text="Wall time times GPUs. Left out if no row of the report has any."
    )
    reported_jobs = serializers.IntegerField(
        required=False,
        help_text="How many of the jobs come from reported summaries. Left out if none does.",
    )
    mean_wait_seconds = _if_known("From submission to start, over the jobs that log both.")
    memory_gb_per_core = _if_known("Peak resident GiB for each core, weighted by wall time.")
    energy_kwh = _if_known("Core-hours and GPU-hours, times their watts and the PUE.")
    co2_kg = _if_known("Of the energy that has a carbon factor.")
    jobs_without_power = serializers.IntegerField(help_text="Not all their energy is counted.")
    kwh_without_carbon = _if_known("The energy that has no carbon factor.")
    hepscore23_hours_per_kwh = _if_known("Of the jobs that have both figures.")
    hepspec_hours_per_kwh = _if_known("Of the jobs that have both figures.")

    def get_fields(self) -> dict[str, Any]:
        dimensions = {name: serializers.CharField(required=False) for name in DIMENSIONS}
        unknown: dict[str, Any] = {"required": False, "allow_null": True}
        partly = {
            "processors": serializers.IntegerField(**unknown),
            "role": serializers.CharField(**unknown),
        }
        return dimensions | partly | super().get_fields()

    def to_representation(self, row: Any) -> dict[str, Any]:
        """Null would say that a dimension is unknown, where it was only not asked for."""
        return {name: v for name, v in super().to_representation(row).items() if name in row}


class UsageViewSet(PortalGenericViewSet[DailyUsage]):
    queryset = DailyUsage.objects.none()
    serializer_class = UsageSerializer
    pagination_class = PagesWithWarnings
    filter_backends = []

    @operation(query=UsageQuery)
    def list(self, **query: Any) -> Response:
        """Jobs, work, efficiency, energy and carbon, grouped by the dimensions in `by`."""
        sites, by, filters = _asked(self.request, **query)
        rows = self.paginate_queryset(usage_report(sites, by, **filters))
        page = self.get_paginated_response(self.get_serializer(rows, many=True).data)
        return with_warnings(page, usage_warnings(sites, by, **filters))

    @get(detail=False, query=UsageQuery, reply=CSV)
    def csv(self, **query: Any) -> HttpResponse:
        """The same report in one piece, as CSV that is safe to open in a spreadsheet."""
        sites, by, filters = _asked(self.request, **query)
        return usage_csv(by, usage_report(sites, by, **filters))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # "Accept: text/csv" is fine; errors are JSON all the same.
        return super().perform_content_negotiation(request, force=True)


def _asked(
    request: Request, by: list[str], **filters: Any
) -> tuple[list[Site], list[str], dict[str, Any]]:
    sites = visible_to(request.user, Site.objects.all())
    if ids := filters.pop("site", None):
        sites = sites.filter(pk__in=ids)
    return list(sites), list(dict.fromkeys(by)), filters
