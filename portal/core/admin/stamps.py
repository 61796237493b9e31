"""What an edit page showed, so that its save can be compared with what is stored by then."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from django import forms
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core import signing
from django.utils import timezone

from portal.core.errors import Refusal
from portal.core.secrets import Secret

FIELD = "_stamp"
MAIN = ""  # the key of the page's own row; those of its inlines are "prefix:pk"

_SALT = "portal.core.admin.stamps"


@dataclass(frozen=True)
class ShownRow:
    prefix: str | None
    name: str
    digests: dict[str, str]


@dataclass(frozen=True)
class Stamp:
    opened_at: str
    rows: dict[str, ShownRow]

    @classmethod
    def of(cls, context: Mapping[str, Any]) -> Self:
        """Stamp a page whose forms are not bound."""
        rows = {
            key: ShownRow(
                form.prefix,
                f"{form.instance._meta.verbose_name} {form.instance}" if key else "",
                {field.name: digest(field, field.value()) for field in editable(form)},
            )
            for key, form in forms_by_key(context).items()
        }
        return cls(timezone.now().isoformat(), rows)

    @classmethod
    def read(cls, text: str) -> Self:
        try:
            fields = signing.loads(text, salt=_SALT)
        except signing.BadSignature:
            raise Refusal("That page is no longer valid, so nothing was saved.") from None
        rows = {key: ShownRow(**row) for key, row in fields["rows"].items()}
        return cls(fields["opened_at"], rows)

    def __str__(self) -> str:
        return signing.dumps(asdict(self), salt=_SALT, compress=True)

    def values(self) -> dict[str, dict[str, str]]:
        return {key: row.digests for key, row in self.rows.items()}


def forms_by_key(context: Mapping[str, Any]) -> dict[str, Any]:
    """The forms of a page's stored rows."""
    return {MAIN: context["adminform"].form} | {
        f"{inline.formset.prefix}:{form.instance.pk}": form
        for inline in context["inline_admin_formsets"]
        for form in inline.formset.initial_forms
    }


def editable(form: forms.BaseForm) -> Iterator[forms.BoundField]:
    return (field for field in form if not (field.is_hidden or field.field.disabled))


def widget_of(field: forms.BoundField) -> Any:
    widget = field.field.widget
    return widget.widget if isinstance(widget, RelatedFieldWidgetWrapper) else widget


def digest(field: forms.BoundField, value: Any) -> str:
    """Digest a value, alike as it is stored and as a browser sends it back untouched."""
    spelt = [value.ciphertext] if isinstance(value, Secret) else spelling(widget_of(field), value)
    return hashlib.blake2b(repr(spelt).encode(), digest_size=6).hexdigest()


def spelling(widget: Any, value: Any) -> list[str]:
    """The texts by which a widget shows a value."""
    if isinstance(widget, forms.CheckboxInput):
        return ["yes" if widget.check_test(value) else "no"]
    if isinstance(widget, forms.MultiWidget):
        parts = value if isinstance(value, list | tuple) else widget.decompress(value) or []
        return [t for pair in zip(widget.widgets, parts, strict=False) for t in spelling(*pair)]
    shown = widget.format_value(value)
    texts = sorted(shown) if isinstance(shown, list) else [str(shown or "")]
    return [text.replace("\r\n", "\n").strip() for text in texts if text.strip()]
