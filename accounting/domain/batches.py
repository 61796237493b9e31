"""From a chunk of a log to its jobs, CE records and rejected records."""

from dataclasses import dataclass, field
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


class Chunk(NamedTuple):
    """Consecutive records of one log."""

    data: bytes
    starts_mid_line: bool = False  # what precedes the first line feed was dealt with before
    ends_cut: bool = False  # the last record is unfinished, and always will be


class Rejection(NamedTuple):
    line_index: int
    text: str
    reason: str


@dataclass
class Batch:
    jobs: list[LoggedJob] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    read: int = 0
    rejected: int = 0
    skipped: int = 0
    line_feeds: int = 0

    # A batch travels between processes, and plain tuples pickle five times as fast as named ones.
    def __getstate__(self) -> dict[str, Any]:
        plain = {name: [row[:] for row in vars(self)[name]] for name in ("jobs", "submissions")}
        return vars(self) | plain

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.jobs = [tuple.__new__(LoggedJob, row) for row in self.jobs]
        self.submissions = [tuple.__new__(Submission, row) for row in self.submissions]


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "backslashreplace")


def cleaned(line: str) -> str:
    """A log that is truncated under its writer starts with NULs, which PostgreSQL cannot store."""
    return line.strip("\0\r").replace("\0", "\\x00")


def is_whole(reader: Reader, data: bytes) -> bool:
    """Whether a record that may still be being written has every field that we read."""
    record = cleaned(decode(data))
    return ce.is_whole(record) if record.startswith(ce.LINE_STARTS) else reader.is_whole(record)


def parse_chunk(reader: Reader, now: int, chunk: Chunk) -> Batch:
    text = decode(chunk.data)
    lines = text.split("\n")
    batch = Batch(line_feeds=len(lines) - 1)
    if not lines[-1]:
        lines.pop()
    if "\0" in text or "\r" in text:
        lines = [cleaned(line) for line in lines]
    first = int(chunk.starts_mid_line)
    records = list(reader.records(lines[first:]))
    batch.read = len(records)
    if chunk.ends_cut and records:
        index, record = records.pop()
        _reject(batch, first + index, record, "The file ends within this record.")
    latest_time = now + MAX_CLOCK_LEAD
    for index, record in records:
        try:
            _add(batch, reader, record, latest_time)
        except Malformed as fault:
            _reject(batch, first + index, record, str(fault))
    return batch


def _add(batch: Batch, reader: Reader, record: str, latest_time: int) -> None:
    if len(record) > MAX_RECORD_LENGTH:
        raise Malformed("The record is longer than 1 MB.")
    if record.startswith(ce.LINE_STARTS):
        submission = ce.parse(record)
        _check_id_and_time(submission.job_id, submission.timestamp, latest_time)
        batch.submissions.append(submission)
        return
    entry = reader.parse(record) if record and not record.isspace() else None
    if isinstance(entry, LoggedJob):
        _check_job(entry, latest_time)
        batch.jobs.append(entry)
        return
    if entry and batch.jobs and batch.jobs[-1].job_id == entry.job_id:
        batch.jobs[-1] = _with_step(batch.jobs[-1], entry)
    batch.skipped += 1


def _with_step(job: LoggedJob, step: Step) -> LoggedJob:
    real, virtual = (
        max(job.memory_real, step.memory_real),
        max(job.memory_virtual, step.memory_virtual),
    )
    if max(real, virtual) > MAX_KILOBYTES:
        raise Malformed("The step's memory is beyond belief.")
    return job._replace(memory_real=real, memory_virtual=virtual)


def _check_job(job: LoggedJob, latest_time: int) -> None:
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


def _check_id_and_time(job_id: str, time: int, latest_time: int) -> None:
    if not 0 < len(job_id) <= MAX_ID_LENGTH:
        raise Malformed(f"The job id is empty, or longer than {MAX_ID_LENGTH} characters.")
    if not 0 <= time <= latest_time:
        when = "before 1970" if time < 0 else "more than two days from now"
        raise Malformed(f"The record is dated {when}.")


def _reject(batch: Batch, line_index: int, record: str, reason: str) -> None:
    batch.rejected += 1
    if len(batch.rejections) < MAX_REJECTIONS_KEPT:
        # One character past the limit, so that a retry rejects it too.
        batch.rejections.append(Rejection(line_index, record[: MAX_RECORD_LENGTH + 1], reason))
