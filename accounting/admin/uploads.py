"""The pages on which logs are uploaded to a source."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounting.admin.plans import PlanPage
from accounting.ingest.dry_runs import ReadingPlan, plan_upload
from accounting.models.corrections import MAY_REPLACE
from accounting.sources.files import uploads
from accounting.tasks.ingest import read_logs
from portal.core.admin import AdminFormPage, StyledForm, run_url

REPLACE_HELP = "A record that differs takes the place of the stored job with its id and end time."


class FilesInput(forms.FileInput):
    allow_multiple_selected = True

    class Media:
        js = ["accounting/several_files.js"]


class FilesField(forms.FileField):
    widget = FilesInput(attrs={"class": "portal-card w-full"})

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class UploadForm(StyledForm):
    file = FilesField(label="Files", help_text=uploads.DESCRIPTION)
    replace = forms.BooleanField(
        label="Replace stored jobs",
        required=False,
        help_text=f"{REPLACE_HELP} You see how many before it happens.",
    )


class UploadPage(AdminFormPage):
    route = "<int:pk>/upload/"
    title = "Upload logs"
    introduction = "Batch logs and CE logs. A job that was read before is not counted again."
    submit_label = "Upload and read"
    permission_required = "accounting.upload_log"
    form_class = UploadForm

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["replace"].disabled = not self.request.user.has_perm(MAY_REPLACE)
        return form

    def submit(self, form: UploadForm) -> HttpResponse:
        source = self.object
        token = uploads.keep(source, form.cleaned_data["file"])
        if form.cleaned_data["replace"]:
            page = "admin:accounting_logsource_replace"
            return redirect(reverse(page, args=[source.pk], query={"upload": token}))
        uploads.confirm(source, token)
        return redirect(run_url(read_logs.request(source)))


class ReplacePage(PlanPage):
    name = "replace"
    route = "<int:pk>/upload/replace/"
    title = "Replace stored jobs"
    confirm_label = "Replace"
    permission_required = ["accounting.upload_log", MAY_REPLACE]

    def plan(self, form: forms.Form) -> ReadingPlan:
        return plan_upload(self.object, self._token, replace=True)

    def apply(self, form: forms.Form, preview: ReadingPlan) -> HttpResponse:
        uploads.confirm(self.object, self._token, replace=True)
        return redirect(run_url(read_logs.request(self.object)))

    @property
    def _token(self) -> str:
        return self.request.GET.get("upload", "")
