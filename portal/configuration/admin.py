"""The configuration file's page, which sits among those of the sites."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from portal.configuration.applying import apply_configuration
from portal.configuration.document import MAX_BYTES, MEDIA_TYPE
from portal.configuration.exporting import export_configuration
from portal.configuration.report import Report
from portal.core.admin import AdminPage, PreviewPage, StyledForm
from portal.core.models import Site
from portal.core.previews import fingerprint


class ApplyForm(StyledForm):
    file = forms.FileField(
        help_text=f"YAML, up to {MAX_BYTES // 1_000_000} MB. Leave out its secrets: only the "
        "command site-portal config_apply can read those."
    )
    prune = forms.BooleanField(
        label="Remove what a list in the file lacks",
        required=False,
        help_text="Jobs are never removed.",
    )

    def apply(self, **options: Any) -> Report:
        file = self.cleaned_data["file"]
        file.seek(0)
        data = file.read(MAX_BYTES + 1)
        return apply_configuration(file.name, data, prune=self.cleaned_data["prune"], **options)


class ApplyPage(PreviewPage):
    route = "configuration/"
    title = "Configuration file"
    template_name = "configuration/apply.html"
    permission_required = "core.view_site"  # each change needs its own permission too
    form_class = ApplyForm
    preview_template = "configuration/preview.html"
    confirm_label = "Apply"

    def plan(self, form: ApplyForm) -> Report:
        return form.apply(dry_run=True)

    def apply(self, form: ApplyForm, preview: Report) -> HttpResponse:
        report = form.apply(shown=fingerprint(preview))
        messages.success(self.request, f"The file is applied: {report}.")
        return redirect("admin:core_site_configuration")


class ExportPage(AdminPage):
    route = "configuration/export/"
    permission_required = "core.view_site"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        headers = {"Content-Disposition": 'attachment; filename="site-portal.yaml"'}
        return HttpResponse(export_configuration(), MEDIA_TYPE, headers=headers)


site_admin: Any = admin.site.get_model_admin(Site)
site_admin.pages = (*site_admin.pages, ApplyPage, ExportPage)
