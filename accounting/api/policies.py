from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.models import Benchmark, MappingRule
from accounting.summaries.matches import recent_jobs
from portal.core.api.base import EditableViewSet, PortalSerializer

RowT = TypeVar("RowT", Benchmark, MappingRule)


class MatchesSerializer(serializers.Serializer[Any]):
    jobs = serializers.IntegerField(
        allow_null=True, help_text="Null until the jobs have been sorted by new sets of nodes."
    )


class _MatchingViewSet(EditableViewSet[RowT]):
    @extend_schema(responses=MatchesSerializer)
    @action(detail=True)
    def matches(self, request: Request, **_: Any) -> Response:
        """How many jobs of the last 30 days it applied to."""
        return Response({"jobs": recent_jobs(self.get_object())})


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
    queryset = Benchmark.objects.all()
    serializer_class = BenchmarkSerializer
    filterset_fields = ["site", "submit_host", "nodes", "queue", "type"]


class MappingRuleSerializer(PortalSerializer[MappingRule]):
    class Meta:
        model = MappingRule
        fields = ["id", "site", "priority", "field", "pattern", "fqan"]


class MappingRuleViewSet(_MatchingViewSet[MappingRule]):
    queryset = MappingRule.objects.all()
    serializer_class = MappingRuleSerializer
    filterset_fields = ["site", "field"]
    search_fields = ["pattern", "fqan"]
