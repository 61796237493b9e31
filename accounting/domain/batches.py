"""From a chunk of a log to its jobs, CE records and rejected records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from itertools import islice
from operator import mul, sub
from typing import Any, NamedTuple

from accounting.domain.columns import Columns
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
LIMITS = {
    **dict.fromkeys(("array_index", "processors", "node_count"), MAX_COUNT),
    **dict.fromkeys(("wall_duration", "cpu_duration"), MAX_CORE_SECONDS),
    **dict.fromkeys(("memory_real", "memory_virtual"), MAX_KILOBYTES),
}
# Records are read in blocks, and one by one only in a block that has a malformed one.
RECORDS_AT_ONCE = 200


class Chunk(NamedTuple):
    """Consecutive records of one log."""

    data: bytes | memoryview
    starts_mid_line: bool = False  # what precedes the first line feed was dealt with before
    is_cut: bool = False  # a last record that is unfinished, and always will be


class Rejection(NamedTuple):
    line_index: int
    text: str
    reason: str


@dataclass
class Batch:
    jobs: dict[str, list[Any]] = field(default_factory=lambda: {n: [] for n in LoggedJob._fields})
    submissions: dict[str, list[Any]] = field(
        default_factory=lambda: {name: [] for name in Submission._fields}
    )
    rejections: list[Rejection] = field(default_factory=list)
    read: int = 0
    skipped: int = 0
    rejected: int = 0
    line_feeds: int = 0


def as_text(line: bytes) -> str:
    """A log that is truncated under its writer starts with NULs, which PostgreSQL cannot store."""
    text = line.decode("utf-8", "backslashreplace").strip("\0\r\n\N{BYTE ORDER MARK}")
    return text.replace("\0", "\\x00") if "\0" in text else text


def is_whole(reader: Reader, data: bytes) -> bool:
    """Whether a record that may still be being written has every field that we read."""
    record = as_text(data)
    return ce.is_whole(record) if record.startswith(ce.LINE_STARTS) else reader.is_whole(record)


def parse_chunk(reader: Reader, now: int, chunk: Chunk) -> Batch:
    lines = BytesIO(chunk.data).readlines()
    batch = Batch(line_feeds=len(lines) - (chunk.data[-1:] not in (b"", b"\n")))
    numbered = islice(enumerate(map(as_text, lines)), chunk.starts_mid_line, None)
    records = iter(reader.records(numbered))
    add = partial(_add, batch, reader, now + MAX_CLOCK_LEAD, chunk.is_cut)
    while block := list(islice(records, RECORDS_AT_ONCE)):
        batch.read += len(block)
        try:
            add([record for _, record in block])
        except Malformed:
            for index, record in block:
                try:
                    add([record])
                except Malformed as fault:
                    _reject(batch, Rejection(index, record, str(fault)))
    return batch


def _add(batch: Batch, reader: Reader, latest_time: int, is_cut: bool, records: list[str]) -> None:
    """Add all of these records to the batch or, if one is malformed, none."""
    if is_cut:
        raise Malformed("The file ends within this record.")
    if max(map(len, records)) > MAX_RECORD_LENGTH:
        raise Malformed("The record is longer than 1 MB.")
    of_ce = [record for record in records if record.startswith(ce.LINE_STARTS)]
    others = [r for r in records if not r.startswith(ce.LINE_STARTS)] if of_ce else records
    submissions = ce.parse_all(of_ce)
    jobs, steps = reader.parse_all(list(filter(str.strip, others)))
    if submissions["job_id"]:
        _check_ids_and_times(submissions["job_id"], submissions["timestamp"], latest_time)
    if jobs["job_id"]:
        _check_jobs(jobs, latest_time)
    if any(max(step.memory_real, step.memory_virtual) > MAX_KILOBYTES for _, step in steps):
        raise Malformed("The step's memory is beyond belief.")
    jobs_before = len(batch.jobs["job_id"])
    for gathered, new in ((batch.jobs, jobs), (batch.submissions, submissions)):
        for name, values in new.items():
            gathered[name] += values
    for jobs_since, step in steps:
        _take_memory(batch.jobs, jobs_before + jobs_since - 1, step)
    batch.skipped += len(others) - len(jobs["job_id"])


def _take_memory(jobs: dict[str, list[Any]], index: int, step: Step) -> None:
    if index >= 0 and jobs["job_id"][index] == step.job_id:
        for name in ("memory_real", "memory_virtual"):
            jobs[name][index] = max(jobs[name][index], getattr(step, name))


def _check_jobs(jobs: Columns, latest_time: int) -> None:
    if (lead := max(map(sub, jobs["start_time"], jobs["end_time"]))) > 0:
        raise Malformed(f"The job ends {lead} seconds before it starts.")
    _check_ids_and_times(jobs["job_id"], jobs["end_time"], latest_time)
    core_seconds = map(mul, jobs["wall_duration"], jobs["processors"])
    if (
        min(jobs["start_time"]) <= 0
        or min(jobs["submit_time"]) < 0
        or max(jobs["submit_time"]) > latest_time
        or max(core_seconds) > MAX_CORE_SECONDS
        or any(max(jobs[name]) > limit for name, limit in LIMITS.items())
    ):
        raise Malformed("A time, count or amount of memory is beyond belief.")


def _check_ids_and_times(job_ids: Sequence[str], times: Sequence[int], latest_time: int) -> None:
    if not all(job_ids) or max(map(len, job_ids)) > MAX_ID_LENGTH:
        raise Malformed(f"The job id is empty, or longer than {MAX_ID_LENGTH} characters.")
    if min(times) < 0:
        raise Malformed("The record is dated before 1970.")
    if max(times) > latest_time:
        raise Malformed("The record is dated more than two days from now.")


def _reject(batch: Batch, rejection: Rejection) -> None:
    batch.rejected += 1
    if batch.rejected <= MAX_REJECTIONS_KEPT:
        # One character past the limit, so that a retry rejects it too.
        batch.rejections.append(rejection._replace(text=rejection.text[: MAX_RECORD_LENGTH + 1]))
