"""The summaries in a table under APEL's column names, as mysql or a spreadsheet writes it."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from typing import NamedTuple

from accounting.reported.domain.fields import (
    KEY,
    REQUIRED,
    TEXT_KEY,
    Reported,
    field_named,
    summary_at,
)
from accounting.reported.domain.messages import JOBS_REFUSED
from accounting.reported.domain.text import MAX_LINE, BadLine
from portal.core.errors import Refusal

MAX_ROWS = 100_000
TITLE_LINES = 20
SEPARATORS = "\t,;|"
DECIMAL_COMMA = re.compile(r"([0-9]+),([0-9]+)")


class _Header(NamedTuple):
    line: int
    separator: str
    width: int
    columns: dict[str, int]  # where each field is

    @property
    def lacking(self) -> list[str]:
        """The columns of APEL's key that the table does not have."""
        no_level = {"ServiceLevel"} if "NormalisedWallDuration" in self.columns else set()
        return [name for name in KEY if name not in self.columns.keys() | no_level]


def table_summaries(lines: Iterator[str]) -> Iterator[Reported]:
    """Give a summary for each key. Rows that spell one key in different ways are added up.

    The table that they come from kept them apart, so neither takes the other's place.
    """
    header = _header(lines)
    lacking = header.lacking
    by_key: dict[tuple[str, str], dict[tuple[str, ...], Reported]] = defaultdict(dict)
    for number, fields in _rows(lines, header):
        summary = summary_at(number, fields)
        if summary.benchmark and not summary.benchmark_type and "ServiceLevelType" in lacking:
            raise BadLine(number, "The level's benchmark is not named. Add ServiceLevelType.")
        spellings = by_key[summary.site.lower(), summary.key]
        spelling = (summary.site, *(fields.get(name, "") for name in TEXT_KEY))
        if lacking and spelling in spellings:
            raise BadLine(
                number,
                "Nothing tells this row from an earlier one, which it would replace. "
                f"Export the table with {', '.join(lacking)} too.",
            )
        spellings[spelling] = summary
    return (reduce(Reported.plus, spellings.values()) for spellings in by_key.values())


def _header(lines: Iterable[str]) -> _Header:
    """Find the header. A title may stand above it."""
    for number, line in enumerate(islice(lines, TITLE_LINES), start=1):
        for separator in SEPARATORS:
            names = [field_named(cell.strip().strip('"')) for cell in line.split(separator)]
            named = Counter(filter(None, names))
            if named.total() < len(REQUIRED) // 2:
                continue
            if missing := [column for column in REQUIRED if column not in named]:
                is_of_jobs = "localjobid" in line.lower()
                cause = f"The table has no column {' and no '.join(missing)}."
                raise BadLine(number, JOBS_REFUSED if is_of_jobs else cause)
            if twice := [column for column, count in named.items() if count > 1]:
                raise BadLine(number, f"The table has two columns for {twice[0]}.")
            columns = {name: index for index, name in enumerate(names) if name}
            return _Header(number, separator, len(names), columns)
    raise Refusal(f"neither an APEL message, nor a table whose header has {', '.join(REQUIRED)}.")


def _rows(lines: Iterable[str], header: _Header) -> Iterator[tuple[int, dict[str, str]]]:
    start, separator, width, columns = header
    least = max(columns.values()) + 1
    for count, (number, cells) in enumerate(_filled_rows(lines, start, separator), start=1):
        if count > MAX_ROWS:
            raise BadLine(number, f"A table may have {MAX_ROWS:,} rows. Split it.")
        fields = {name: cells[at].strip() for name, at in columns.items() if at < len(cells)}
        if field_named(fields.get("Month", "")):  # the header once more
            continue
        if len(cells) < least or "".join(cells[width:]).strip():
            raise BadLine(number, f"The row has {len(cells)} cells, not {width}.")
        if separator == "\t" and "GlobalUserName" in fields:  # mysql doubles a backslash
            fields["GlobalUserName"] = fields["GlobalUserName"].replace("\\\\", "\\")
        level = DECIMAL_COMMA.fullmatch(fields.get("ServiceLevel", ""))
        # "2,500" may be thousands, but not where semicolons stand in for commas.
        if level and (separator == ";" or len(level[2]) != len("500")):
            fields["ServiceLevel"] = f"{level[1]}.{level[2]}"
        yield number, fields


def _filled_rows(
    lines: Iterable[str], start: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Give the cells of each row that is not empty, nor a rule of mysql's boxed tables."""
    # mysql quotes nothing, so a name that starts with a quotation mark must not swallow rows.
    quote = None if separator == "\t" else '"'
    length = 0  # of the row so far, which quoted line breaks may prolong

    def measured(line: str) -> str:
        nonlocal length
        if (length := length + len(line)) > MAX_LINE:
            raise csv.Error(f"it is longer than {MAX_LINE:,} characters")
        return line

    rows = csv.reader(
        map(measured, lines), delimiter=separator, skipinitialspace=True, quotechar=quote
    )
    try:
        for cells in rows:
            length = 0
            if (text := "".join(cells)).strip(' \t+-"'):
                is_quoted = not quote and '"' in text
                yield start + rows.line_num, list(map(_unquoted, cells)) if is_quoted else cells
    except csv.Error as error:
        raise BadLine(start + rows.line_num, f"The row cannot be read: {error}.") from None


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell[1:].endswith('"') and cell[0] == '"' else cell
