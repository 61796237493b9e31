"""The pages that give a log source another time zone, cluster or site."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.admin.plans import PlanPage
from accounting.corrections.move_plans import MovePlan, plan_change, plan_site_move
from accounting.models import LogSource
from accounting.models.corrections import MAY_CHANGE_SITE
from accounting.tasks.corrections import request_move, request_site_move
from portal.core.admin import StyledForm, run_url
from portal.core.models import Site

MOVING_FIELDS = ("time_zone", "cluster")


class MoveForm(StyledForm):
    time_zone, cluster = forms.fields_for_model(LogSource, MOVING_FIELDS).values()


class MovePage(PlanPage):
    route = "<int:pk>/move/"
    title = "Correct the time zone or the cluster"
    introduction = "Both apply to all that the source has stored, so a change moves its jobs."
    confirm_label = "Save and move"
    permission_required = "accounting.change_logsource"
    form_class = MoveForm

    def get_initial(self) -> dict[str, Any]:
        return forms.model_to_dict(self.object, MOVING_FIELDS) | super().get_initial()

    def plan(self, form: MoveForm) -> MovePlan:
        return plan_change(self.object, **form.cleaned_data)

    def apply(self, form: MoveForm, preview: MovePlan) -> HttpResponse:
        return redirect(run_url(request_move(self.object, **form.cleaned_data)))


class OtherSiteForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), label="To the site")

    def __init__(self, present: Site, **options: Any) -> None:
        super().__init__(**options)
        field: Any = self.fields["site"]
        field.queryset = field.queryset.exclude(pk=present.pk)


class SiteMovePage(PlanPage):
    route = "<int:pk>/move-to-site/"
    title = "Move to another site"
    introduction = "The source takes its jobs, CE records, files and shippers with it."
    confirm_label = "Move"
    permission_required = MAY_CHANGE_SITE
    form_class = OtherSiteForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"present": self.object.site}

    def plan(self, form: OtherSiteForm) -> MovePlan:
        return plan_site_move(self.object, form.cleaned_data["site"])

    def apply(self, form: OtherSiteForm, preview: MovePlan) -> HttpResponse:
        return redirect(run_url(request_site_move(self.object, form.cleaned_data["site"])))
