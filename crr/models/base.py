from collections.abc import Callable, Collection
from functools import partial
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Max, Q

from crr.domain import rules, values
from crr.domain.entries import Entry, Kind
from crr.models.publications import Publication
from portal.core.errors import Refusal
from portal.core.models import PortalModel


def optional_number(help_text: str, label: str) -> models.FloatField[float | None, float | None]:
    return models.FloatField(label, null=True, blank=True, help_text=help_text)


def text_list(help_text: str, label: str | None = None) -> models.JSONField:
    return models.JSONField(label, default=list, blank=True, help_text=help_text)


def not_negative(name: str, *fields: str) -> models.CheckConstraint:
    condition = Q(*((f"{field}__gte", 0) for field in fields))
    return models.CheckConstraint(condition=condition, name=name)


class EntryModel(PortalModel):
    """A resource, share or access point. The rules for its values are those of an import."""

    kind: ClassVar[Kind]

    name = models.CharField(help_text="Its key in the document.")
    position = models.PositiveIntegerField(
        blank=True, help_text="Lower numbers come first in the document. Leave empty for last."
    )
    own_keys = models.JSONField(
        "own keys",
        default=dict,
        blank=True,
        help_text='Published beside the standard keys, as a JSON object: {"gpu_model": "A100"}.',
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic(savepoint=False):
            self.note_change()
            if self.position is None:
                self.position = (self.siblings().aggregate(last=Max("position"))["last"] or 0) + 1
            super().save(*args, **kwargs)

    def note_change(self) -> None:
        """Note that the site's document is about to change, in the transaction that changes it."""
        raise NotImplementedError

    def lock_related(self) -> None:
        Publication.objects.lock(self.site_id)  # type: ignore[attr-defined]

    def siblings(self) -> models.QuerySet[Any]:
        raise NotImplementedError

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        readers: dict[str, Callable[[Any], Any]] = {
            "name": values.name,
            "own_keys": partial(rules.own_keys, self.kind),
            **{attribute.field: attribute.read for attribute in self.kind.attributes},
        }
        errors = {}
        for field in readers.keys() - set(exclude or ()):
            try:
                setattr(self, field, readers[field](getattr(self, field)))
            except Refusal as refusal:
                errors[field] = list(refusal.faults)
        if errors:
            raise ValidationError(errors)
        super().clean_fields(exclude)

    def as_entry(self) -> Entry:
        attributes = {a.field: getattr(self, a.field) for a in self.kind.attributes}
        return Entry(self.name, attributes, self.own_keys)

    def store(self, **fields: Any) -> None:
        """Set these fields and save, unless the row is stored just so already."""
        if self.assign(**fields) or self._state.adding:
            self.save()
