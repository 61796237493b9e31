from typing import Any

import django_filters
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from portal.console.models import Finding
from portal.console.services.findings import refresh_findings
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet


class FindingSerializer(PortalSerializer[Finding]):
    is_silenced = serializers.BooleanField(read_only=True)

    class Meta:
        model = Finding
        fields = [
            *("id", "is_silenced", "rule", "severity", "owner", "subject", "message", "evidence"),
            *("way_out", "fix_label", "fix_url", "first_seen_at", "is_open", "silence_reason"),
            *("emailed_at", "posted_at"),
        ]

    def update(self, instance: Finding, validated_data: dict[str, Any]) -> Finding:
        instance.silence(validated_data.get("silence_reason", instance.silence_reason))
        return instance


class FindingFilter(django_filters.FilterSet):
    is_silenced = django_filters.BooleanFilter(method="filter_silenced")

    class Meta:
        model = Finding
        fields = ["severity", "rule", "owner", "subject", "is_open"]

    def filter_silenced(self, findings: Any, name: str, is_silenced: bool) -> Any:
        return (findings.exclude if is_silenced else findings.filter)(silence_reason="")


class FindingViewSet(mixins.UpdateModelMixin, ReadOnlyViewSet[Finding]):
    """What needs attention, worst first. Write a `silence_reason` to silence one."""

    serializer_class = FindingSerializer
    filterset_class = FindingFilter
    search_fields = ["subject", "message", "evidence"]

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        refresh_findings()
        return super().list(request, *args, **kwargs)
