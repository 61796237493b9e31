"""From a chunk of a log to its jobs, CE records and rejected records."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from accounting.domain.columns import Columns, joined
from accounting.domain.entries import LoggedSubmission, Malformed, Rejection, Step
from accounting.sources.readers import Reader, ce
from accounting.sources.readers.base import Line, decoded, tidied
from accounting.sources.readers.floods import thinned
from accounting.sources.readers.gathering import Gatherer
from accounting.sources.readers.plausibility import job_faults, submission_faults

MAX_RECORD_LENGTH = 1 << 20
MAX_REJECTIONS_KEPT = 10_000  # for one file; all are counted
MAX_SECTIONS = 100  # of one chunk, each under a header of its own
# Small enough to stay in the processor's cache, and large enough to be worth an array.
BLOCK_BYTES = 512 << 10
SHORTEST_USUAL_LINE = 16  # on average; a block of shorter ones would take much memory to match
LINE_FEED = re.compile(b"\n")

CUT_BY_END = "The file ends within this record."
TOO_MANY_SECTIONS = f"The columns change more than {MAX_SECTIONS} times in this part of the file."
# The text that is kept does not show these faults, so by itself it would pass with wrong figures.
NOT_TO_BE_RETRIED = (CUT_BY_END, TOO_MANY_SECTIONS)


class Chunk(NamedTuple):
    """Consecutive records of one log."""

    data: bytes | memoryview
    starts_mid_line: bool = False  # what precedes the first line feed was dealt with before
    is_cut: bool = False  # it is one last record, which is unfinished and not expected to grow
    context: bytes = b""  # the reader's, as the log before the chunk leaves it
    line_begun: bytes = b""  # if it starts within a line, what it lacks of that line


@dataclass(frozen=True, eq=False)
class Parsed:
    """The jobs, CE records and rejected records that a piece of a source holds."""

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
    return tidied(decoded(line))


def is_whole(reader: Reader, data: bytes) -> bool:
    """Whether a record that may still be being written has every field that we read."""
    record = as_text(data)
    return ce.is_whole(record) if record.startswith(ce.LINE_STARTS) else reader.is_whole(record)


def last_record_start(reader: Reader, data: bytes) -> int:
    """Where the record begins that what follows `data` could still belong to."""
    return _after_last_ce_line(data) or reader.last_record_start(data)


def chunk_end(reader: Reader, data: bytes) -> int:
    """Where to cut `data`, which more follows, so that no job lies on both sides."""
    return _after_last_ce_line(data) or reader.chunk_end(data)


def _after_last_ce_line(data: bytes) -> int:
    """Give the end of the last whole line if it is a CE's, or else 0.

    No job goes on past such a line, and a reader would search all of a CE log for one.
    """
    end = data.rfind(b"\n") + 1
    start = data.rfind(b"\n", 0, max(end - 1, 0)) + 1
    return end if decoded(data[start:end]).startswith(ce.LINE_STARTS) else 0


def parse_chunk(reader: Reader, now: int, chunk: Chunk) -> Parsed:
    """Read a chunk of any reader's log. `now` is the time against which records are judged."""
    data, reader = memoryview(chunk.data), replace(reader, context=chunk.context)
    start = _resumption(reader, chunk.line_begun, data) if chunk.starts_mid_line else 0
    line_feeds, data = _count_line_feeds(data[:start]), data[start:]
    if chunk.is_cut:
        text = as_text(bytes(data))
        cut = [Rejection(line_feeds, reader.with_context(text), CUT_BY_END)] if text.strip() else []
        return replace(parse_chunk(reader, now, Chunk(b"")), rejections=cut, rejected=len(cut))
    thin = thinned(data)
    parts = list(_parsed_sections(reader, now, memoryview(thin.data)))
    rejections = [rejection for part in parts for rejection in part.rejections]
    return Parsed(
        joined([part.jobs for part in parts]),
        joined([part.submissions for part in parts]),
        [
            rejection._replace(line_index=line_feeds + thin.true_index(rejection.line_index))
            for rejection in rejections[:MAX_REJECTIONS_KEPT]
        ],
        sum(part.skipped for part in parts) + thin.blank_lines,
        sum(part.rejected for part in parts) + thin.other_lines,
        line_feeds + thin.true_index(parts[-1].line_feeds),
    )


def reader_after(reader: Reader, data: bytes | memoryview) -> Reader:
    """Give the reader for what follows `data`, with the context that it needs."""
    return reader.after(thinned(data).data) if reader.needs_context else reader


def _parsed_sections(reader: Reader, now: int, data: memoryview) -> Iterator[Parsed]:
    sections, first_line = [*reader.sections(data)[: MAX_SECTIONS + 1], (len(data), reader)], 0
    for number, ((start, its_reader), (end, _)) in enumerate(pairwise(sections)):
        fault = TOO_MANY_SECTIONS if number == MAX_SECTIONS else ""
        yield (part := _Parsing(its_reader, now, fault, first_line).parsed(data[start:end]))
        first_line = part.line_feeds


def _resumption(reader: Reader, begun: bytes, data: memoryview) -> int:
    """Give the end of a line that was read before, or the start of a record that tore it."""
    end = _line_end(data, 0)
    line = (begun + data[:end]).decode("latin-1")  # in which a character is a byte
    starts = ce.inner_starts(line) if line.startswith(ce.LINE_STARTS) else reader.inner_starts(line)
    return next((start - len(begun) for start in starts if start >= len(begun)), end)


class _Parsing:
    """Reads one section of a chunk, whose first line has the index `first_line`.

    With a `fault`, every record is rejected for that reason.
    """

    def __init__(self, reader: Reader, now: int, fault: str, first_line: int) -> None:
        self._reader, self._fault = reader, fault
        self._jobs = Gatherer(
            reader.usual_line, reader.columns, partial(job_faults, now=now), reader.usual_columns
        )
        self._submissions = Gatherer(
            ce.USUAL_LINE, ce.columns, partial(submission_faults, now=now), ce.usual_columns
        )
        self._rejections: list[Rejection] = []
        self._next_line, self._skipped, self._rejected = first_line, 0, 0
        self._follows_job = False

    def parsed(self, data: memoryview) -> Parsed:
        """Read the section. The result's `line_feeds` counts those of earlier sections too."""
        for block in _blocks(self._reader, data):
            # Usual records lie between these runs of lines, so no record spans two runs.
            for _, run in groupby(enumerate(self._other_lines(block)), _gap):
                self._add_all((index, tidied(line)) for _, (index, line) in run)
        jobs, implausible_jobs = self._jobs.result()
        submissions, implausible_submissions = self._submissions.result()
        for rejection in implausible_jobs + implausible_submissions:
            self._reject(rejection)
        skipped = self._skipped + self._jobs.skipped
        rejections = sorted(self._rejections)
        return Parsed(jobs, submissions, rejections, skipped, self._rejected, self._next_line)

    def _other_lines(self, block: memoryview) -> Iterable[Line]:
        """Gather a block's usual records, and give its other lines."""
        first, last_is_open = self._next_line, block[-1:] != b"\n"
        self._next_line += _count_line_feeds(block)
        indexes = range(first, self._next_line + last_is_open)
        text = decoded(block) + "\n" * last_is_open
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        is_ordinary = (
            not self._fault
            and SHORTEST_USUAL_LINE * len(indexes) <= len(text) <= MAX_RECORD_LENGTH
            and "\0" not in text
        )
        gatherer = self._submissions if text.startswith(ce.LINE_STARTS) else self._jobs
        others = gatherer.add_usual_lines(text, indexes) if is_ordinary else None
        return zip(indexes, text.split("\n"), strict=False) if others is None else others

    def _add_all(self, lines: Iterable[Line]) -> None:
        self._follows_job = False
        for is_ce, run in groupby(lines, lambda line: line[1].startswith(ce.LINE_STARTS)):
            for record in ce.records(run) if is_ce else self._reader.records(run):
                if isinstance(record, Rejection):
                    self._reject(record)
                    continue
                try:
                    self._add(*record, is_ce)
                except Malformed as fault:
                    self._reject(Rejection(*record, str(fault)))

    def _add(self, index: int, record: str, is_ce: bool) -> None:
        follows_job, self._follows_job = self._follows_job, False
        if self._fault:
            raise Malformed(self._fault)
        if len(record) > MAX_RECORD_LENGTH:
            raise Malformed("The record is longer than 1 MB.")
        if not record.strip():
            self._skipped += 1
            self._follows_job = follows_job
            return
        match ce.parse(record) if is_ce else self._reader.parse(record):
            case None:
                self._skipped += 1
            case Step() as step:
                self._skipped += 1
                self._follows_job = follows_job
                if follows_job:
                    self._jobs.amend_last(step.applied_to)
            case LoggedSubmission() as submission:
                self._submissions.add(index, record, submission)
            case job:
                self._follows_job = True
                self._jobs.add(index, record, job)

    def _reject(self, rejection: Rejection) -> None:
        self._rejected += 1
        if self._rejected <= MAX_REJECTIONS_KEPT:
            # One character past the limit, so that a retry rejects it too.
            text = self._reader.with_context(rejection.text[: MAX_RECORD_LENGTH + 1])
            self._rejections.append(rejection._replace(text=text))


def _blocks(reader: Reader, data: memoryview) -> Iterator[memoryview]:
    """Cut between jobs, so that each block can be read by itself."""
    size = BLOCK_BYTES
    while data:
        end = _line_end(data, size)
        if end < len(data):
            end = chunk_end(reader, bytes(data[:end]))
        size = BLOCK_BYTES if end else size * 2
        if end:
            yield data[:end]
            data = data[end:]


def _gap(placed: tuple[int, Line]) -> int:
    place, (index, _) = placed
    return index - place


def _count_line_feeds(data: memoryview) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _line_end(data: memoryview, position: int) -> int:
    found = LINE_FEED.search(data, position)
    return found.end() if found else len(data)
