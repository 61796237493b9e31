from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.apel import pause
from accounting.apel.history import take_back
from accounting.apel.preview import Preview
from accounting.apel.reconciliation import Reconciliation, with_job_counts
from accounting.apel.releasing import release
from accounting.apel.standing import Standing
from accounting.api.jobs import MonthFilter
from accounting.api.month_reports import PreviewQuery, PreviewSerializer, ReconciliationSerializer
from accounting.api.thawing import Thawing
from accounting.models import Month
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import publish, republish
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.tasks import TaskRunSerializer, started
from portal.core.models import VIEW_PERSONAL_DATA, Site, visible_to


class MonthSerializer(PortalSerializer[Month]):
    month = serializers.CharField(source="label", help_text="YYYY-MM, in UTC.")
    summarised = serializers.IntegerField(help_text="Jobs in its summaries.")
    published = serializers.IntegerField(help_text="Jobs in its latest publication.")
    sent = serializers.IntegerField(help_text="The same, once it has left the outbox; else 0.")
    is_sent = serializers.BooleanField(help_text="Its latest publication has left the outbox.")
    is_held = serializers.BooleanField(help_text="It waits for APEL to clear it.")
    last_published_at = serializers.DateTimeField(allow_null=True)

    class Meta:
        model = Month
        fields = [
            "id",
            "site",
            "month",
            "frozen",
            "thawed_at",
            "late_jobs",
            "summarised",
            "published",
            "sent",
            "is_sent",
            "is_held",
            "last_published_at",
        ]


class ResumeSerializer(PortalSerializer[Month]):
    class Meta:
        model = Month
        fields = ["site"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs  # no month is being made


class MonthStartFilter(MonthFilter):
    """Of a column that holds a month's first day."""

    def filter(self, rows: QuerySet[Any], month: str | None) -> QuerySet[Any]:
        return rows.filter(**{self.field_name: f"{month}-01"}) if month else rows


class MonthFilters(filters.FilterSet):
    month = MonthStartFilter("month")

    class Meta:
        model = Month
        fields = ["site", "frozen"]


class MonthViewSet(Thawing, ReadOnlyViewSet[Month]):
    queryset = Month.objects.all()
    serializer_class = MonthSerializer
    filterset_class = MonthFilters

    def get_queryset(self) -> QuerySet[Month]:
        return with_job_counts(super().get_queryset())

    @extend_schema(responses=ReconciliationSerializer)
    @action(detail=True)
    def reconciliation(self, request: Request, **_: Any) -> Response:
        """The month's jobs at each step from the logs to APEL."""
        return Response(ReconciliationSerializer(Reconciliation(self.get_object())).data)

    @extend_schema(parameters=[PreviewQuery], responses=PreviewSerializer)
    @action(detail=True)
    def preview(self, request: Request, **_: Any) -> Response:
        """What publishing would write now. It needs the permission for personal data."""
        if not request.user.has_perm(VIEW_PERSONAL_DATA):
            raise PermissionDenied(f"You need the permission {VIEW_PERSONAL_DATA}.")
        query = PreviewQuery(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        return Response(PreviewSerializer(Preview(self.get_object(), **query.validated_data)).data)

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission=PUBLISH_MONTH)
    def publish(self, request: Request, **_: Any) -> Response:
        """Publish all of this month, whether or not it has changed."""
        month = self.get_object()
        Standing.of(month).refuse_if_obstructed()  # now, and not only in the task
        return started(republish.request(month))

    @extend_schema(request=None, responses={202: TaskRunSerializer(many=True)}, filters=False)
    @action(
        detail=False,
        methods=["post"],
        url_path="publish-due",
        permission=PUBLISH_MONTH,
        pagination_class=None,
    )
    def publish_due(self, request: Request, **_: Any) -> Response:
        """Publish every month that has changed, of every site that the user can see."""
        runs = [publish.request(site) for site in visible_to(request.user, Site.objects.all())]
        return Response(TaskRunSerializer(runs, many=True).data, 202)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="take-back", permission=PUBLISH_MONTH)
    def take_back(self, request: Request, **_: Any) -> Response:
        """Remove the month's messages from the outbox and forget them, if none has been sent."""
        take_back(self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission=PUBLISH_MONTH)
    def release(self, request: Request, **_: Any) -> Response:
        """APEL has cleared this held month: forget what was sent of it, and publish it afresh."""
        month = self.get_object()
        release(month)
        return started(publish.request(month.site))

    @extend_schema(request=ResumeSerializer, responses={202: TaskRunSerializer}, filters=False)
    @action(detail=False, methods=["post"], permission=PUBLISH_MONTH)
    def resume(self, request: Request, **_: Any) -> Response:
        """End the pause of a site's scheduled publishing that follows a restore."""
        asked = ResumeSerializer(data=request.data, context=self.get_serializer_context())
        asked.is_valid(raise_exception=True)
        pause.resume(site := asked.validated_data["site"])
        return started(publish.request(site))
