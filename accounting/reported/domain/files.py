"""Reads a file of summaries: APEL messages of any version, or a table under APEL's column names."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from accounting.reported.domain.fields import (
    KEY,
    REQUIRED,
    BadField,
    Reported,
    field_named,
    summary_of,
)
from portal.core.errors import Refusal

TITLE_LINES = 20
SEPARATORS = "\t,;|"
SUMMARY_HEADER = re.compile(r"APEL-(summary-job|normalised-summary)-message: *v0\.[234]", re.I)
DECIMAL_COMMA = re.compile(r"([0-9]+),([0-9]+)")
SYNC_HEADER = "apel-sync-message"
JOB_HEADERS = ("apel-individual-job-message", "<")
JOBS_REFUSED = (
    "These are job records, not summaries. Export the summaries that APEL's client made of them: "
    "mysql --batch apelclient -e 'SELECT * FROM VSuperSummaries'"
)

# The number of a record's first line, and its fields.
Record = tuple[int, dict[str, str]]


class _BadLine(Exception):
    def __init__(self, number: int, cause: str) -> None:
        self.number, self.cause = number, cause


def read_summaries(name: str, content: bytes) -> Iterator[Reported]:
    """Give a file's summaries in order, and pass over the sync messages among them."""
    text = content.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise Refusal(f"{name}: not a text file in UTF-8. Unpack it, or save it as CSV in UTF-8.")
    lines = io.StringIO(text, newline=None)
    try:
        if re.match(r"\s*(APEL-|<)", text, re.IGNORECASE):
            yield from (_summary(*record) for record in _message_records(lines))
        else:
            yield from _table_summaries(name, lines)
    except _BadLine as fault:
        raise Refusal(f"{name}, line {fault.number}: {fault.cause}") from None


def _summary(number: int, fields: dict[str, str]) -> Reported:
    try:
        return summary_of(fields)
    except BadField as fault:
        raise _BadLine(number, str(fault)) from None


def _message_records(lines: Iterable[str]) -> Iterator[Record]:
    first, is_sync = 0, False
    fields: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, lines), start=1):
        is_header = line.lower().startswith(("apel-", "<"))
        if fields and (is_header or line == "%%"):
            yield first, fields
            fields = {}
        if is_header:
            is_sync = _is_sync(number, line)
        elif line not in ("", "%%") and not is_sync:
            label, colon, value = line.partition(":")
            if not (colon and (name := field_named(label))):
                raise _BadLine(number, "This is not `Field: value` with a field of a summary.")
            if name in fields:
                raise _BadLine(number, f"{name} is given twice. Is a %% line missing?")
            first = first if fields else number
            fields[name] = value.strip()
    if fields:
        yield first, fields


def _is_sync(number: int, header: str) -> bool:
    if header.lower().startswith(JOB_HEADERS):
        raise _BadLine(number, JOBS_REFUSED)
    if not (SUMMARY_HEADER.fullmatch(header) or header.lower().startswith(SYNC_HEADER)):
        raise _BadLine(number, f"{header[:80]!r} does not begin a summary of batch jobs.")
    return not SUMMARY_HEADER.fullmatch(header)


def _table_summaries(name: str, lines: io.StringIO) -> Iterator[Reported]:
    start, separator, columns = _header(name, lines)
    lacking = [column for column in KEY if column not in columns]
    keys = set()
    for number, fields in _table_records(lines, start, separator, columns):
        summary = _summary(number, fields)
        if lacking and (summary.site, summary.key) in keys:
            raise _BadLine(
                number,
                "Nothing tells this row from an earlier one, which it would replace. "
                f"Export the table with {', '.join(lacking)} too.",
            )
        keys.add((summary.site, summary.key))
        yield summary


def _header(name: str, lines: Iterable[str]) -> tuple[int, str, list[str | None]]:
    """The header's line, its separator and its fields. A title may stand above it."""
    for number, line in enumerate(islice(lines, TITLE_LINES), start=1):
        for separator in SEPARATORS:
            columns = [field_named(cell.strip().strip('"')) for cell in line.split(separator)]
            named = list(filter(None, columns))
            if len(named) < len(REQUIRED) // 2:
                continue
            if missing := [column for column in REQUIRED if column not in named]:
                is_of_jobs = "localjobid" in line.lower()
                cause = f"The table has no column {' and no '.join(missing)}."
                raise _BadLine(number, JOBS_REFUSED if is_of_jobs else cause)
            if twice := [column for column in named if named.count(column) > 1]:
                raise _BadLine(number, f"The table has two columns for {twice[0]}.")
            return number, separator, columns
    raise Refusal(
        f"{name}: neither an APEL message, nor a table whose header has {', '.join(REQUIRED)}."
    )


def _table_records(
    lines: Iterable[str], start: int, separator: str, columns: list[str | None]
) -> Iterator[Record]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    width = max(index for index, column in enumerate(columns, start=1) if column)
    try:
        for row in rows:
            number, cells = start + rows.line_num, [cell.strip() for cell in row]
            fields = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
            # An empty row, a rule of mysql's boxed tables, or the header once more.
            if not "".join(cells).strip("+-") or field_named(fields.get("Month", "")):
                continue
            if len(cells) < width or any(cells[len(columns) :]):
                raise _BadLine(number, f"The row has {len(cells)} cells, not {len(columns)}.")
            if separator == "\t" and "GlobalUserName" in fields:  # mysql doubles a backslash
                fields["GlobalUserName"] = fields["GlobalUserName"].replace("\\\\", "\\")
            level = DECIMAL_COMMA.fullmatch(fields.get("ServiceLevel", ""))
            # "2,500" may be thousands, but not where semicolons stand in for commas.
            if level and (separator == ";" or len(level[2]) != len("500")):
                fields["ServiceLevel"] = f"{level[1]}.{level[2]}"
            yield number, fields
    except csv.Error as error:
        raise _BadLine(start + rows.line_num, f"The row cannot be read: {error}.") from None
