"""Storing one object of the file through the API's serializer, which has all its rules."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError as ModelValidationError
from django.db import transaction
from django.db.models import Model
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from portal.configuration.entries import Entry
from portal.configuration.kind import Kind
from portal.configuration.report import Action, Difference, Report
from portal.configuration.values import (
    NAMED_IN_ANY_CASE,
    related_model,
    rows_named,
    stored_value,
    written_value,
)
from portal.core.actor import current_user
from portal.core.errors import Refusal
from portal.core.models import VO
from portal.core.secrets import mask
from portal.core.validation import validate


def stored_key(kind: Kind, row: Model, *, as_written: bool = False) -> tuple[Any, ...]:
    fields = {name: kind.fields[name] for name in kind.key}
    key = {name: written_value(field, stored_value(row, field)) for name, field in fields.items()}
    return tuple(key.values()) if as_written else _comparable(kind, key)


def _comparable(kind: Kind, key: Mapping[str, Any]) -> tuple[Any, ...]:
    def ignores_case(name: str) -> bool:
        return (related_model(kind.fields[name]) or kind.model) in NAMED_IN_ANY_CASE

    return tuple(
        value.lower() if value and ignores_case(name) else value for name, value in key.items()
    )


@dataclass
class Item:
    """An entry, with the stored objects that it is written under and the row that it matches."""

    kind: Kind
    entry: Entry
    owners: tuple[Model, ...]
    named: set[Model]  # gains each row that the entry names
    report: Report
    row: Model | None = None

    def key(self) -> tuple[Any, ...]:
        """Give the key that matches the entry to a row. A part that is left out has its default."""
        key = {}
        for name in self.kind.key:
            field, value = self.kind.fields[name], self.entry.fields.get(name)
            with self._faults_placed(name):
                if value in (None, ""):
                    column: Any = self.kind.model._meta.get_field(name)
                    key[name] = column.get_default()
                elif related_model(field):
                    key[name] = serializers.CharField().run_validation(value)
                else:
                    key[name] = written_value(field, field.to_internal_value(value))
                if tidy := self.kind.tidy_key.get(name):
                    key[name] = tidy(key[name], self.owners[-1])
        return _comparable(self.kind, key)

    def store(self) -> Model:
        data = {
            name: self._with_ids(name, value)
            for name, value in self.entry.fields.items()
            if not (self.row and name in self.kind.key)  # "atlas" must not rename "ATLAS"
        }
        if self.row is None:
            self.row = self._add(data)
        elif any(self._may_differ(self.row, name, value) for name, value in data.items()):
            self._change(self.row, data)
        return self.row

    def _add(self, data: dict[str, Any]) -> Model:
        if self.kind.is_fixed:
            known = ", ".join(map(str, self.kind.rows(None)))
            raise Refusal(self.entry.fault(f"There is no such one. These are known: {known}."))
        parent = {self.kind.parent: self.owners[-1].pk} if self.owners else {}
        serializer = self.kind.serializer(data=data | parent)
        with self._faults_placed(), transaction.atomic():
            self._require("add")
            serializer.is_valid(raise_exception=True)
            row: Model = serializer.save()
        self._note("added", row, {}, self._written(row, data))
        return row

    def _change(self, row: Model, data: dict[str, Any]) -> None:
        serializer = self.kind.serializer(row, data=data, partial=True)
        before = self._written(row, data)
        with self._faults_placed(), transaction.atomic():
            serializer.is_valid(raise_exception=True)
            fields, valid = self.kind.fields, serializer.validated_data
            wanted = {name: written_value(fields[name], valid[name]) for name in data}
            after = {name: value for name, value in wanted.items() if value != before[name]}
            if not after:  # the model has tidied the file's spelling into the stored one
                return
            self._require("change")
            serializer.save()
        self._note("changed", row, {name: before[name] for name in after}, after)

    def _note(
        self, action: Action, row: Model, before: Mapping[str, Any], after: Mapping[str, Any]
    ) -> None:
        place = self.entry.place
        self.report.changes.append(
            Difference(action, place, self._shown(before), self._shown(after))
        )
        if warning := self.kind.warning(row):
            self.report.warnings.append(f"{place}: {warning}")

    def _may_differ(self, row: Model, name: str, value: Any) -> bool:
        """Whether a value may be new. A stored one is not judged, so an export always applies."""
        field = self.kind.fields[name]
        stored = written_value(field, stored_value(row, field))
        try:
            wanted = None if value is None else field.to_internal_value(value)
        except (ValidationError, ModelValidationError):
            return True
        return stored not in (value, written_value(field, wanted))

    def _with_ids(self, name: str, value: Any) -> Any:
        field = self.kind.fields[name]
        if not (model := related_model(field)) or value is None:
            return value
        with self._faults_placed(name):
            if isinstance(field, serializers.ManyRelatedField):
                names = value if isinstance(value, list) else [value]
                return [self._find(model, each).pk for each in names]
            return self._find(model, value).pk

    def _find(self, model: type[Model], name: Any) -> Model:
        row: Model | None = rows_named(model, name, self.owners).first()
        user = current_user()
        if row is None and model is VO and (user is None or user.has_perm("core.add_vo")):
            row = VO(name=name.strip())
            validate(row, "VO")
            row.save()
            self.report.changes.append(Difference("added", f"vos[{row}]", after={"name": str(row)}))
        if row is None:
            raise ValidationError(f'There is no {model._meta.verbose_name} "{name}".')
        self.named.add(row)
        return row

    def _written(self, row: Model, names: Mapping[str, Any]) -> dict[str, Any]:
        fields = {name: self.kind.fields[name] for name in names}
        return {name: written_value(each, stored_value(row, each)) for name, each in fields.items()}

    def _shown(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: mask(value) if self.kind.fields[name].write_only else value
            for name, value in values.items()
        }

    def _require(self, action: str) -> None:
        if permission := self.kind.missing_permission(action):
            raise ValidationError(f"You need the permission {permission}.")

    @contextmanager
    def _faults_placed(self, name: str = "") -> Iterator[None]:
        """Turn any rule's error into a refusal that has the line and the field."""
        try:
            yield
        except Refusal as refusal:
            raise Refusal(*(self.entry.fault(each, name) for each in refusal.faults)) from None
        except (ValidationError, ModelValidationError) as error:
            raise Refusal(
                *(
                    self.entry.fault(str(message), field if field in self.kind.fields else name)
                    for field, messages in serializers.as_serializer_error(error).items()
                    for message in (messages.values() if isinstance(messages, dict) else messages)
                )
            ) from None
