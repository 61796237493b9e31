"""The tables that hold each batch account and each grid identity once."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, Generic, TypeVar

import numpy as np
from django.db.models import Count, Max, Model, Q

from accounting.domain.columns import Column, objects
from accounting.domain.entries import BatchAccount, GridIdentity, OwnIdentity

Value = TypeVar("Value", BatchAccount, GridIdentity, OwnIdentity)

# To load all the rows is quicker than to ask for more than this many.
MOST_ASKED_FOR = 1000


class Interned(Generic[Value]):
    """The rows of a model that have the `shared` fields. Those that are used stay in memory."""

    def __init__(self, model: type[Model], kind: type[Value], **shared: Any) -> None:
        self._rows, self._shared = model._default_manager.filter(**shared), shared
        self._kind: type[Value] = kind
        self._ids: dict[Value, int] = {}
        self.by_id: dict[int, Value] = {}
        self._count = self._last = 0
        self._has_all = False

    def refresh(self) -> None:
        """Drop what is in memory if another process has removed any rows."""
        stored = self._rows.aggregate(
            count=Count("pk"),
            last=Max("pk", default=0),
            known=Count("pk", filter=Q(pk__lte=self._last)),
        )
        if stored["known"] != self._count:
            self._ids, self.by_id = {}, {}
        self._count, self._last = stored["count"], stored["last"]
        self._has_all = len(self.by_id) == self._count

    def values_of(self, ids: Column) -> Column:
        self.load(ids)
        return objects(map(self.by_id.__getitem__, ids.tolist()))

    def load(self, ids: Column) -> None:
        """Make sure that `by_id` has these."""
        if missing := set(np.unique(ids).tolist()) - self.by_id.keys():
            self._load(missing, pk__in=missing)

    def ids_of(self, values: Column) -> Column:
        """Give each value's id, and add the values that are new."""
        # Readers give equal values as one object, whose address is far quicker to compare.
        addresses = np.fromiter(map(id, values), np.int64, len(values))
        _, firsts, places = np.unique(addresses, return_index=True, return_inverse=True)
        return self._ids_of_each(values[firsts])[places]

    def _ids_of_each(self, values: Column) -> Column:
        with suppress(KeyError):
            return np.fromiter(map(self._ids.__getitem__, values), np.int64)
        missing = set(values) - self._ids.keys()
        if not self._has_all:
            parts = zip(self._kind._fields, zip(*missing, strict=True), strict=True)
            self._load(missing, **{f"{name}__in": set(part) for name, part in parts})
        new = sorted(missing - self._ids.keys())
        made = (self._rows.model(**self._shared, **value._asdict()) for value in new)
        for row, value in zip(self._rows.bulk_create(made), new, strict=True):
            self._ids[value], self.by_id[row.pk] = row.pk, value
            self._count, self._last = self._count + 1, max(self._last, row.pk)
        return self._ids_of_each(values)

    def _load(self, missing: Collection[object], **lookups: Any) -> None:
        rows = self._rows.filter(**lookups) if len(missing) <= MOST_ASKED_FOR else self._rows
        for pk, *fields in rows.values_list("pk", *self._kind._fields):
            self.by_id[pk] = value = self._kind._make(fields)
            self._ids[value] = pk
