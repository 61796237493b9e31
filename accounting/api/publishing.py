from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.months import MonthStartFilter
from accounting.models import Broker, OutboxMessage, Publication, PublishingSettings
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import send
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.tasks import TaskRunSerializer
from portal.core.models import Site


class PublishingSettingsSerializer(PortalSerializer[PublishingSettings]):
    class Meta:
        model = PublishingSettings
        fields = "__all__"
        extra_kwargs = {"first_month": {"input_formats": ["iso-8601", "%Y-%m"]}}


class PublishingSettingsViewSet(EditableViewSet[PublishingSettings]):
    queryset = PublishingSettings.objects.all()
    serializer_class = PublishingSettingsSerializer
    filterset_fields = ["site", "enabled", "message_format"]


class BrokerSerializer(PortalSerializer[Broker]):
    certificate_expires_at = serializers.DateTimeField(read_only=True)

    class Meta:
        model = Broker
        fields = "__all__"


class BrokerViewSet(EditableViewSet[Broker]):
    queryset = Broker.objects.all()
    serializer_class = BrokerSerializer
    filterset_fields = ["host", "enabled"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission=PUBLISH_MONTH)
    def send(self, request: Request, **_: Any) -> Response:
        """Send what waits in the outbox to the enabled broker now."""
        self.get_object()
        return Response(TaskRunSerializer(send.request()).data, 202)


class PublicationSerializer(PortalSerializer[Publication]):
    site = serializers.IntegerField(source="month.site_id")
    month = serializers.CharField(source="month.label", help_text="YYYY-MM, in UTC.")

    class Meta:
        model = Publication
        exclude = ["ledger", "basis"]


class PublicationFilters(filters.FilterSet):
    site = filters.ModelChoiceFilter("month__site", queryset=Site.objects.all())
    month = MonthStartFilter("month__month")

    class Meta:
        model = Publication
        fields = ["message_format", "complete"]


class PublicationViewSet(ReadOnlyViewSet[Publication]):
    queryset = Publication.objects.select_related("month")
    serializer_class = PublicationSerializer
    filterset_class = PublicationFilters


class OutboxMessageSerializer(PortalSerializer[OutboxMessage]):
    class Meta:
        model = OutboxMessage
        fields = "__all__"


class OutboxMessageFilters(filters.FilterSet):
    site = filters.ModelChoiceFilter("publication__month__site", queryset=Site.objects.all())
    waiting = filters.BooleanFilter("sent_at", "isnull")

    class Meta:
        model = OutboxMessage
        fields = ["publication", "kind", "name"]


class OutboxMessageViewSet(ReadOnlyViewSet[OutboxMessage]):
    queryset = OutboxMessage.objects.all()
    serializer_class = OutboxMessageSerializer
    filterset_class = OutboxMessageFilters
