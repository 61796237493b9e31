"""The page that ends the pause after a restore, once it has shown what that would change."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.apel.pause import pauses
from accounting.apel.resuming import Prospects, plan_resuming, resume
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import publish
from portal.core.admin import PreviewPage, StyledForm, run_url
from portal.core.models import Site


class ResumeForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.all(), help_text="Only paused sites are listed.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["site"]
        field.queryset = field.queryset.filter(pk__in=pauses())


class ResumePage(PreviewPage):
    route = "resume/"
    title = "Resume publishing after a restore"
    introduction = "APEL still has whatever the portal sent after the backup was made."
    submit_label = "Show what would change"
    confirm_label = "Resume"
    form_class = ResumeForm
    preview_template = "accounting/resuming.html"
    permission_required = PUBLISH_MONTH

    def plan(self, form: ResumeForm) -> Prospects:
        return plan_resuming(form.cleaned_data["site"])

    def apply(self, form: ResumeForm, preview: Prospects) -> HttpResponse:
        resume(site := form.cleaned_data["site"])
        messages.success(self.request, f"Publishing of {site} is resumed.")
        return redirect(run_url(publish.request(site)))
