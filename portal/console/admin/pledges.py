"""The sites' pledges, and the report that goes to a funder."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from portal.console.models import Pledge
from portal.console.services.charts import pledge_chart
from portal.console.services.pledges import (
    REPORT_PERMISSIONS,
    VIEW_FEDERATION,
    owner_choice,
    pledge_report,
    report_csv,
)
from portal.core.admin.pages import AdminPage, StyledForm
from portal.core.models import Site, visible_to
from portal.federations.admin import PledgeTermsAdmin
from portal.federations.domain.pledges import FIRST_YEAR, LAST_YEAR
from portal.federations.models import Federation
from portal.federations.services.report import HOW_COUNTED


class YearForm(StyledForm):
    year = forms.IntegerField(
        label="Year that begins in", required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR
    )


class ReportForm(YearForm):
    field_order = ["owner", "year"]
    owner = forms.ChoiceField(label="Site or federation")

    def __init__(self, request: HttpRequest) -> None:
        kinds: list[Any] = [Federation] if request.user.has_perm(VIEW_FEDERATION) else []
        self.owners = {
            owner_choice(owner): owner
            for kind in (*kinds, Site)
            for owner in visible_to(request.user, kind.objects.all())
        }
        super().__init__({"owner": next(iter(self.owners), "")} | request.GET.dict())
        self.fields["owner"].choices = [  # type: ignore[attr-defined]
            (choice, f"{owner} (federation)" if isinstance(owner, Federation) else owner)
            for choice, owner in self.owners.items()
        ]


class ReportPage(AdminPage):
    name = "report"
    route = "report/"
    title = "Pledge report"
    template_name = "console/pledge_report.html"
    permission_required = REPORT_PERMISSIONS

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = ReportForm(request)
        if not form.is_valid():
            return self.render_to_response(self.get_context_data(form=form))
        report = pledge_report(form.owners[form.cleaned_data["owner"]], form.cleaned_data["year"])
        if "csv" in request.GET:
            return report_csv(report)
        form.data = {**form.data, "year": report.year}
        sections = [(vo, pledge_chart(vo)) for vo in report.pledged]
        context = self.get_context_data(
            form=form, report=report, sections=sections, how_counted=HOW_COUNTED
        )
        return self.render_to_response(context)


@admin.register(Pledge)
class PledgeAdmin(PledgeTermsAdmin):
    fields = ["site", "vo", "year", "first_month", "power", "benchmark_type"]
    list_display = ["vo", "months", "power", "benchmark_type", "site"]
    list_filter = ["site", "year", "vo"]
    list_select_related = ["site", "vo"]
    search_fields = ["vo__name", "site__name"]
    pages = [ReportPage]
