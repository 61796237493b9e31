"""A month's page reconciles its jobs, and leads to its preview and its publication."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from unfold.decorators import display

from accounting.admin.approval import ApprovalPage
from accounting.admin.resuming import ResumePage
from accounting.admin.thawing import AcceptPage, CancelPage, ThawPage
from accounting.apel import pause
from accounting.apel.history import take_back
from accounting.apel.preview import MAX_MESSAGE_NUMBER, Preview
from accounting.apel.reconciliation import Reconciliation, note_waiting, with_job_counts
from accounting.apel.releasing import release, ticket
from accounting.apel.standing import Standing
from accounting.models import Month
from accounting.models.publishing import PUBLISH_MONTH
from accounting.reported.comparing import compare
from accounting.tasks.publishing import publish, republish
from portal.core.admin import AdminPage, ReadOnlyAdmin, button, link, run_url
from portal.core.admin.layout import column
from portal.core.charts import Chart
from portal.core.models import VIEW_PERSONAL_DATA, Site, visible_to

_STATE_COLOURS = {
    "held": "danger",
    "waits for approval": "danger",
    "not sent": "warning",
    "sent": "success",
}


class PreviewQuery(forms.Form):
    again = forms.BooleanField(required=False)
    message = forms.IntegerField(required=False, min_value=1, max_value=MAX_MESSAGE_NUMBER)


class MessagesPage(AdminPage):
    route = "<int:pk>/preview/"
    template_name = "accounting/preview.html"
    permission_required = ["accounting.view_month", VIEW_PERSONAL_DATA]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query = PreviewQuery(self.request.GET)
        if not query.is_valid():
            raise BadRequest("There is no message of this number.")
        again, number = query.cleaned_data["again"], query.cleaned_data["message"] or 1
        preview = Preview(self.object, again=again, message=number)
        return super().get_context_data(
            title=f"Preview of {self.object}",
            preview=preview,
            standing=preview.standing,
            again=again,
            number=number,
        )


@admin.register(Month)
class MonthAdmin(ReadOnlyAdmin):
    list_display = [
        "period",
        "site",
        "summarised",
        "published",
        "sent",
        "state",
        "last_published",
        "kept",
    ]
    list_filter = ["site", "frozen"]
    search_fields = ["site__name", "month"]
    fields = [("site", "period"), "kept"]
    change_form_outer_before_template = "accounting/reconciliation.html"
    pages = [MessagesPage, ApprovalPage, ResumePage, ThawPage, AcceptPage, CancelPage]
    actions_list = ["publish_due"]
    actions_row = ["to_preview", "publish_again"]
    actions_detail = [*actions_row, "undo", "release_month", "to_thaw", "to_accept", "to_cancel"]

    summarised = column("summarised", "summarised", intcomma, ordering="summarised")
    published = column("published", "published", intcomma, ordering="published")
    sent = column("sent", "sent", intcomma, ordering="sent")
    period = column("label", "month", ordering="month")
    last_published = column("last_published_at", "last published", ordering="last_published_at")

    to_preview = link(MessagesPage, "Preview", permission=VIEW_PERSONAL_DATA, icon="visibility")
    to_thaw = link(ThawPage, icon="mode_cool_off")
    to_accept = link(AcceptPage, icon="check")
    to_cancel = link(CancelPage, icon="mode_cool")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Month]:
        return with_job_counts(super().get_queryset(request))

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        note_waiting(changelist.result_list)
        return changelist

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        month = options["obj"]
        books = context["reconciliation"] = Reconciliation(month)
        warnings = context["warnings"] = [*books.discrepancies]
        if notice := pause.notice(month.site):
            warnings.append(notice)
        if request.user.has_perm("accounting.view_reportedsummary"):
            context["comparisons"] = compare([month.site], month.month, month.month)
            if not all(row.agrees for row in context["comparisons"]):
                warnings.append("The month differs from its reported summaries. See below.")
        context["jobs_chart"] = Chart(
            "Jobs by the day that they ended",
            "jobs",
            [str(count.day.day) for count in books.days],
            {"Jobs": [count.jobs for count in books.days]},
        )
        return super().render_change_form(request, context, *args, **options)

    @display(description="what is kept", ordering="frozen")
    def kept(self, month: Month) -> str:
        if month.is_thawing:
            return "Frozen summaries, while its jobs are read again"
        return "Frozen summaries" if month.frozen else "Jobs and summaries"

    @display(description="publication", label=_STATE_COLOURS)
    def state(self, month: Any) -> str:
        if month.is_held:
            return "held"
        if month.is_waiting:
            return "waits for approval"
        if month.is_sent:
            return "sent"
        return "not sent" if month.last_published_at else "none"

    @button(
        "Publish what is due",
        question="Every month that has changed goes to the APEL outbox now.",
        permission=PUBLISH_MONTH,
        icon="send",
    )
    def publish_due(self, request: HttpRequest) -> str:
        for site in visible_to(request.user, Site.objects.all()):
            publish.request(site)
        return reverse("admin:core_taskrun_changelist", query={"task": publish.name})

    @button(
        "Publish",
        question="All of this month goes to the APEL outbox now, whether or not it has changed.",
        permission=PUBLISH_MONTH,
        icon="send",
    )
    def publish_again(self, request: HttpRequest, month: Month) -> str:
        Standing.of(month).refuse_if_obstructed()  # now, and not only in the task
        return run_url(republish.request(month))

    @button(
        "Take back",
        question="This month's messages are removed from the outbox, and it counts as never "
        "published. That works only while none of them has been sent.",
        permission=PUBLISH_MONTH,
        icon="undo",
    )
    def undo(self, request: HttpRequest, month: Month) -> None:
        messages.success(request, f"Messages removed from the outbox: {take_back(month)}.")

    @button(
        "Release",
        question="Has APEL confirmed that it has cleared this month? The portal drops its record "
        "of it, and publishes the month afresh in the site's present format. If APEL still has "
        "the old records, jobs will be counted twice.",
        permission=PUBLISH_MONTH,
        icon="lock_open",
    )
    def release_month(self, request: HttpRequest, month: Month) -> str:
        release(month)
        return run_url(publish.request(month.site))

    def get_actions_detail(self, request: HttpRequest, object_id: int) -> list[Any]:
        """Leave out the buttons that do not apply to the month as it stands."""
        month = self.get_object(request, str(object_id))
        applies = {
            "release_month": month and ticket(Standing.of(month)),
            "to_thaw": month and month.frozen and not month.is_thawing,
            "to_accept": month and month.is_thawing,
            "to_cancel": month and month.is_thawing,
        }
        actions = super().get_actions_detail(request, object_id)
        return [action for action in actions if applies.get(action.path, True)]
