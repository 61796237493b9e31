"""The tables that hold each batch account and each grid identity once."""

from collections.abc import Collection
from itertools import repeat
from typing import Any, Generic, Self, TypeVar

import numpy as np
from django.db import connection
from django.db.models import Count, Max, Model, Q

from accounting.domain.columns import Column, objects, transposed
from accounting.domain.entries import BatchAccount, GridIdentity, OwnIdentity
from accounting.sql import bulk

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
        self._checked_in: object = None  # the transaction, in which no other process writes here

    def refresh(self) -> None:
        """Drop what is in memory if another process has removed any rows."""
        if self._checked_in is (block := connection.atomic_blocks[-1]):
            return
        self._checked_in = block
        stored = self._rows.aggregate(
            count=Count("pk"),
            last=Max("pk", default=0),
            known=Count("pk", filter=Q(pk__lte=self._last)),
        )
        if stored["known"] != self._count:
            self._ids, self.by_id = {}, {}
        self._count, self._last = stored["count"], stored["last"]
        self._has_all = len(self.by_id) == self._count

    def learn(self, other: Self) -> None:
        """Take over the values that another has loaded, to give them by their ids."""
        if len(other.by_id) > len(self.by_id):
            self.by_id |= other.by_id

    def values_of(self, ids: Column) -> Column:
        self.load(ids)
        return objects(map(self.by_id.__getitem__, ids.tolist()))

    def load(self, ids: Column) -> None:
        """Make sure that `by_id` has these."""
        if missing := set(ids.tolist()).difference(self.by_id):
            self._load(missing, pk__in=missing)

    def ids_of(self, values: Column) -> Column:
        """Give each value's id, and add the values that are new."""
        # Readers give equal values as one object, whose address is far quicker to compare.
        addresses = np.fromiter(map(id, values), np.int64, len(values))
        _, firsts, places = np.unique(addresses, return_index=True, return_inverse=True)
        return self._ids_of_each(values[firsts])[places]

    def _ids_of_each(self, values: Column) -> Column:
        ids = np.fromiter(map(self._ids.get, values, repeat(0)), np.int64)
        if missing := set(values[ids == 0]):
            self._find_or_add(missing)
            ids[ids == 0] = [self._ids[value] for value in values[ids == 0]]
        return ids

    def _find_or_add(self, missing: set[Value]) -> None:
        if not self._has_all:
            parts = zip(self._kind._fields, zip(*missing, strict=True), strict=True)
            self._load(missing, **{f"{name}__in": set(part) for name, part in parts})
        if new := sorted(missing.difference(self._ids)):
            model, fields = self._rows.model, self._kind._fields
            blank = model(**self._shared)
            others = {f.attname for f in model._meta.fields if not f.primary_key} - set(fields)
            columns = {name: objects(each) for name, each in transposed(fields, new).items()}
            bulk.insert(model, columns, **{name: getattr(blank, name) for name in others})
            self._load((), pk__gt=self._last)
            self._count, self._last = self._count + len(new), max(map(self._ids.__getitem__, new))

    def _load(self, missing: Collection[object], **lookups: Any) -> None:
        rows = self._rows.filter(**lookups) if len(missing) <= MOST_ASKED_FOR else self._rows
        for pk, *fields in rows.values_list("pk", *self._kind._fields):
            self.by_id[pk] = value = self._kind._make(fields)
            self._ids[value] = pk
