"""The page on which changes to closed months are looked at and approved."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounting.apel.approval import Wait, waits
from accounting.apel.authors import changes_behind
from accounting.apel.domain.figures import Shift
from accounting.apel.domain.terms import Cause
from accounting.models import Month
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import approve_and_publish
from portal.core.admin import AdminPage, run_url
from portal.core.charts import Chart
from portal.core.errors import Refusal
from portal.core.models import Change, Site, visible_to
from portal.core.text import counted


class Hint(NamedTuple):
    """What to do in place of approving."""

    text: str
    label: str
    page: str

    @property
    def url(self) -> str:
        return reverse(f"admin:{self.page}_changelist")


HINTS = {
    Cause.BENCHMARKS: Hint(
        "If the hardware changed, put the old level back, and give the new one a start date.",
        "Benchmarks",
        "accounting_benchmark",
    ),
    Cause.RULES: Hint("A rule applies to every month.", "Mapping rules", "accounting_mappingrule"),
    Cause.POLICY: Hint(
        "To stop publishing a CE and keep its past, retire it instead of holding it back.",
        "Submit hosts",
        "accounting_submithostsettings",
    ),
    Cause.CORRECTIONS: Hint(
        "Jobs that were forgotten by mistake can be read back.",
        "Forgotten jobs",
        "accounting_forgetting",
    ),
    Cause.SHORTFALL: Hint(
        "The wait ends once the logs since the backup have been read.",
        "Log sources",
        "accounting_logsource",
    ),
}


@dataclass(frozen=True)
class SiteWaits:
    site: Site
    waits: list[Wait]

    @cached_property
    def total(self) -> Shift:
        sent = chain.from_iterable(wait.sent for wait in self.waits)
        return Shift.between(sent, chain.from_iterable(wait.figures for wait in self.waits))

    @property
    def causes(self) -> list[Cause]:
        return [cause for cause in Cause if any(cause in wait.causes for wait in self.waits)]

    @property
    def withdrawn_ces(self) -> dict[str, list[str]]:
        """The months of which each CE would lose all its jobs, which a rise elsewhere can hide."""
        months = defaultdict(list)
        for wait in self.waits:
            for ce in sorted({each.ce for each in wait.sent} - {each.ce for each in wait.figures}):
                months[ce].append(wait.month.label)
        return dict(months)

    @property
    def hints(self) -> list[Hint]:
        return [HINTS[cause] for cause in self.causes if cause in HINTS]

    @cached_property
    def changes(self) -> list[Change]:
        return changes_behind(self.waits)

    @property
    def is_paused(self) -> bool:
        return bool(self.waits[0].standing.pause)

    @property
    def chart(self) -> Chart:
        totals = [wait.total for wait in self.waits]
        return Chart(
            "Work in each month",
            "benchmark-hours",
            [wait.month.label for wait in self.waits],
            {
                "At APEL now": [total.sent_work_hours for total in totals],
                "Once approved": [total.work_hours for total in totals],
            },
            is_stacked=False,
        )


class ApprovalPage(AdminPage):
    route = "approval/"
    title = "Changes that wait for approval"
    template_name = "accounting/approval.html"
    permission_required = "accounting.view_month"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        found = sorted(waits(self._months), key=lambda wait: wait.month.site.name)
        by_site = groupby(found, lambda wait: wait.month.site)
        return super().get_context_data(
            sections=[SiteWaits(site, list(its)) for site, its in by_site],
            may_approve=self.request.user.has_perm(PUBLISH_MONTH),
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm(PUBLISH_MONTH):
            raise PermissionDenied
        shown = set(request.POST.getlist("shown"))
        try:
            runs = approve_and_publish(shown, self._months)
        except Refusal as refusal:
            messages.warning(request, str(refusal))
            return redirect(request.path)
        messages.success(request, f"Approved {counted(len(shown), 'month')}.")
        return redirect(run_url(runs[-1]))

    @property
    def _months(self) -> QuerySet[Month]:
        return visible_to(self.request.user, Month.objects.all())
