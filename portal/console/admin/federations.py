"""A federation's form, and its coordinator's page. They are here since that shows findings."""

from typing import Any

from django.contrib import admin
from django.db.models import DateField
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from portal.console.services.federations import OVERVIEW_PERMISSIONS, site_rows
from portal.core.admin import AdminPage, PortalAdmin, PortalTabularInline, link
from portal.core.admin.inputs import MonthField
from portal.core.admin.layout import anchor
from portal.federations.admin.pledges import YearForm
from portal.federations.models import Federation, Membership
from portal.federations.services.report import HOW_COUNTED, pledge_report


class OverviewPage(AdminPage):
    route = "<int:pk>/overview/"
    title = "Federation"
    template_name = "federations/overview.html"
    permission_required = OVERVIEW_PERMISSIONS

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = YearForm(request.GET)
        context = self.get_context_data(form=form, title=f"Federation {self.object}")
        if form.is_valid():
            report = pledge_report(self.object, form.cleaned_data["year"])
            form.data = {"year": report.year}
            context |= {"report": report, "rows": site_rows(report), "how_counted": HOW_COUNTED}
        return self.render_to_response(context)


class MembershipInline(PortalTabularInline):
    model = Membership
    fields = ["site", "joined", "left"]
    formfield_overrides = {DateField: {"form_class": MonthField}}
    autocomplete_fields = ["site"]
    verbose_name = "site of this portal"
    verbose_name_plural = "sites of this portal"


@admin.register(Federation)
class FederationAdmin(PortalAdmin):
    list_display = ["name", "description", "overview", "public_crr"]
    search_fields = ["name", "description"]
    inlines = [MembershipInline]
    pages = [OverviewPage]
    actions_detail = ["to_overview"]

    to_overview = link(OverviewPage, "Overview", permission="view", icon="table_chart")

    def overview(self, federation: Federation) -> str:
        return anchor(self.page_url("overview", federation.pk), "Sites and pledges")

    @admin.display(description="public CRR")
    def public_crr(self, federation: Federation) -> str:
        url = reverse("federation-crr", args=[federation.name])
        return anchor(url, url) if federation.is_public else "-"
