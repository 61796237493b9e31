"""The summaries in APEL messages, read as APEL's loader reads them."""

import re
from collections.abc import Iterable, Iterator

from accounting.reported.domain.fields import REQUIRED, Reported, field_named, summary_at
from accounting.reported.domain.text import BadLine

SUMMARY_HEADER = re.compile(r"APEL-(summary-job|normalised-summary)-message: *v0\.[234]", re.I)
SYNC_HEADER = "apel-sync-message"
JOB_HEADERS = ("apel-individual-job-message", "<")
JOBS_REFUSED = (
    "These are job records, not summaries. Export the summaries that APEL's client made of them: "
    "mysql --batch apelclient -e 'SELECT * FROM VSuperSummaries'"
)


class _Record:
    """Of a field that is given twice, the later value counts."""

    def __init__(self) -> None:
        self.first_line = 0
        self.fields: dict[str, str] = {}
        self.repeats: dict[str, int] = {}  # the line of each

    def add(self, number: int, line: str) -> None:
        label, colon, value = line.partition(":")
        if not (colon and (name := field_named(label))):
            raise BadLine(number, "This is not `Field: value` with a field of a summary.")
        if name in self.fields:
            self.repeats.setdefault(name, number)
            if all(map(self.repeats.get, REQUIRED)):  # two whole summaries have run together
                name, number = next(iter(self.repeats.items()))
                raise BadLine(number, f"{name} is given twice. Is a %% line missing?")
        self.first_line = self.first_line or number
        self.fields[name] = value.strip()


def message_summaries(lines: Iterable[str]) -> Iterator[Reported]:
    record, is_sync = _Record(), False
    for number, piece in _pieces(lines):
        is_header = piece.lower().startswith(("apel-", "<"))
        if record.fields and (is_header or piece == "%%"):
            yield summary_at(record.first_line, record.fields)
            record = _Record()
        if is_header:
            is_sync = _is_sync(number, piece)
        elif piece != "%%" and not is_sync:
            record.add(number, piece)
    if record.fields:
        yield summary_at(record.first_line, record.fields)


def _pieces(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Give each header, field and %%, with the number of its line."""
    for number, line in enumerate(lines, start=1):
        before, end, after = line.partition("%%")  # which need not have a line of its own
        for piece in (before, end, after.replace("%%", "")) if end else (line,):
            if text := piece.strip():
                yield number, text


def _is_sync(number: int, header: str) -> bool:
    if header.lower().startswith(JOB_HEADERS):
        raise BadLine(number, JOBS_REFUSED)
    if not (SUMMARY_HEADER.fullmatch(header) or header.lower().startswith(SYNC_HEADER)):
        raise BadLine(number, f"{header[:80]!r} does not begin a summary of batch jobs.")
    return not SUMMARY_HEADER.fullmatch(header)
