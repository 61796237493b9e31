import django_filters
from rest_framework import serializers

from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.pagination import CursorPages
from portal.core.models import Change


class ChangeSerializer(PortalSerializer[Change]):
    action = serializers.CharField(source="get_action_display")
    model = serializers.CharField(source="content_type.model")

    class Meta:
        model = Change
        fields = [
            "id",
            "timestamp",
            "actor_name",
            "channel",
            "action",
            "model",
            "object_id",
            "object_repr",
            "changes",
        ]


class ChangeFilter(django_filters.FilterSet):
    model = django_filters.CharFilter("content_type__model")
    since = django_filters.IsoDateTimeFilter("timestamp", "gte")

    class Meta:
        model = Change
        fields = ["actor_name", "channel", "object_id"]


class ChangeViewSet(ReadOnlyViewSet[Change]):
    queryset = Change.objects.select_related("content_type")
    serializer_class = ChangeSerializer
    filterset_class = ChangeFilter
    pagination_class = CursorPages
    search_fields = ["object_repr"]
