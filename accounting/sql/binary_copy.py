"""Columns in the binary format of PostgreSQL's COPY, made with no loop over the rows.

A row is its number of fields, then each field's size and bytes, all big-endian. NULL has the size
-1 and no bytes. Writing the same numbers as text would take a fifth of a whole ingest.
"""

import struct
import textwrap
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from accounting.domain.columns import Column

HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)  # no flags and no extension
TRAILER = b"\xff\xff"
NULL_SIZE = -1
NUMBERS = {
    "smallint": ">i2",
    "integer": ">i4",
    "bigint": ">i8",
    "double precision": ">f8",
    "boolean": "?",
}
TEXTS = ("text", "varchar")
# Rows are laid out at the width of the longest, so these bound the memory that it can cost.
ROWS_PER_PIECE = 5000
CHARACTERS_PER_PIECE = 5_000_000


def pieces(columns: Sequence[tuple[str, Column]]) -> Iterator[bytes]:
    """Encode columns, each given with its SQL type. A text has no NUL, and is never NULL."""
    yield HEADER
    texts = (values for kind, values in columns if kind.startswith(TEXTS))
    width = sum(max(map(len, values), default=0) for values in texts)
    step = min(ROWS_PER_PIECE, CHARACTERS_PER_PIECE // (width + 1) + 1)
    for start in range(0, len(columns[0][1]), step):
        yield _rows([_field(kind, values[start : start + step]) for kind, values in columns])
    yield TRAILER


def _rows(fields: Sequence[tuple[Column, Column]]) -> bytes:
    """Lay the rows out at one width, and leave out the bytes that a field does not fill."""
    count = len(fields[0][0])
    parts = [np.full(count, len(fields), ">i2"), *chain.from_iterable(fields)]
    table = np.rec.fromarrays(parts, dtype=[("", part.dtype) for part in parts])
    cells = np.frombuffer(table, np.uint8).reshape(count, -1)
    is_filled = np.ones_like(cells, bool)
    end = parts[0].itemsize
    for sizes, values in fields:
        end += sizes.itemsize + values.itemsize
        if sizes.min() < values.itemsize:
            is_filled[:, end - values.itemsize : end] = np.arange(values.itemsize) < sizes[:, None]
    return cells[is_filled].tobytes()


def _field(kind: str, values: Column) -> tuple[Column, Column]:
    """The sizes of the values, and the values as they are sent."""
    if kind in NUMBERS:
        numbers = np.asarray(values, NUMBERS[kind])
        sizes = np.where(np.ma.getmaskarray(values), NULL_SIZE, numbers.itemsize)
        return sizes.astype(">i4"), numbers
    if kind.startswith(TEXTS):
        texts = np.array(list(map(str.encode, values)), bytes)
        return np.strings.str_len(texts).astype(">i4"), texts
    encoded = list(map(cache(ENCODERS[kind.partition("(")[0]]), values))
    sizes = np.array([len(each) or NULL_SIZE for each in encoded], ">i4")
    return sizes, np.array(encoded, f"S{max(sizes.max(), 1)}")


def _date(day: date) -> bytes:
    return struct.pack(">i", (day - date(2000, 1, 1)).days)


def _numeric(number: Decimal | None) -> bytes:
    """Encode one that is not negative, as 16 digits and 8 decimals in groups of four."""
    if number is None:
        return b""
    groups = map(int, textwrap.wrap(f"{number:025.8f}".replace(".", ""), 4))
    return struct.pack(">10h", 6, 3, 0, 8, *groups)  # how many, the first's weight, sign, decimals


ENCODERS: dict[str, Callable[[Any], bytes]] = {"date": _date, "numeric": _numeric}
