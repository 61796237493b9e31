from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import serializers

from accounting.apel.approval import Wait, waits
from accounting.apel.history import take_back
from accounting.apel.preview import Preview
from accounting.apel.reconciliation import Reconciliation, note_waiting, with_job_counts
from accounting.apel.releasing import release
from accounting.apel.resuming import plan_resuming, resume
from accounting.apel.standing import Standing
from accounting.api.approval import ApprovalSerializer, PendingMonthSerializer, PendingQuery
from accounting.api.jobs import MonthFilter
from accounting.api.month_reports import PreviewQuery, PreviewSerializer, ReconciliationSerializer
from accounting.api.plans import SENTENCES_OR_RUN, Options
from accounting.api.thawing import ThawOptions, ThawPlanSerializer
from accounting.corrections.thawing import STEPS, Step
from accounting.models import Month
from accounting.models.corrections import MAY_THAW
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.corrections import take_thawing_step
from accounting.tasks.publishing import approve_and_publish, publish, republish
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import get, post
from portal.core.api.tasks import ALL_STARTED, STARTED, started
from portal.core.models import VIEW_PERSONAL_DATA, Site, TaskRun, visible_to


class MonthSerializer(PortalSerializer[Month]):
    month = serializers.CharField(source="label", help_text="YYYY-MM, in UTC.")
    summarised = serializers.IntegerField(help_text="Jobs in its summaries.")
    published = serializers.IntegerField(help_text="Jobs in its latest publication.")
    sent = serializers.IntegerField(help_text="The same, once it has left the outbox; else 0.")
    is_sent = serializers.BooleanField(help_text="Its latest publication has left the outbox.")
    is_held = serializers.BooleanField(help_text="It waits for APEL to clear it.")
    is_waiting = serializers.BooleanField(help_text="It has changed, and waits for approval.")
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
            "late_ce_records",
            "summarised",
            "published",
            "sent",
            "is_sent",
            "is_held",
            "is_waiting",
            "last_published_at",
        ]


class ResumeOptions(Options):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all())


class MonthStartFilter(MonthFilter):
    """Of a column that holds a month's first day."""

    def filter(self, rows: QuerySet[Any], month: str | None) -> QuerySet[Any]:
        return rows.filter(**{self.field_name: f"{month}-01"}) if month else rows


class MonthFilters(filters.FilterSet):
    month = MonthStartFilter("month")

    class Meta:
        model = Month
        fields = ["site", "frozen"]


class MonthViewSet(ReadOnlyViewSet[Month]):
    serializer_class = MonthSerializer
    filterset_class = MonthFilters

    def get_queryset(self) -> QuerySet[Month]:
        return with_job_counts(super().get_queryset())

    def get_serializer(self, months: Any = None, *args: Any, **options: Any) -> Any:
        if months is not None:
            note_waiting(months if options.get("many") else [months])
        return super().get_serializer(months, *args, **options)

    @get(reply=ReconciliationSerializer)
    def reconciliation(self, month: Month) -> Reconciliation:
        """The month's jobs at each step from the logs to APEL."""
        return Reconciliation(month)

    @get(also_needs=[VIEW_PERSONAL_DATA], query=PreviewQuery, reply=PreviewSerializer)
    def preview(self, month: Month, **query: Any) -> Preview:
        """What publishing would write now. It needs the permission for personal data."""
        return Preview(month, **query)

    @post(permission=PUBLISH_MONTH, reply=STARTED)
    def publish(self, month: Month) -> TaskRun:
        """Publish all of this month, whether or not it has changed."""
        Standing.of(month).refuse_if_obstructed()  # now, and not only in the task
        return republish.request(month)

    @post(detail=False, permission=PUBLISH_MONTH, reply=ALL_STARTED)
    def publish_due(self) -> list[TaskRun]:
        """Publish every month that has changed, of every site that the user can see."""
        return [publish.request(site) for site in visible_to(self.request.user, Site.objects.all())]

    @post(permission=PUBLISH_MONTH, reply={204: None})
    def take_back(self, month: Month) -> None:
        """Remove the month's messages from the outbox and the record, if none has been sent."""
        take_back(month)

    @post(permission=PUBLISH_MONTH, reply=STARTED)
    def release(self, month: Month) -> TaskRun:
        """APEL has cleared this held month: drop the record of it, and publish it afresh."""
        release(month)
        return publish.request(month.site)

    @get(detail=False, query=PendingQuery, reply=PendingMonthSerializer(many=True))
    def pending(self, **only: Site) -> list[Wait]:
        """The months that wait for approval, with what APEL has and would get of each."""
        return waits(super().get_queryset().filter(**only))

    @post(detail=False, permission=PUBLISH_MONTH, body=ApprovalSerializer, reply=ALL_STARTED)
    def approve(self, fingerprints: list[str]) -> list[TaskRun]:
        """Approve months and publish them. It answers 409 if their figures have changed since."""
        return approve_and_publish(fingerprints, super().get_queryset())

    @post(detail=False, permission=PUBLISH_MONTH, body=ResumeOptions, reply=SENTENCES_OR_RUN)
    def resume(self, site: Site, dry_run: bool) -> object:
        """End the pause of a site's publishing that follows a restore."""
        if dry_run:
            return plan_resuming(site)
        resume(site)
        return started(publish.request(site))

    @post(permission=MAY_THAW, body=ThawOptions, reply={200: ThawPlanSerializer, **ALL_STARTED})
    def thaw(self, month: Month, step: str, dry_run: bool, fingerprint: str | None) -> object:
        """Let a frozen month take jobs again. Its summaries stay until they are all back."""
        if dry_run:
            return STEPS[Step(step)].plan(month)
        return started(take_thawing_step(month, Step(step), fingerprint))
