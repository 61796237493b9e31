from accounting.models import Benchmark, MappingRule, Retention
from portal.core.api.base import EditableViewSet, PortalSerializer


class BenchmarkSerializer(PortalSerializer[Benchmark]):
    class Meta:
        model = Benchmark
        fields = "__all__"
        validators: list[object] = []  # `full_clean` has the rules, and leaves the dates optional


class BenchmarkViewSet(EditableViewSet[Benchmark]):
    queryset = Benchmark.objects.all()
    serializer_class = BenchmarkSerializer
    filterset_fields = ["site", "submit_host", "type"]


class MappingRuleSerializer(PortalSerializer[MappingRule]):
    class Meta:
        model = MappingRule
        fields = "__all__"


class MappingRuleViewSet(EditableViewSet[MappingRule]):
    queryset = MappingRule.objects.all()
    serializer_class = MappingRuleSerializer
    filterset_fields = ["site", "field"]
    search_fields = ["pattern", "fqan"]


class RetentionSerializer(PortalSerializer[Retention]):
    class Meta:
        model = Retention
        fields = "__all__"


class RetentionViewSet(EditableViewSet[Retention]):
    queryset = Retention.objects.all()
    serializer_class = RetentionSerializer
    filterset_fields = ["site"]
