"""From a chunk of a log to its jobs, CE records and rejected records."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from accounting.domain.columns import Columns
from accounting.domain.entries import Malformed, Rejection, Step
from accounting.domain.gathering import Gatherer
from accounting.domain.plausibility import job_faults, submission_faults
from accounting.domain.readers import Reader, ce

MAX_RECORD_LENGTH = 1 << 20
MAX_REJECTIONS_KEPT = 10_000  # for one file; all are counted
# Small enough to stay in the processor's cache, and large enough to be worth an array.
BLOCK_BYTES = 512 << 10
SHORTEST_USUAL_LINE = 64
LINE_FEED = re.compile(b"\n")


class Chunk(NamedTuple):
    """Consecutive records of one log."""

    data: bytes | memoryview
    starts_mid_line: bool = False  # what precedes the first line feed was dealt with before
    is_cut: bool = False  # a last record that is unfinished, and always will be


@dataclass(frozen=True, eq=False)
class Batch:
    jobs: Columns  # LoggedJob's
    submissions: Columns  # CE records: job_id, timestamp and identity
    rejections: list[Rejection]
    skipped: int
    rejected: int
    line_feeds: int

    @property
    def entries(self) -> int:
        return len(self.jobs["job_id"]) + len(self.submissions["job_id"])

    @property
    def read(self) -> int:
        return self.entries + self.skipped + self.rejected


def as_text(line: bytes) -> str:
    return _tidied(_decoded(line))


def is_whole(reader: Reader, data: bytes) -> bool:
    """Whether a record that may still be being written has every field that we read."""
    record = as_text(data)
    return ce.is_whole(record) if record.startswith(ce.LINE_STARTS) else reader.is_whole(record)


def parse_chunk(reader: Reader, now: int, chunk: Chunk) -> Batch:
    return _Parsing(reader, now, chunk).batch()


class _Parsing:
    def __init__(self, reader: Reader, now: int, chunk: Chunk) -> None:
        self._reader, self._chunk = reader, chunk
        self._jobs = Gatherer(reader.usual_line, reader.columns, partial(job_faults, now=now))
        self._submissions = Gatherer(ce.USUAL_LINE, ce.columns, partial(submission_faults, now=now))
        self._rejections: list[Rejection] = []
        self._line_feeds = self._skipped = self._rejected = 0

    def batch(self) -> Batch:
        for index, record in self._reader.records(self._other_lines()):
            try:
                self._add(index, record)
            except Malformed as fault:
                self._reject(Rejection(index, record, str(fault)))
        jobs, implausible_jobs = self._jobs.result()
        submissions, implausible_submissions = self._submissions.result()
        for rejection in implausible_jobs + implausible_submissions:
            self._reject(rejection)
        rejections = sorted(self._rejections)
        return Batch(jobs, submissions, rejections, self._skipped, self._rejected, self._line_feeds)

    def _other_lines(self) -> Iterator[tuple[int, str]]:
        """Gather the usual lines in passing, and give the others, numbered."""
        data = memoryview(self._chunk.data)
        start = _line_end(data, 0) if self._chunk.starts_mid_line else 0
        self._line_feeds = _count_line_feeds(data[:start])
        while block := data[start : _line_end(data, start + BLOCK_BYTES)]:
            start += len(block)
            first, last_is_open = self._line_feeds, block[-1:] != b"\n"
            self._line_feeds += _count_line_feeds(block)
            indexes = range(first, self._line_feeds + last_is_open)
            for index, line in self._others_in(_decoded(block) + "\n" * last_is_open, indexes):
                yield index, _tidied(line)

    def _others_in(self, block: str, line_indexes: range) -> Iterable[tuple[int, str]]:
        is_ordinary = (
            not self._chunk.is_cut
            and SHORTEST_USUAL_LINE * len(line_indexes) <= len(block) <= MAX_RECORD_LENGTH
            and "\0" not in block
        )
        gatherer = self._submissions if block.startswith(ce.LINE_STARTS) else self._jobs
        others = gatherer.add_usual_lines(block, line_indexes) if is_ordinary else None
        return zip(line_indexes, block.split("\n"), strict=False) if others is None else others

    def _add(self, index: int, record: str) -> None:
        if self._chunk.is_cut:
            raise Malformed("The file ends within this record.")
        if len(record) > MAX_RECORD_LENGTH:
            raise Malformed("The record is longer than 1 MB.")
        if record.startswith(ce.LINE_STARTS):
            self._submissions.add(index, record, ce.parse(record))
        elif not (row := record.strip() and self._reader.parse(record)):
            self._skipped += 1
        elif isinstance(row, Step):
            self._skipped += 1
            self._jobs.amend_last(row.applied_to)
        else:
            self._jobs.add(index, record, row)

    def _reject(self, rejection: Rejection) -> None:
        self._rejected += 1
        if self._rejected <= MAX_REJECTIONS_KEPT:
            # One character past the limit, so that a retry rejects it too.
            self._rejections.append(
                rejection._replace(text=rejection.text[: MAX_RECORD_LENGTH + 1])
            )


def _count_line_feeds(data: memoryview) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _line_end(data: memoryview, position: int) -> int:
    found = LINE_FEED.search(data, position)
    return found.end() if found else len(data)


def _decoded(data: bytes | memoryview) -> str:
    return str(data, "utf-8", "backslashreplace")


def _tidied(line: str) -> str:
    """A log that is truncated under its writer starts with NULs, which PostgreSQL cannot store."""
    return line.strip("\0\r\n\N{BYTE ORDER MARK}").replace("\0", "\\x00")
