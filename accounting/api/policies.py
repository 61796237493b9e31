from typing import Any, TypeVar

from rest_framework import serializers

from accounting.models import Benchmark, MappingRule
from accounting.summaries.matches import recent_jobs
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.routes import get

RowT = TypeVar("RowT", Benchmark, MappingRule)


class MatchesSerializer(serializers.Serializer[Any]):
    jobs = serializers.IntegerField(
        allow_null=True, help_text="Null until the jobs have been sorted by new sets of nodes."
    )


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
