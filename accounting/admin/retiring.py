"""The page that retires a CE."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.changeover.retiring import RETIRE_PERMISSIONS, Plan, known_ces, plan_retirement
from accounting.tasks.retiring import request_retirement
from portal.core.admin import PreviewPage, StyledForm, run_url
from portal.core.admin.inputs import MonthField
from portal.core.models import Site, visible_to


class RetireForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), empty_label=None)
    ce = forms.CharField(
        label="CE",
        max_length=255,
        widget=forms.TextInput({"list": "known-ces", "autocomplete": "off"}),
        help_text="Its host name.",
    )
    last_month = MonthField(
        required=False,
        help_text="Its later jobs are not sent. Empty means the month of its last job, unless it "
        "has a last month already.",
    )


class RetirePage(PreviewPage):
    route = "retire/"
    title = "Retire a CE"
    template_name = "accounting/retire.html"
    permission_required = RETIRE_PERMISSIONS
    form_class = RetireForm
    preview_template = "accounting/plan_with_warnings.html"
    confirm_label = "Retire this CE"
    is_destructive = True

    def known_ces(self) -> list[str]:
        """Offer those of the site that the form opens on."""
        sites, asked = visible_to(self.request.user, Site.objects.all()), self.request.GET
        site_id = asked.get("site", "")[:18]
        site = (sites.filter(pk=site_id) if site_id.isdecimal() else sites).first()
        return known_ces(site) if site else []

    def plan(self, form: RetireForm) -> Plan:
        return plan_retirement(**form.cleaned_data)

    def apply(self, form: RetireForm, preview: Any) -> HttpResponse:
        return redirect(run_url(request_retirement(**form.cleaned_data)))
