"""Rows of plain values as JSON, CSV or a terminal table. JSON and CSV are streamed."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

from portal.core.text import printable

Row = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_json(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """An array with one object a line."""
    yield "["
    for index, row in enumerate(rows):
        line = json.dumps({column: row[column] for column in columns}, default=_json_value)
        yield f"{',' if index else ''}\n{line}"
    yield "\n]\n"


def as_csv(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    line = io.StringIO()
    writer = csv.writer(line)
    for cells in chain([columns], ([_csv_cell(row[name]) for name in columns] for row in rows)):
        writer.writerow(cells)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def as_table(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """Aligned columns, one line a row however wide, so that `grep` and `less -S` work."""
    lines = [columns, *([printable(_text(row[name])) for name in columns] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for cells in lines:
        yield "  ".join(map(str.ljust, cells, widths)).rstrip() + "\n"


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv}


def _json_value(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else str(value)


def _text(value: object) -> str:
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, default=_json_value)
    return "" if value is None else str(value)


def _csv_cell(value: object) -> str:
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else _text(value)
