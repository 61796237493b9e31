from typing import Any, TypeVar

from rest_framework import serializers

from accounting.models import Benchmark, EnergyFactors, MappingRule, PowerRating
from accounting.summaries.matches import recent_jobs
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.routes import get

RowT = TypeVar("RowT", Benchmark, MappingRule, PowerRating)


class MatchesSerializer(serializers.Serializer[Any]):
    jobs = serializers.IntegerField()


class _MatchingViewSet(EditableViewSet[RowT]):
    @get(reply=MatchesSerializer)
    def matches(self, row: RowT) -> dict[str, Any]:
        """How many jobs of the last 30 days it applied to."""
        return {"jobs": recent_jobs(row)}


class BenchmarkSerializer(PortalSerializer[Benchmark]):
    class Meta:
        model = Benchmark
        fields = [
            "id",
            "site",
            "submit_host",
            "nodes",
            "queue",
            "type",
            "level",
            "scale_by_host_factor",
            "scale_by_htcondor_factor",
            "valid_from",
            "valid_until",
        ]
        validators: list[object] = []  # `full_clean` has the rules, and leaves the dates optional


class BenchmarkViewSet(_MatchingViewSet[Benchmark]):
    serializer_class = BenchmarkSerializer
    filterset_fields = ["site", "submit_host", "nodes", "queue", "type"]


class MappingRuleSerializer(PortalSerializer[MappingRule]):
    class Meta:
        model = MappingRule
        fields = ["id", "site", "priority", "field", "pattern", "fqan"]


class MappingRuleViewSet(_MatchingViewSet[MappingRule]):
    serializer_class = MappingRuleSerializer
    filterset_fields = ["site", "field"]
    search_fields = ["pattern", "fqan"]


class PowerRatingSerializer(PortalSerializer[PowerRating]):
    class Meta:
        model = PowerRating
        fields = [
            "id",
            "site",
            "nodes",
            "queue",
            "watts_per_core",
            "watts_per_gpu",
            "valid_from",
            "valid_until",
        ]
        validators: list[object] = []


class PowerRatingViewSet(_MatchingViewSet[PowerRating]):
    serializer_class = PowerRatingSerializer
    filterset_fields = ["site", "nodes", "queue"]


class EnergyFactorsSerializer(PortalSerializer[EnergyFactors]):
    class Meta:
        model = EnergyFactors
        fields = ["id", "site", "valid_from", "pue", "carbon_g_per_kwh"]
        validators: list[object] = []


class EnergyFactorsViewSet(EditableViewSet[EnergyFactors]):
    serializer_class = EnergyFactorsSerializer
    filterset_fields = ["site"]
