"""From a chunk of a log to its jobs, CE records and rejected records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import compress
from typing import Any, NamedTuple

from accounting.domain.entries import MAX_ID_LENGTH, LoggedJob, Malformed, Step, Submission
from accounting.domain.periods import DAY
from accounting.domain.readers import Reader, ce

MAX_RECORD_LENGTH = 1 << 20
MAX_REJECTIONS_KEPT = 10_000  # for one file; all are counted
MAX_CLOCK_LEAD = 2 * DAY
# Far above any real job, and low enough that no sum of them overflows a database's integers.
MAX_COUNT = 10**9
MAX_CORE_SECONDS = 10**12
MAX_KILOBYTES = 10**15

# Rows as a sequence of values for each field. They pickle, and go into SQL, with no loop in Python.
Columns = dict[str, Sequence[Any]]


class Chunk(NamedTuple):
    """Consecutive records of one log."""

    data: bytes | memoryview
    starts_mid_line: bool = False  # what precedes the first line feed was dealt with before
    is_cut: bool = False  # a last record that is unfinished, and always will be


class Rejection(NamedTuple):
    line_index: int
    text: str
    reason: str


@dataclass(frozen=True)
class Batch:
    jobs: Columns  # of LoggedJob
    submissions: Columns  # of Submission
    rejections: list[Rejection]
    read: int
    skipped: int
    rejected: int
    line_feeds: int


def columns_of(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> Columns:
    return dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))


def only(columns: Columns, wanted: Sequence[bool]) -> Columns:
    return {name: list(compress(values, wanted)) for name, values in columns.items()}


def as_text(line: bytes) -> str:
    """A log that is truncated under its writer starts with NULs, which PostgreSQL cannot store."""
    text = line.decode("utf-8", "backslashreplace").strip("\0\r\n\N{BYTE ORDER MARK}")
    return text.replace("\0", "\\x00") if "\0" in text else text


def is_whole(reader: Reader, data: bytes) -> bool:
    """Whether a record that may still be being written has every field that we read."""
    record = as_text(data)
    return ce.is_whole(record) if record.startswith(ce.LINE_STARTS) else reader.is_whole(record)


def parse_chunk(reader: Reader, now: int, chunk: Chunk) -> Batch:
    jobs: list[LoggedJob] = []
    submissions: list[Submission] = []
    rejections: list[Rejection] = []
    read = skipped = rejected = line_feeds = 0
    latest_time, is_cut = now + MAX_CLOCK_LEAD, chunk.is_cut

    def lines() -> Iterator[tuple[int, str]]:
        nonlocal line_feeds
        index = -1
        for index, line in enumerate(BytesIO(chunk.data)):
            if index or not chunk.starts_mid_line:
                yield index, as_text(line)
        line_feeds = index + 1 if chunk.data[-1:] == b"\n" else max(index, 0)

    for index, record in reader.records(lines()):
        read += 1
        try:
            if is_cut or len(record) > MAX_RECORD_LENGTH:
                raise Malformed(
                    "The file ends within this record."
                    if is_cut
                    else "The record is longer than 1 MB."
                )
            if record.startswith(ce.LINE_STARTS):
                submissions.append(_checked_submission(ce.parse(record), latest_time))
            elif type(entry := reader.parse(record) if record.strip() else None) is LoggedJob:
                jobs.append(_checked_job(entry, latest_time))
            else:
                _take_memory(jobs, entry)
                skipped += 1
        except Malformed as fault:
            rejected += 1
            if rejected <= MAX_REJECTIONS_KEPT:
                # One character past the limit, so that a retry rejects it too.
                rejections.append(Rejection(index, record[: MAX_RECORD_LENGTH + 1], str(fault)))
    return Batch(
        columns_of(LoggedJob._fields, jobs),
        columns_of(Submission._fields, submissions),
        rejections,
        read,
        skipped,
        rejected,
        line_feeds,
    )


def _take_memory(jobs: list[LoggedJob], entry: object) -> None:
    """If the entry is a step of the last job, let that job's memory be the larger of the two."""
    if isinstance(entry, Step) and jobs and (job := jobs[-1]).job_id == entry.job_id:
        real = max(job.memory_real, entry.memory_real)
        virtual = max(job.memory_virtual, entry.memory_virtual)
        if max(real, virtual) > MAX_KILOBYTES:
            raise Malformed("The step's memory is beyond belief.")
        jobs[-1] = job._replace(memory_real=real, memory_virtual=virtual)


def _checked_job(job: LoggedJob, latest_time: int) -> LoggedJob:
    job_id, index, submit, start, end, wall, cpu, processors, nodes, real, virtual, _ = job
    if end < start:
        raise Malformed(f"The job ends {start - end} seconds before it starts.")
    _check_id_and_time(job_id, end, latest_time)
    if not (
        start > 0
        and 0 <= submit <= latest_time
        and index <= MAX_COUNT
        and processors <= MAX_COUNT
        and nodes <= MAX_COUNT
        and wall * (processors or 1) <= MAX_CORE_SECONDS
        and cpu <= MAX_CORE_SECONDS
        and real <= MAX_KILOBYTES
        and virtual <= MAX_KILOBYTES
    ):
        raise Malformed("A time, count or amount of memory is beyond belief.")
    return job


def _checked_submission(submission: Submission, latest_time: int) -> Submission:
    _check_id_and_time(submission.job_id, submission.timestamp, latest_time)
    return submission


def _check_id_and_time(job_id: str, time: int, latest_time: int) -> None:
    if not 0 < len(job_id) <= MAX_ID_LENGTH:
        raise Malformed(f"The job id is empty, or longer than {MAX_ID_LENGTH} characters.")
    if not 0 <= time <= latest_time:
        when = "before 1970" if time < 0 else "more than two days from now"
        raise Malformed(f"The record is dated {when}.")
