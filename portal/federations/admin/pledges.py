"""The pledges of sites and of federations, and the report that goes to a funder."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounting.domain.periods import add_months
from portal.core.admin import AdminPage, PortalAdmin, StyledForm
from portal.core.admin.layout import column
from portal.core.charts import Chart
from portal.core.models import Site, visible_to
from portal.federations.domain.pledges import (
    FIRST_YEAR,
    LAST_YEAR,
    VoYear,
    year_under_way,
)
from portal.federations.models import Federation, FederationPledge, Pledge
from portal.federations.services.report import (
    HOW_COUNTED,
    PERIODS,
    REPORT_PERMISSIONS,
    VIEW_FEDERATION,
    owner_choice,
    pledge_report,
    report_csv,
)


class YearForm(StyledForm):
    year = forms.IntegerField(
        label="Year that begins in", required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR
    )


class ReportForm(YearForm):
    field_order = ["owner", "year"]
    owner = forms.ChoiceField(label="Site or federation")
    by = forms.ChoiceField(label="For each", choices=[(name, name.title()) for name in PERIODS])

    def __init__(self, request: HttpRequest) -> None:
        kinds: list[Any] = [Federation] if request.user.has_perm(VIEW_FEDERATION) else []
        self.owners = {
            owner_choice(owner): owner
            for kind in (*kinds, Site)
            for owner in visible_to(request.user, kind.objects.all())
        }
        super().__init__({"owner": next(iter(self.owners), ""), "by": "month"} | request.GET.dict())
        self.fields["owner"].choices = [  # type: ignore[attr-defined]
            (choice, f"{owner} (federation)" if isinstance(owner, Federation) else owner)
            for choice, owner in self.owners.items()
        ]


class ReportPage(AdminPage):
    route = "report/"
    title = "Pledge report"
    template_name = "federations/pledge_report.html"
    permission_required = REPORT_PERMISSIONS

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = ReportForm(request)
        if not form.is_valid():
            return self.render_to_response(self.get_context_data(form=form))
        asked = form.cleaned_data
        report = pledge_report(form.owners[asked["owner"]], asked["year"], asked["by"])
        if "csv" in request.GET:
            return report_csv(report)
        form.data = {**form.data, "year": report.year}
        sections = [(vo, _chart(vo), report.periods_of(vo)) for vo in report.pledged]
        context = self.get_context_data(
            form=form, report=report, sections=sections, how_counted=HOW_COUNTED
        )
        return self.render_to_response(context)


def _chart(vo: VoYear) -> Chart:
    """Chart one VO's year, with the power that the months to come must have."""
    months = [add_months(vo.start, offset) for offset in range(12)]
    bars: dict[str, list[float | None]] = {
        "delivered": [round(month.own.delivered_hours / month.hours, 1) for month in vo.months],
        "not sent": [round(month.own.unsent_hours / month.hours, 1) for month in vo.months],
    }
    needed = round(vo.power_needed or 0, 1)
    lines: dict[str, list[float | None]] = {
        "pledged": [vo.power for _ in months],
        "needed from now on": [None if n < len(vo.months) else needed for n in range(12)],
    }
    return Chart(
        "Average power in each month",
        vo.promise.unit if vo.promise else "",
        [f"{month:%b}" for month in months],
        {name: values for name, values in bars.items() if any(values)},
        {name: values for name, values in lines.items() if any(values)},
    )


class PledgeTermsAdmin(PortalAdmin):
    """A new pledge is offered WLCG's present year."""

    months = column("promise.months", "months", ordering="year")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        wlcg: dict[str, Any] = {"year": year_under_way([], timezone.now().date())}
        return wlcg | super().get_changeform_initial_data(request)


@admin.register(FederationPledge)
class FederationPledgeAdmin(PledgeTermsAdmin):
    fields = ["federation", "vo", "year", "first_month", "power", "benchmark_type"]
    list_display = ["vo", "months", "power", "benchmark_type", "federation"]
    list_filter = ["federation", "year", "vo"]
    search_fields = ["vo__name", "federation__name"]


@admin.register(Pledge)
class PledgeAdmin(PledgeTermsAdmin):
    fields = ["site", "vo", "year", "first_month", "power", "benchmark_type"]
    list_display = ["vo", "months", "power", "benchmark_type", "site"]
    list_filter = ["site", "year", "vo"]
    search_fields = ["vo__name", "site__name"]
    pages = [ReportPage]
