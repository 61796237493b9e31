"""The forms of the page on which a resource is edited with its shares and access points."""

import json
from typing import Any

from django import forms
from django.db import models
from django.http import HttpRequest
from django.utils.text import capfirst
from unfold import widgets
from unfold.forms import PaginationInlineFormSet

from crr.domain import syntax, values
from crr.models import Resource
from portal.core.validation import as_validation_error


class ListField(forms.CharField):
    """Shows a list as text. The model's own rules split the text again."""

    def __init__(self, *, separator: str, **options: Any) -> None:
        super().__init__(**options)
        self.separator = separator

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class NumberField(forms.FloatField):
    def prepare_value(self, value: Any) -> Any:
        return values.plain(value)


class OwnKeysField(forms.Field):
    """JSON, read as a file's is."""

    def prepare_value(self, value: Any) -> Any:
        return (
            json.dumps(value, ensure_ascii=False)
            if value and isinstance(value, dict)
            else value or ""
        )

    def to_python(self, value: str | None) -> Any:
        with as_validation_error():
            return values.any_json(syntax.parse(value.encode())) if value and value.strip() else {}


class EntryFields:
    """Gives the admin and its inlines fields that show values as the document has them."""

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        common = {
            "label": capfirst(db_field.verbose_name),
            "help_text": db_field.help_text,
            "required": False,
        }
        lines = widgets.UnfoldAdminTextareaWidget({"rows": 2, "spellcheck": "false"})
        match db_field.name:
            case "assigned_vos":
                line = widgets.UnfoldAdminTextInputWidget
                return ListField(separator=", ", widget=line, **common)
            case "endpoint_urls" | "shares":
                common["help_text"] += " One a line."
                return ListField(separator="\n", widget=lines, **common)
            case "own_keys":
                return OwnKeysField(widget=widgets.UnfoldAdminTextInputWidget, **common)
            case "comment":
                options["widget"] = widgets.UnfoldAdminTextareaWidget({"rows": 2})
        if isinstance(db_field, models.FloatField):
            options["form_class"] = NumberField
        return super().formfield_for_dbfield(db_field, request, **options)  # type: ignore[misc]


class ResourceForm(forms.ModelForm[Resource]):
    def clean_comment(self) -> str:
        return self.cleaned_data["comment"].replace("\r\n", "\n")


class PartFormSet(PaginationInlineFormSet):
    def clean(self) -> None:
        super().clean()
        stored = {form.initial.get("name") for form in self.initial_forms}
        for form in self.kept_forms():
            name = form.instance.name
            if name in stored and name != form.initial.get("name"):
                form.add_error("name", "Another row has this name until you save. Save that first.")

    def kept_forms(self) -> list[Any]:
        filled = (form for form in self.forms if form.instance.pk or form.has_changed())
        return [form for form in filled if not self._should_delete_form(form)]


class ShareFormSet(PartFormSet):
    def full_clean(self) -> None:
        # An untouched row is not checked again, since other editors wait while a page is saved.
        for form in self.initial_forms:
            form.empty_permitted = True
        super().full_clean()

    def clean(self) -> None:
        kept = self.kept_forms()
        # The access points are checked next, against the shares as they are about to be.
        self.instance.share_fates = {
            **{form.initial.get("name"): None for form in self.initial_forms},
            **{form.initial.get("name"): form.instance.name for form in kept if form.instance.pk},
            **{form.instance.name: form.instance.name for form in kept},
        }
        super().clean()


class AccessPointFormSet(PartFormSet):
    def clean(self) -> None:
        super().clean()
        for form in self.kept_forms():
            if form.instance.shares != form.initial.get("shares", []):
                form.changed_data.append("shares")  # perhaps only by following a renamed share
