"""Columns in the binary format of PostgreSQL's COPY, made with no loop over the rows.

A row is its number of fields, then each field's size and bytes, all big-endian. NULL has the size
-1 and no bytes. Writing the same numbers as text would take a fifth of a whole ingest.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from accounting.domain.columns import Column

HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)  # no flags and no extension
TRAILER = b"\xff\xff"
NULL_SIZE = -1
# Rows are laid out at the width of the longest, so these bound the memory that it can cost.
ROWS_PER_PIECE = 5000
CHARACTERS_PER_PIECE = 5_000_000


def pieces(columns: Sequence[Column]) -> Iterator[bytes]:
    """Encode columns of text with no NUL, or of maskable integers as wide as the table's."""
    yield HEADER
    width = sum(max(map(len, values), default=0) for values in columns if values.dtype == object)
    step = min(ROWS_PER_PIECE, CHARACTERS_PER_PIECE // (width + 1) + 1)
    for start in range(0, len(columns[0]), step):
        yield _rows([_field(values[start : start + step]) for values in columns])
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


def _field(values: Column) -> tuple[Column, Column]:
    """The sizes of the values, and the values as they are sent."""
    if values.dtype == object:
        encoded = np.array(list(map(str.encode, values)), bytes)
        return np.strings.str_len(encoded).astype(">i4"), encoded
    sizes = np.where(np.ma.getmaskarray(values), NULL_SIZE, values.itemsize)
    return sizes.astype(">i4"), np.asarray(values, values.dtype.newbyteorder(">"))
