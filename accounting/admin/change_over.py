"""The guided page of a site's change-over, and the page that sets its first month."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounting.changeover.first_month import Plan, offered_month, plan_first_month, set_first_month
from accounting.changeover.steps import change_over, is_complete, next_step
from portal.core.admin import AdminPage, PreviewPage, StyledForm
from portal.core.admin.inputs import MonthField
from portal.core.models import Site, visible_to


def change_over_url(site: Site) -> str:
    return reverse("admin:accounting_publishingsettings_change_over", query={"site": site.pk})


class ChangeOverPage(AdminPage):
    route = "change-over/"
    title = "Change-over to the portal"
    template_name = "accounting/change_over.html"
    permission_required = "accounting.view_publishingsettings"
    request: Any

    @cached_property
    def sites(self) -> list[Site]:
        return list(visible_to(self.request.user, Site.objects.order_by("-is_default", "name")))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        asked = self.request.GET.get("site")
        site = next((site for site in self.sites if not asked or str(site.pk) == asked), None)
        if asked and not site:
            raise Http404
        if not site:
            return super().get_context_data()
        steps = change_over(site, self.request.user)
        return super().get_context_data(
            chosen=site,
            steps=steps,
            done=sum(step.is_done for step in steps),
            next=next_step(steps),
            is_complete=is_complete(steps),
            offered_month=offered_month(site),
        )


class FirstMonthForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), empty_label=None)
    first_month = MonthField(
        help_text="The month after the last one that another program publishes."
    )


class FirstMonthPage(PreviewPage):
    route = "first-month/"
    title = "Set the first month"
    permission_required = [
        "accounting.add_publishingsettings",
        "accounting.change_publishingsettings",
    ]
    form_class = FirstMonthForm
    preview_template = "accounting/plan_with_warnings.html"
    confirm_label = "Set the first month"

    def plan(self, form: FirstMonthForm) -> Plan:
        return plan_first_month(**form.cleaned_data)

    def apply(self, form: FirstMonthForm, preview: Plan) -> HttpResponse:
        set_first_month(**form.cleaned_data)
        messages.success(self.request, f"The portal publishes {preview.heading}.")
        return redirect(change_over_url(form.cleaned_data["site"]))
