"""A model field for secrets, with the form field that goes with it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.db import models
from django.db.models.query_utils import DeferredAttribute
from django.utils.html import format_html
from django.utils.safestring import SafeString
from unfold import widgets

from portal.core.errors import Refusal
from portal.core.secrets import Secret

MAX_SECRET_LENGTH = 65_536
_TYPED = "typed:"  # so that a stored secret's ciphertext cannot be passed off as typed


class SecretWidget(forms.Widget):
    """Always empty. Left so, it keeps the stored secret; a tick box removes that.

    A form that comes back with a fault carries what was typed, encrypted, so that it is not lost.
    """

    def __init__(self, *, multiline: bool) -> None:
        super().__init__()
        self.entry = (
            widgets.UnfoldAdminTextareaWidget({"rows": 3, "spellcheck": "false"})
            if multiline
            else widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"})
        )

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if isinstance(value, str) and value:
            attrs = {**(attrs or {}), "placeholder": "Entered. Leave empty to use it."}
            sealed = Secret.encrypt(_TYPED + value).ciphertext
            carried = forms.HiddenInput().render(f"{name}-typed", sealed)
            return format_html("{}{}", self.entry.render(name, None, attrs), carried)
        if not (isinstance(value, Secret) and value):
            return self.entry.render(name, None, attrs)
        attrs = {**(attrs or {}), "placeholder": "Stored. Leave empty to keep it."}
        return format_html(
            '<div class="grow">{}<label class="flex gap-2 items-center mt-2">{} Remove it</label>'
            "</div>",
            self.entry.render(name, None, attrs),
            widgets.UnfoldBooleanWidget().render(f"{name}-clear", False),
        )

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> str | None:
        typed = data.get(name) or _carried(data.get(f"{name}-typed", ""))
        return typed or ("" if f"{name}-clear" in data else None)

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return self.value_from_datadict(data, files, name) is None


def _carried(ciphertext: str) -> str:
    with suppress(Refusal, ValueError):
        if (text := Secret(ciphertext).reveal()).startswith(_TYPED):
            return text.removeprefix(_TYPED)
    return ""


class SecretFormField(forms.CharField):
    """Cleans to None for "keep", and otherwise to the new, perhaps empty, Secret."""

    def clean(self, value: str | None) -> Secret | None:
        return None if value is None else Secret.encrypt(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return data is not None


class EncryptingAttribute(DeferredAttribute):
    def __set__(self, instance: models.Model, value: Secret | str) -> None:
        secret = value if isinstance(value, Secret) else Secret.encrypt(value)
        instance.__dict__[self.field.attname] = secret


class EncryptedField(models.Field[Secret | str, Secret]):
    """Takes plain text and gives a `Secret`. Optional; say when it is needed in `clean`."""

    descriptor_class = EncryptingAttribute

    def __init__(self, *args: Any, multiline: bool = False, **kwargs: Any) -> None:
        self.multiline = multiline
        super().__init__(*args, **{"blank": True, **kwargs})

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Secret:
        return Secret(value or "")

    def get_prep_value(self, value: Secret | str) -> str:
        return (value if isinstance(value, Secret) else Secret.encrypt(value)).ciphertext

    # Django's serializers use this pair, so a dump holds ciphertext.
    def value_to_string(self, obj: models.Model) -> str:
        return self.value_from_object(obj).ciphertext

    def to_python(self, value: Secret | str) -> Secret:
        return value if isinstance(value, Secret) else Secret(value)

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        return super().formfield(
            form_class=SecretFormField,
            widget=SecretWidget(multiline=self.multiline),
            max_length=MAX_SECRET_LENGTH,
            strip=False,
        )

    def save_form_data(self, instance: models.Model, data: Secret | None) -> None:
        if data is not None:
            setattr(instance, self.name, data)
