"""Lays what an operator typed over a page that shows what is stored now."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django import forms
from django.forms.formsets import DELETION_FIELD_NAME
from django.http import HttpRequest
from django.utils.text import capfirst

from portal.core.admin import stamps
from portal.core.admin.stamps import ShownRow, Stamp
from portal.core.fields import SecretWidget
from portal.core.secrets import mask


class Difference(NamedTuple):
    """Something that another edit changed, with the operator's own entry if they made one."""

    place: str
    stored: str
    typed: str = ""


class Merge:
    """Fills in the unbound forms of `context`. Fields that were left alone keep what is stored."""

    def __init__(self, request: HttpRequest, opened: Stamp, context: Mapping[str, Any]) -> None:
        self.request = request
        self.differences: list[Difference] = []
        self.to_enter_again: list[str] = []  # passwords and files, which no page sends back

        formsets = {i.formset.prefix: i.formset for i in context["inline_admin_formsets"]}
        for formset in formsets.values():
            self._add_new_rows(formset)
        current, now = stamps.forms_by_key(context), context["stamp"].rows
        for key, row in opened.rows.items():
            if key in current:
                self._merge(current[key], row, now[key])
            elif formset := formsets.get(key.partition(":")[0]):
                self._note_deleted(formset.empty_form, row)
        self.differences += [
            Difference(capfirst(row.name), "added")
            for key, row in now.items()
            if key not in opened.rows
        ]

    def _merge(self, form: Any, then: ShownRow, now: ShownRow) -> None:
        typed = dict(self._typed(form, then))
        for field in stamps.editable(form):
            if then.digests.get(field.name) != now.digests[field.name]:
                place = capfirst(f"{now.name}: {field.label}" if now.name else field.label)
                entry = _in_words(field, typed[field.name]) if field.name in typed else ""
                self.differences.append(
                    Difference(str(place), _in_words(field, field.value()), entry)
                )
        for name, value in typed.items():
            # Or the page would offer the entry as the stored value, and it would not be saved.
            form.fields[name].show_hidden_initial = False
            form.initial[name] = form[name].initial = value

    def _note_deleted(self, form: Any, then: ShownRow) -> None:
        entries = (
            f"{form[name].label}: {_in_words(form[name], value)}"
            for name, value in self._typed(form, then)
        )
        self.differences.append(Difference(capfirst(then.name), "deleted", "; ".join(entries)))

    def _add_new_rows(self, formset: Any) -> None:
        blank = formset.empty_form
        digests = {f.name: stamps.digest(f, f.value()) for f in stamps.editable(blank)}
        sent = forms.formsets.ManagementForm(self.request.POST, prefix=formset.prefix)
        sent.full_clean()  # which counts no rows if it is damaged
        counts: dict[str, Any] = sent.cleaned_data
        first, end = counts["INITIAL_FORMS"], counts["TOTAL_FORMS"]
        rows = (
            dict(self._typed(blank, ShownRow(formset.add_prefix(index), "", digests)))
            for index in range(first, min(end, formset.absolute_max))
        )
        formset.initial_extra = [row for row in rows if row and DELETION_FIELD_NAME not in row]
        formset.extra = len(formset.initial_extra)
        vars(formset).pop("forms", None)  # so that they are made again

    def _typed(self, form: Any, then: ShownRow) -> Iterator[tuple[str, Any]]:
        sent = self.request.POST, self.request.FILES
        for field in stamps.editable(form):
            widget = stamps.widget_of(field)
            name = f"{then.prefix}-{field.name}" if then.prefix else field.name
            if field.name not in then.digests or widget.value_omitted_from_data(*sent, name):
                continue
            if isinstance(widget, forms.PasswordInput | forms.FileInput):
                self.to_enter_again.append(str(field.label))
                continue
            value = field.field.bound_data(widget.value_from_datadict(*sent, name), None)
            if isinstance(widget, SecretWidget) and not value:  # "Remove it" was ticked
                self.to_enter_again.append(str(field.label))
            elif stamps.digest(field, field.field.prepare_value(value)) != then.digests[field.name]:
                yield field.name, value


def _in_words(field: forms.BoundField, value: Any) -> str:
    widget = stamps.widget_of(field)
    if isinstance(widget, SecretWidget):
        return mask(value) or "empty"
    labels = {str(key): str(label) for key, label in getattr(widget, "choices", ())}
    return ", ".join(labels.get(t, t) for t in stamps.spelling(widget, value)) or "empty"
