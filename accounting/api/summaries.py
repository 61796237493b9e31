from django_filters import rest_framework as filters
from rest_framework import serializers

from accounting.api.jobs import MonthFilter
from accounting.models import Summary
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.models import Site


class SummarySerializer(PortalSerializer[Summary]):
    site = serializers.IntegerField(source="month.site_id")
    month = serializers.CharField(source="month.label", help_text="YYYY-MM, in UTC.")

    class Meta:
        model = Summary
        fields = [
            "id",
            "site",
            "month",
            "global_user_name",
            "vo",
            "vo_group",
            "vo_role",
            "submit_host",
            "infrastructure",
            "benchmark_type",
            "benchmark_level",
            "node_count",
            "processors",
            "earliest_end_time",
            "latest_end_time",
            "wall_duration",
            "cpu_duration",
            "number_of_jobs",
        ]


class SummaryFilters(filters.FilterSet):
    site = filters.ModelChoiceFilter("month__site", queryset=Site.objects.all())
    month = MonthFilter("latest_end_time")

    class Meta:
        model = Summary
        fields = ["vo", "submit_host", "infrastructure", "benchmark_type", "global_user_name"]


class SummaryViewSet(ReadOnlyViewSet[Summary]):
    queryset = Summary.objects.select_related("month").order_by("-month__month", "id")
    serializer_class = SummarySerializer
    filterset_class = SummaryFilters
    personal_fields = ["global_user_name"]
    search_fields = ["vo", "vo_group", "submit_host", "global_user_name"]
