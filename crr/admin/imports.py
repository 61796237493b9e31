"""Importing in two steps: the file is previewed, then stored if the preview is still right."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.base import ContentFile
from django.http import HttpResponse
from django.shortcuts import redirect

from crr.services import importing, sources
from portal.core.admin import Entries, PreviewPage, StyledForm
from portal.core.errors import Refusal
from portal.core.previews import fingerprint


class ImportForm(StyledForm):
    file = forms.FileField(required=False, help_text="CRR 1.2 or 1.5, up to 5 MB.")
    url = forms.CharField(
        label="Or its URL",
        required=False,
        help_text="On a host that PORTAL_CRR_IMPORT_HOSTS allows.",
    )
    prune = forms.BooleanField(
        label="Remove the site's resources that the file lacks",
        required=False,
        help_text="Drafts stay.",
    )

    _source: sources.Source | None = None

    def source(self) -> sources.Source:
        """The upload or the download, which is read only once."""
        file, url = self.cleaned_data["file"], self.cleaned_data["url"]
        if bool(file) == bool(url):
            raise Refusal("Choose a file or give a URL, but not both.")
        if self._source is None:
            self._source = sources.from_stream(file.name, file) if file else sources.from_url(url)
        return self._source


class ImportPage(PreviewPage):
    route = "import/"
    title = "Import a CRR file"
    introduction = "You will see what would change before anything is stored."
    permission_required = "crr.import_resource"
    form_class = ImportForm
    preview_template = "crr/import_preview.html"
    confirm_label = "Import"

    def plan(self, form: ImportForm) -> importing.Report:
        return importing.import_file(form.source(), prune=form.cleaned_data["prune"], dry_run=True)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if "preview" in kwargs:
            kwargs["title"] = f"What {kwargs['form'].source().name} would change"
        return super().get_context_data(**kwargs)

    def entries(self, form: ImportForm) -> Entries:
        """Carry a download like an upload, so that what is stored is the file that was shown."""
        entries = super().entries(form)
        if entries.data.pop("url", None) and not form.cleaned_data["file"]:
            entries.files["file"] = ContentFile(form.source().data, "the download")
        return entries

    def apply(self, form: ImportForm, preview: importing.Report) -> HttpResponse:
        prune = form.cleaned_data["prune"]
        importing.import_file(form.source(), prune=prune, shown=fingerprint(preview))
        messages.success(self.request, f"Imported. {'. '.join(map(str, preview.sites))}.")
        return redirect("admin:crr_resource_changelist")
