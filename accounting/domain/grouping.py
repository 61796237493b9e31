"""Grouping rows that are held as columns, with no loop over the rows.

Only whole numbers can be grouped, so any other value is first given a number.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, Generic, TypeVar

import numpy as np

from accounting.domain.columns import Column, Columns, joined, only

Value = TypeVar("Value", bound=Hashable)

MOST_COMBINATIONS = 2**62
PAIRED = 2**32  # which lies above every id of an account or an identity


class Numbering(Generic[Value]):
    """Numbers values from 0, as they come."""

    def __init__(self) -> None:
        self.values: list[Value] = []
        self._numbers: dict[Value, int] = {}

    def number(self, value: Value) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number

    def numbers(self, values: Sequence[Value]) -> Column:
        numbers = np.fromiter(map(self._numbers.get, values, repeat(-1)), np.int64)
        unknown = np.flatnonzero(numbers < 0).tolist()
        numbers[unknown] = [self.number(values[place]) for place in unknown]
        return numbers


class Facts(Generic[Value]):
    """What follows from each numbered value, as columns. Each value is looked at once."""

    def __init__(
        self,
        numbering: Numbering[Value],
        facts_of: Callable[[Value], tuple[Any, ...]],
        types: Mapping[str, type],
    ) -> None:
        self._values, self._facts_of, self._types = numbering.values, facts_of, types
        self._known: Columns = {name: np.empty(0, kind) for name, kind in types.items()}
        self._count = 0

    def of(self, numbers: Column) -> Columns:
        if new := self._values[self._count :]:
            facts = zip(*map(self._facts_of, new), strict=True)
            columns: Columns = {
                name: np.fromiter(values, kind)
                for (name, kind), values in zip(self._types.items(), facts, strict=True)
            }
            self._known, self._count = joined([self._known, columns]), len(self._values)
        return only(self._known, numbers)


class PairMemo:
    """Remembers some numbers for each pair of numbers.

    `work_out` is given all new pairs at once, and gives the `results` of one after another.
    """

    def __init__(
        self, work_out: Callable[[list[int], list[int]], Iterable[int]], results: int
    ) -> None:
        self._work_out = work_out
        # In order, and with a last one that lies above every pair.
        self._pairs = np.array([np.iinfo(np.int64).max])
        self._results = np.zeros((1, results), np.int64)

    def of(self, left: Column, right: Column) -> Column:
        """Give a column for each result. It is quickest for pairs that are in order."""
        pairs = left * PAIRED + right
        places = self._pairs.searchsorted(pairs)
        if len(new := np.unique(pairs[self._pairs[places] != pairs])):
            results = list(self._work_out((new // PAIRED).tolist(), (new % PAIRED).tolist()))
            gaps = self._pairs.searchsorted(new)
            self._pairs = np.insert(self._pairs, gaps, new)
            self._results = np.insert(self._results, gaps, np.reshape(results, (len(new), -1)), 0)
            places = self._pairs.searchsorted(pairs)
        return self._results[places].T


def added_up(rows: Columns, key: Sequence[str], **not_sums: np.ufunc) -> Columns:
    """Make one row for each key. Name the columns whose maximum or minimum is wanted."""
    combined = _combined(rows[name] for name in key)
    order = combined.argsort()
    starts = np.flatnonzero(np.diff(combined[order], prepend=-1))
    return {
        name: values[order[starts]]
        if name in key
        else not_sums.get(name, np.add).reduceat(values[order], starts)
        for name, values in rows.items()
    }


def numbered(values: Sequence[Value]) -> tuple[list[Value], Column]:
    """Give the different values, and the place of each value among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), np.int64)


def _combined(keys: Iterable[Column]) -> Column:
    """Make one number of several, none of which is negative."""
    combined, *others = keys
    for values in others:
        if _range(combined) * _range(values) > MOST_COMBINATIONS:
            combined, values = _ranks(combined), _ranks(values)
        combined = combined * _range(values) + values
    return combined


def _range(values: Column) -> int:
    return int(values.max(initial=0)) + 1


def _ranks(values: Column) -> Column:
    return np.unique(values, return_inverse=True)[1]
