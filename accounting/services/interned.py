"""The tables that hold each batch account and each grid identity once."""

from contextlib import suppress
from typing import Any, Generic, TypeVar

import numpy as np
from django.db.models import Count, Max, Model

from accounting.domain.columns import Column, objects
from accounting.domain.entries import BatchAccount, GridIdentity

Value = TypeVar("Value", BatchAccount, GridIdentity)


class Interned(Generic[Value]):
    """The rows of a model that have the `shared` fields, kept in memory between transactions."""

    def __init__(self, model: type[Model], kind: type[Value], **shared: Any) -> None:
        self._manager, self._shared = model._default_manager, shared
        self._kind: type[Value] = kind
        self._ids: dict[Value, int] = {}
        self.by_id: dict[int, Value] = {}

    def refresh(self) -> None:
        """Catch up with what other processes have added or removed."""
        rows = self._manager.filter(**self._shared)
        stored = rows.aggregate(count=Count("pk"), last=Max("pk", default=0))
        if (stored["count"], stored["last"]) != (len(self.by_id), max(self.by_id, default=0)):
            values = rows.values_list("pk", *self._kind._fields)
            self.by_id = {pk: self._kind._make(fields) for pk, *fields in values}
            self._ids = {value: pk for pk, value in self.by_id.items()}

    def values_of(self, ids: Column) -> Column:
        return objects(self.by_id[pk] for pk in ids.tolist())

    def ids_of(self, values: Column) -> Column:
        """Add those that are new."""
        with suppress(KeyError):
            return np.fromiter(map(self._ids.__getitem__, values), np.int64)
        new = sorted(set(values) - self._ids.keys())
        made = (self._manager.model(**self._shared, **value._asdict()) for value in new)
        for row, value in zip(self._manager.bulk_create(made), new, strict=True):
            self._ids[value], self.by_id[row.pk] = row.pk, value
        return self.ids_of(values)
