"""Importing in two steps: the file is previewed, then stored if the preview still holds."""

import hashlib
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from crr.services import importing, sources
from portal.core.admin.pages import AdminFormPage, StyledForm
from portal.core.errors import Refusal

_SALT = "crr.import"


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

    def source(self) -> sources.Source:
        file, url = self.cleaned_data["file"], self.cleaned_data["url"]
        if bool(file) == bool(url):
            raise Refusal("Choose a file or give a URL, but not both.")
        return sources.from_stream(file.name, file) if file else sources.from_url(url)


class ImportPage(AdminFormPage):
    name = "import"
    route = "import/"
    title = "Import a CRR file"
    introduction = "You will see what would change before anything is stored."
    submit_label = "Preview"
    permission_required = "crr.import_resource"
    form_class = ImportForm

    def submit(self, form: ImportForm) -> HttpResponse:
        if "previewed" not in form.data:
            return self.preview(form.source(), prune=form.cleaned_data["prune"])
        source, prune, expected = _unpack(form.data["previewed"])
        with transaction.atomic():
            report = importing.import_file(source, prune=prune)
            transaction.set_rollback(_fingerprint(report) != expected)
        if _fingerprint(report) != expected:
            messages.warning(self.request, "The site has changed since the preview. Look again.")
            return self.preview(source, prune=prune)
        messages.success(self.request, f"Imported. {'. '.join(map(str, report.sites))}.")
        return redirect("admin:crr_resource_changelist")

    def preview(self, source: sources.Source, *, prune: bool) -> HttpResponse:
        report = importing.import_file(source, prune=prune, dry_run=True)
        # The page carries the file, so that what is stored is what was shown, on any web host.
        fields: list[Any] = [
            source.name,
            source.data.decode("latin-1"),
            prune,
            _fingerprint(report),
        ]
        context = self.get_context_data(
            title=f"What {source.name} would change",
            report=report,
            previewed=signing.dumps(fields, salt=_SALT, compress=True),
        )
        return render(self.request, "crr/import_preview.html", context)


def _unpack(previewed: str) -> tuple[sources.Source, bool, str]:
    try:
        name, data, prune, fingerprint = signing.loads(previewed, salt=_SALT)
    except signing.BadSignature:
        raise Refusal("That preview is no longer valid. Choose the file again.") from None
    return sources.Source(name, data.encode("latin-1")), prune, fingerprint


def _fingerprint(report: importing.Report) -> str:
    return hashlib.sha256(repr(report.sites).encode()).hexdigest()
