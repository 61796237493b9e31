"""The page on which publishing is resumed after a restore."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from accounting.apel import pause
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import publish
from portal.core.admin.pages import AdminFormPage, StyledForm
from portal.core.admin.tasks import run_url
from portal.core.models import Site, visible_to


class ResumeForm(StyledForm):
    site = forms.ModelChoiceField(Site.objects.none(), help_text="Only paused sites are listed.")
    is_repeated = forms.BooleanField(label="I have repeated what was done since the backup")


class ResumePage(AdminFormPage):
    name = "resume"
    route = "resume/"
    title = "Resume publishing after a restore"
    introduction = (
        "APEL still has whatever the portal sent after the backup was made, and the portal has no "
        f"record of it. Publishing under other settings would count jobs twice. {pause.TO_REPEAT}"
    )
    submit_label = "Resume"
    form_class = ResumeForm
    permission_required = PUBLISH_MONTH

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        paused = Site.objects.filter(pk__in=pause.pauses())
        form.fields["site"].queryset = visible_to(self.request.user, paused)
        form.initial["site"] = self.request.GET.get("site")
        return form

    def submit(self, form: ResumeForm) -> HttpResponse:
        pause.resume(site := form.cleaned_data["site"])
        messages.success(self.request, f"Publishing of {site} is resumed.")
        return redirect(run_url(publish.request(site)))
