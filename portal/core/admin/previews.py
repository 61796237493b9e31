"""A page that applies exactly what it has previewed, or shows the preview again."""

import base64
import json
import zlib
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.datastructures import MultiValueDict

from portal.core.admin.pages import AdminFormPage
from portal.core.errors import Conflict, Refusal
from portal.core.previews import confirm, fingerprint
from portal.core.secrets import Secret

FIELD = "previewed"
MAX_CARRIED_BYTES = 4_500_000  # a request's fields may have 5 MB in all


class Entries(NamedTuple):
    """What a form was filled in with."""

    data: MultiValueDict[str, Any]
    files: MultiValueDict[str, Any]


class PreviewPage(AdminFormPage):
    """Asks its form's questions, shows what would happen, and does that once it is confirmed.

    With no `form_class`, the page opens on the preview. The query string fills in the form.
    """

    submit_label = "Preview"
    preview_template: str  # a fragment, which is given `preview`, `form` and `object`
    confirm_label = "Confirm"
    is_destructive = False

    def plan(self, form: Any) -> Any:
        """Work out what would happen, and store nothing. It may raise a `Refusal`."""
        raise NotImplementedError

    def apply(self, form: Any, preview: Any) -> HttpResponse:
        """Do what `preview` says, and redirect. A `Conflict` has the preview shown again.

        It takes its own locks and transactions, as planning can be too slow for one. To check the
        preview again under them, pass its `fingerprint` on to `confirm`.
        """
        raise NotImplementedError

    def needs_confirming(self, preview: Any) -> bool:
        """If not, it is applied with no preview."""
        return True

    def entries(self, form: Any) -> Entries:
        """What the preview's page carries to the confirmation."""
        return Entries(*(MultiValueDict(dict(sent.lists())) for sent in (form.data, form.files)))

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | self.request.GET.dict()

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.get_form_class().base_fields:
            return super().get(request, *args, **kwargs)
        return self._go_on(Entries(MultiValueDict(), MultiValueDict()), shown=None)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if FIELD not in request.POST:
            return super().post(request, *args, **kwargs)
        try:
            entries, shown = _unpack(request.POST[FIELD])
        except (Refusal, ValueError, zlib.error):
            messages.error(request, "That preview is no longer valid, so nothing was done.")
            return self.get(request, *args, **kwargs)
        return self._go_on(entries, shown)

    def submit(self, form: forms.Form) -> HttpResponse:
        preview = self.plan(form)
        if not self.needs_confirming(preview):
            return self.apply(form, preview)
        context = self.get_context_data(form=form, preview=preview)
        context[FIELD] = _pack(self.entries(form), fingerprint(preview))
        return render(self.request, "core/preview_page.html", context)

    def _go_on(self, entries: Entries, shown: str | None) -> HttpResponse:
        form = self.get_form_class()(**self.get_form_kwargs() | entries._asdict())
        if not form.is_valid():
            return self.form_invalid(form)
        if shown is not None:
            try:
                preview = self.plan(form)
                confirm(shown, preview)
                return self.apply(form, preview)
            except Conflict as conflict:
                messages.warning(self.request, str(conflict))
            except Refusal as refusal:
                return self.refuse(form, refusal)
        return self.form_valid(form)


# The page carries the entries, so that any web host can take the confirmation. They are encrypted,
# since a file may hold passwords.
def _pack(entries: Entries, shown: str) -> str:
    files = {
        field: [(file.name, _squeeze(b"".join(file.chunks()))) for file in uploads]
        for field, uploads in entries.files.lists()
    }
    packed = Secret.encrypt(json.dumps([dict(entries.data.lists()), files, shown])).ciphertext
    if len(packed) > MAX_CARRIED_BYTES:
        raise Refusal("This is too large to be previewed here. Use the command or the API.")
    return packed


def _unpack(packed: str) -> tuple[Entries, str]:
    data, files, shown = json.loads(Secret(packed).reveal())
    uploads = {
        field: [SimpleUploadedFile(name, _expand(content)) for name, content in pairs]
        for field, pairs in files.items()
    }
    return Entries(MultiValueDict(data), MultiValueDict(uploads)), shown


def _squeeze(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def _expand(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))
