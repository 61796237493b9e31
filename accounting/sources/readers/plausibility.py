"""What no job or CE record can be, whichever log it comes from.

Each function gives the places of the rows that are at fault, with the reasons.
"""

from collections.abc import Iterator

import numpy as np

from accounting.domain.columns import Column, Columns
from accounting.domain.entries import MAX_ID_LENGTH, MAX_KILOBYTES
from accounting.domain.periods import DAY

Faults = Iterator[tuple[int, str]]

MAX_CLOCK_LEAD = 2 * DAY
# A node whose clock was reset logs a start in 1970, and with it decades of wall time.
EARLIEST_START = 946_684_800  # the year 2000
MAX_START_BEFORE_SUBMISSION = DAY
# Far above any real job, and low enough that no sum of them overflows a database's integers.
MAX_COUNT = 10**9
MAX_CORE_SECONDS = 10**12
LIMITS = {
    **dict.fromkeys(("array_index", "processors", "node_count", "gpus"), MAX_COUNT),
    **dict.fromkeys(("wall_duration", "cpu_duration"), MAX_CORE_SECONDS),
    **dict.fromkeys(("memory_real", "memory_virtual"), MAX_KILOBYTES),
}


def job_faults(jobs: Columns, now: int) -> Faults:
    start, end, submit = jobs["start_time"], jobs["end_time"], jobs["submit_time"]
    for place in np.flatnonzero(start > end).tolist():
        lead = int(start[place]) - int(end[place])
        yield place, f"The job ends {lead} seconds before it starts."
    yield from _id_and_time_faults(jobs["job_id"], end, now)
    is_absurd = (submit < 0) | (submit > now + MAX_CLOCK_LEAD)
    is_absurd |= jobs["wall_duration"].astype(float) * jobs["processors"] > MAX_CORE_SECONDS
    for name, limit in LIMITS.items():
        is_absurd |= jobs[name] > limit
    yield from _where(is_absurd, "A time, count or amount of memory is beyond belief.")
    yield from _where(start < EARLIEST_START, "The job starts before the year 2000.")
    yield from _where(
        start < submit - MAX_START_BEFORE_SUBMISSION,
        "The job starts more than a day before it was submitted.",
    )


def submission_faults(submissions: Columns, now: int) -> Faults:
    return _id_and_time_faults(submissions["job_id"], submissions["timestamp"], now)


def _id_and_time_faults(job_ids: Column, times: Column, now: int) -> Faults:
    lengths = np.fromiter(map(len, job_ids), int, len(job_ids))
    yield from _where(
        (lengths == 0) | (lengths > MAX_ID_LENGTH),
        f"The job id is empty, or longer than {MAX_ID_LENGTH} characters.",
    )
    if "\n" in "".join(job_ids.tolist()):
        has_line_feed = np.array(["\n" in job_id for job_id in job_ids])
        yield from _where(has_line_feed, "The job id holds a line break.")
    yield from _where(times < 0, "The record is dated before 1970.")
    yield from _where(
        times > now + MAX_CLOCK_LEAD, "The record is dated more than two days from now."
    )


def _where(is_at_fault: Column, reason: str) -> Faults:
    return ((place, reason) for place in np.flatnonzero(is_at_fault).tolist())
