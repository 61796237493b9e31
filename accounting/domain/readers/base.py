"""What every reader of a batch log provides, and the kinds of value that their logs share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any, ClassVar

from accounting.domain.columns import Columns, columns_of
from accounting.domain.entries import LoggedJob, Malformed

_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d*)?(?:[eE][-+]?\d{1,2})?", re.ASCII)
_CLOCK = re.compile(r"(?:(\d{1,9})-)?(?:(\d{1,12}):)?(\d{1,12}):(\d{1,2}(?:\.\d*)?)", re.ASCII)
_SIZE = re.compile(r"(-?\d{1,20}(?:\.\d*)?)([kmgtp]?)([bw]?)", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Reader(ABC):
    """Turns the records of one batch system's log into jobs."""

    title: ClassVar[str]
    # Matches the start of this format's lines, and of no other format's.
    signature: ClassVar[re.Pattern[str]]
    # A shortcut: the pattern of a whole line whose groups are just what `parse` would give.
    usual_line: ClassVar[str] = ""

    zone: tzinfo = UTC

    @abstractmethod
    def parse(self, record: str) -> tuple[Any, ...] | None:
        """Give a job that ran and ended, a Step of one, or else None. May raise Malformed."""

    @abstractmethod
    def is_whole(self, record: str) -> bool:
        """Whether a record that may still be being written has every field that we read."""

    def columns(self, jobs: list[Any]) -> Columns:
        """From the jobs that `parse` gave, make LoggedJob's columns."""
        return columns_of(LoggedJob, jobs)

    def records(self, lines: Iterable[tuple[int, str]]) -> Iterable[tuple[int, str]]:
        """From numbered lines, give each record with the number of its first line."""
        return lines

    def last_record_start(self, data: bytes) -> int:
        """Where the record begins that what follows `data` could still belong to."""
        return data.rfind(b"\n") + 1

    def chunk_end(self, data: bytes) -> int:
        """Where to cut `data`, which more follows, so that no job lies on both sides."""
        return self.last_record_start(data)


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
