from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import TextField
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextareaWidget

from accounting.models.shippers import Shipper
from accounting.sources.shipper.installing import is_out_of_date, issue_token
from portal.core.admin import AdminFormPage, PortalAdmin, link
from portal.core.admin.submissions import on_repeat


def installation_page(
    site: admin.AdminSite, request: HttpRequest, shipper: Shipper, lines: str
) -> HttpResponse:
    """Show the token on a page, since a message would carry it through a cookie."""
    title = f"Install the shipper on {shipper.host}"
    context = {"opts": Shipper._meta, "title": title, "shipper": shipper, "lines": lines}
    return on_repeat(
        TemplateResponse(request, "accounting/shipper.html", site.each_context(request) | context),
        reverse("admin:accounting_shipper_change", args=[shipper.pk]),
        "The lines are shown only once. If you did not copy them, choose Install again.",
    )


class InstallAgainPage(AdminFormPage):
    route = "<int:pk>/install/"
    title = "Install again"
    introduction = (
        "This gives new lines to paste, with the present settings, the portal's present shipper "
        "and a new token. The old token stops working. Nothing that was sent is sent again."
    )
    submit_label = "Show the lines"
    permission_required = "accounting.change_shipper"

    def submit(self, form: forms.Form) -> HttpResponse:
        lines = issue_token(self.object, self.request)
        return installation_page(self.model_admin.admin_site, self.request, self.object, lines)


@admin.register(Shipper)
class ShipperAdmin(PortalAdmin):
    list_display = ["host", "source", "state", "last_report_at"]
    list_filter = ["source"]
    search_fields = ["host", "source__name"]
    formfield_overrides = {TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 3})}}
    pages = [InstallAgainPage]
    actions_detail = actions_row = ["to_install"]

    to_install = link(InstallAgainPage, icon="key")

    def get_fields(self, request: HttpRequest, obj: Shipper | None = None) -> list[str]:
        reports = ["state", "last_report_at", "last_error"] if obj else []
        return ["source", "host", "paths", "sends_inventory", *reports]

    def get_readonly_fields(self, request: HttpRequest, obj: Shipper | None = None) -> list[str]:
        return ["source", "state", "last_report_at", "last_error"] if obj else []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.lines = issue_token(obj, request)
            return
        super().save_model(request, obj, form, change)
        if {"paths", "sends_inventory"}.intersection(form.changed_data):
            messages.warning(request, f"{obj} sends what it did until you choose Install again.")

    def response_add(self, request: HttpRequest, obj: Any, *_: Any) -> HttpResponse:
        return installation_page(self.admin_site, request, obj, obj.lines)

    @display(
        label={"OK": "success", "out of date": "warning", "silent": "danger", "error": "danger"}
    )
    def state(self, shipper: Shipper) -> str:
        if not shipper.source.enabled:
            return "source not enabled"
        if shipper.is_silent(timezone.now()):
            return "silent"
        if shipper.last_error:
            return "error"
        if is_out_of_date(shipper):
            return "out of date"
        return "OK" if shipper.last_report_at else "not heard from yet"
