"""Rows held as a sequence of values for each field.

Columns are converted, pickled and put into SQL with no loop in Python, several times faster.
"""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

Columns = Mapping[str, Sequence[Any]]


def columns_of(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> Columns:
    return dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))


def only(columns: Columns, wanted: Sequence[bool]) -> Columns:
    return {name: list(compress(values, wanted)) for name, values in columns.items()}
