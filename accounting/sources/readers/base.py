"""What every reader of a batch log provides, and the kinds of value that their logs share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from itertools import pairwise
from typing import ClassVar, Self

from accounting.domain.columns import Columns, columns_of
from accounting.domain.entries import MAX_KILOBYTES, LoggedJob, Malformed, Rejection, Step
from accounting.sources.readers.fields import Fields

Line = tuple[int, str]  # its index in the chunk, and its text

CUT_BY_NEXT = "The record is cut short, and the next one follows at once."
_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d*)?(?:[eE][-+]?\d{1,2})?", re.ASCII)
_CLOCK = re.compile(r"(?:(\d{1,9})-)?(?:(\d{1,12}):)?(\d{1,12}):(\d{1,2}(?:\.\d*)?)", re.ASCII)
_SIZE = re.compile(r"(-?\d{1,20}(?:\.\d*)?)([kmgtp]?)([bw]?)", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Reader(ABC):
    """Turns the records of one batch system's log into jobs.

    `parse` reads any record and explains a bad one. `usual_line` and `usual_columns` read the
    common ones several times faster, a block at a time, and must give what `parse` would.
    The other methods are for logs whose records are not simply independent lines.
    """

    # Matches the start of this format's lines, and of no other format's.
    signature: ClassVar[re.Pattern[str]]
    # Tells an operator, whose file has no such line, what to supply.
    advice: ClassVar[str] = ""
    # What operators give in place of the log, each under a pattern of how such a file begins.
    lookalikes: ClassVar[Mapping[str, str]] = {}
    # Whether reading from the middle of a log needs `after` to have seen what lies before.
    needs_context: ClassVar[bool] = False

    zone: tzinfo = UTC  # of times that are logged with none
    submit_host: str = ""  # of grid jobs whose records name none
    site_names: tuple[str, ...] = ()  # the site's name and its former ones
    context: bytes = b""  # earlier lines on which the records depend, such as a header

    @abstractmethod
    def parse(self, record: str) -> LoggedJob | Step | None:
        """Give a job that ran and ended, a Step of one, or else None. May raise Malformed."""

    @abstractmethod
    def is_whole(self, record: str) -> bool:
        """Whether a record that may still be being written has every field that we read."""

    def columns(self, jobs: list[LoggedJob]) -> Columns:
        """From the jobs that `parse` gave, make LoggedJob's columns."""
        return columns_of(LoggedJob, jobs)

    @property
    def usual_line(self) -> str:
        """The pattern of a common record, less its last line feed, with named groups."""
        return ""

    def usual_columns(self, fields: Fields) -> Columns:
        """Make LoggedJob's columns from the groups of `usual_line`. May raise Malformed."""
        raise NotImplementedError

    def mistaken_for(self, lines: Sequence[str]) -> str:
        """From a file's first lines, say what it is and the way out, if it only seems a log.

        A file of which anything is said is refused, even if its lines have the format's shape.
        """
        start = "\n".join(line.rstrip() for line in lines).lstrip()
        kinds = (kind for pattern, kind in self.lookalikes.items() if re.match(pattern, start))
        return next((f"This is {kind}. {self.advice}" for kind in kinds), "")

    def check_start(self, lines: Sequence[str]) -> None:  # noqa: B027
        """Raise a Refusal if a log's first lines show that its records would be misread."""

    def records(self, lines: Iterable[Line]) -> Iterable[Line | Rejection]:
        """From consecutive lines, give each record with the index of its first line."""
        for index, line in lines:
            yield from self.untangled(index, line)

    def untangled(self, index: int, text: str) -> Iterator[Line | Rejection]:
        return untangled(index, text, self.inner_starts(text), self.is_whole)

    def inner_starts(self, line: str) -> Iterable[int]:
        """Where records begin within a line, after its first character."""
        return ()

    def last_record_start(self, data: bytes) -> int:
        """Where the record begins that what follows `data` could still belong to."""
        return data.rfind(b"\n") + 1

    def chunk_end(self, data: bytes) -> int:
        """Where to cut `data`, which more follows, so that no job lies on both sides."""
        return self.last_record_start(data)

    def is_whole_file(self, name: str) -> bool:
        """Whether a file of this name is written all at once, so that its end ends a record."""
        return False

    def is_ended_by_file(self, record: bytes, sample: bytes) -> bool:
        """Whether the last record of a finished log lacks only what would part it from another."""
        return False

    def sections(self, data: bytes | memoryview) -> Sequence[tuple[int, "Reader"]]:
        """Give each place in a chunk from which another reader applies, starting with 0."""
        return [(0, self)]

    def after(self, data: bytes | memoryview) -> Self:
        """Give the reader for what follows `data`, with the context that it needs."""
        return self

    def with_context(self, record: str) -> str:
        """Give the text under which a rejected record is kept, so that it can be retried alone."""
        return record


def untangled(
    index: int, text: str, inner_starts: Iterable[int], is_whole: Callable[[str], bool]
) -> Iterator[Line | Rejection]:
    """Part the records of a text. A full disk can cut one short, and the next follows at once."""
    *torn, last = (text[start:end] for start, end in pairwise([0, *inner_starts, len(text)]))
    for record, following in pairwise([*torn, last]):
        # Kept with the next record, so that a retry finds it torn too.
        cut = Rejection(index, record + following, CUT_BY_NEXT)
        yield (index, record) if is_whole(record) else cut
        index += record.count("\n")
    yield index, last


def decoded(data: bytes | memoryview) -> str:
    return str(data, "utf-8", "backslashreplace")


def tidied(line: str) -> str:
    """Trim a line, and escape the NULs that truncation leaves and PostgreSQL cannot store."""
    return line.strip("\0\r\n\N{BYTE ORDER MARK}").replace("\0", "\\x00")


def unreadable(name: str, text: str, expected: str) -> Malformed:
    return Malformed(f"{name} is {text[:40]!r}, which is not {expected}.")


def whole_number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 20):
        raise unreadable(name, text, "a whole number")
    return int(text)


def number(name: str, text: str) -> float:
    if not _NUMBER.fullmatch(text):
        raise unreadable(name, text, "a number")
    return float(text)


def rounded(*parts: float) -> int:
    """Add up a usage figure. A negative part is one that the batch system did not measure."""
    return round(sum(part for part in parts if part > 0))


def duration(name: str, text: str) -> int:
    """Read seconds, mm:ss.fff, hh:mm:ss or d-hh:mm:ss."""
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = map(float, clock.groups("0"))
        return round(((days * 24 + hours) * 60 + minutes) * 60 + seconds)
    if not _NUMBER.fullmatch(text):
        raise unreadable(name, text, "a duration")
    return rounded(float(text))


def size(name: str, text: str) -> float:
    """Read a figure such as 2.25G or 1843200kb. PBS may count in words of 8 bytes."""
    if not (found := _SIZE.fullmatch(text or "0")):
        raise unreadable(name, text, "a size")
    figure, prefix, unit = found.groups()
    power = " kmgtp".index(prefix.lower() or " ")
    return float(figure) * (1 << 10 * power) * (8 if unit.lower() == "w" else 1)


def kilobytes(name: str, text: str) -> int:
    return rounded(size(name, text) / 1024)


def memory(text: str, unit: int = 1024) -> int:
    """Read a figure that counts in `unit` bytes, and give KB.

    One that cannot be read, or has wrapped around, is 0: no job is lost for its memory.
    """
    if _NUMBER.fullmatch(text):
        figure = rounded(float(text) * unit / 1024)
    else:
        figure = kilobytes("Memory", text) if unit == 1 and _SIZE.fullmatch(text) else 0
    return figure if figure <= MAX_KILOBYTES else 0
