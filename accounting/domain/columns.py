"""Rows held as an array of values for each field.

An array is checked, sent between processes and written to PostgreSQL whole. Doing that to each
number by itself would take as long as parsing it did.
"""

from collections.abc import Iterable, Sequence
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
Columns = dict[str, Column]

NOWHERE = -1


def transposed(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> dict[str, Sequence[Any]]:
    """The rows' first fields, under these names."""
    return dict(zip(names, zip(*rows, strict=True) if rows else repeat(()), strict=False))


def objects(values: Iterable[Any]) -> Column:
    """An array that holds each value whole, even a tuple."""
    return np.fromiter(values, object)


def whole_numbers(text: str) -> Column:
    """Read those that spaces separate. One that is too large becomes the largest."""
    return np.fromstring(text, np.int64, sep=" ")


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def columns_of(kind: type[NamedTuple], rows: Sequence[tuple[Any, ...]]) -> Columns:
    """Turn rows into columns. Whole numbers become floats, so that none is too large."""
    return {
        name: np.array(values, float) if kind.__annotations__[name] is int else objects(values)
        for name, values in transposed(kind._fields, rows).items()
    }


def filled(kind: type[NamedTuple], **given: Column) -> Columns:
    """Give all of a kind's columns, in order. One that is not given holds its default, or 0."""
    rows = row_count(given)
    columns = {}
    for name in kind._fields:
        is_number = kind.__annotations__[name] is int
        if name not in given:
            default = kind._field_defaults.get(name, 0)
            given[name] = np.full(rows, default, np.int64 if is_number else object)
        is_boxed = is_number and given[name].dtype == object
        columns[name] = given[name].astype(float) if is_boxed else given[name]
    return columns


def only(columns: Columns, wanted: Column) -> Columns:
    return {name: values[wanted] for name, values in columns.items()}


def keys_of(rows: Columns, names: Sequence[str]) -> "zip[tuple[Any, ...]]":
    """Give each row's values in these columns, as a tuple that can be looked up."""
    return zip(*(rows[name].tolist() for name in names), strict=True)


def find(wanted: Columns, rows: Columns, key: Sequence[str]) -> Column:
    """Give the place of the last row that has each wanted one's key, or NOWHERE."""
    return np.fromiter(map(last_places(rows, key).get, keys_of(wanted, key), repeat(NOWHERE)), int)


def last_places(rows: Columns, key: Sequence[str]) -> dict[tuple[Any, ...], int]:
    return dict(zip(keys_of(rows, key), count()))


def joined(parts: Sequence[Columns]) -> Columns:
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
