"""The pages on which a frozen month is thawed."""

from typing import ClassVar

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.admin.plans import PlanPage
from accounting.corrections.thawing import STEPS, Plan, Step
from accounting.models.corrections import MAY_THAW
from accounting.tasks.corrections import take_thawing_step
from portal.core.admin import run_url


class StepPage(PlanPage):
    permission_required = MAY_THAW
    step: ClassVar[Step]

    def plan(self, form: forms.Form) -> Plan:
        return STEPS[self.step].plan(self.object)

    def apply(self, form: forms.Form, preview: Plan) -> HttpResponse:
        runs = take_thawing_step(self.object, self.step, preview.fingerprint)
        messages.info(self.request, " ".join(preview.sentences))
        return redirect(run_url(runs[-1]) if runs else self.model_admin.url_of(self.object))


class ThawPage(StepPage):
    route, step = "<int:pk>/thaw/", Step.BEGIN
    title = confirm_label = "Thaw"
    is_destructive = False


class AcceptPage(StepPage):
    name, route, step = "accept_thawed", "<int:pk>/thaw/accept/", Step.ACCEPT
    title = confirm_label = "Accept fewer jobs"


class CancelPage(StepPage):
    name, route, step = "cancel_thaw", "<int:pk>/thaw/cancel/", Step.CANCEL
    title = confirm_label = "Keep frozen"
