"""The page that gives a log source another time zone or cluster."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.admin.plans import SentencesPage
from accounting.corrections.moving import plan_change
from accounting.models import LogSource
from accounting.tasks.corrections import request_move
from portal.core.admin import StyledForm, run_url

MOVING_FIELDS = ("time_zone", "cluster")


class MoveForm(StyledForm):
    time_zone, cluster = forms.fields_for_model(LogSource, MOVING_FIELDS).values()


class MovePage(SentencesPage):
    route = "<int:pk>/move/"
    title = "Correct the time zone or the cluster"
    introduction = "Both apply to all that the source has stored, so a change moves its jobs."
    confirm_label = "Save and move"
    permission_required = "accounting.change_logsource"
    form_class = MoveForm

    def get_initial(self) -> dict[str, Any]:
        return forms.model_to_dict(self.object, MOVING_FIELDS) | super().get_initial()

    def plan(self, form: MoveForm) -> list[str]:
        return plan_change(self.object, **form.cleaned_data).sentences

    def apply(self, form: MoveForm, preview: list[str]) -> HttpResponse:
        return redirect(run_url(request_move(self.object, **form.cleaned_data)))
