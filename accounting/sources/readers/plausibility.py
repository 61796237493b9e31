"""What no job or CE record can be, whichever log it comes from.

Each function gives the places of the rows that are at fault, with the reasons.
"""

from collections.abc import Iterator

import numpy as np

from accounting.domain import limits
from accounting.domain.columns import Column, Columns
from accounting.domain.entries import MAX_ID_LENGTH, MAX_KILOBYTES
from accounting.domain.periods import DAY

Faults = Iterator[tuple[int, str]]

MAX_CLOCK_LEAD = 2 * DAY
# A node whose clock was reset logs a start in 1970, and with it decades of wall time.
EARLIEST_START = 946_684_800  # the year 2000
MAX_START_BEFORE_SUBMISSION = DAY
LIMITS = {
    "array_index": ("array index", limits.MAX_ARRAY_INDEX),
    "processors": ("number of processors", limits.MAX_PROCESSORS),
    "node_count": ("number of nodes", limits.MAX_NODES),
    "gpus": ("number of GPUs", limits.MAX_GPUS),
    "wall_duration": ("wall time in seconds", limits.MAX_WALL_SECONDS),
    "cpu_duration": ("CPU time in seconds", limits.MAX_USED_SECONDS),
    "memory_real": ("real memory in KB", MAX_KILOBYTES),
    "memory_virtual": ("virtual memory in KB", MAX_KILOBYTES),
}
# No account has a host factor or a level of a million, so a shorter job needs no closer look.
SHORT_JOB_SECONDS = limits.MAX_WEIGHTED_SECONDS / 1e6


def job_faults(jobs: Columns, now: int) -> Faults:
    start, end, submit = jobs["start_time"], jobs["end_time"], jobs["submit_time"]
    for place in np.flatnonzero(start > end).tolist():
        lead = int(start[place]) - int(end[place])
        yield place, f"The job ends {lead} seconds before it starts."
    yield from _id_and_time_faults(jobs["job_id"], end, now)
    yield from _where(
        ~((submit >= 0) & (submit <= now + MAX_CLOCK_LEAD)),
        "The submission time is beyond belief: before 1970, or more than two days from now.",
    )
    yield from _amount_faults(jobs)
    yield from _where(start < EARLIEST_START, "The job starts before the year 2000.")
    yield from _where(
        start < submit - MAX_START_BEFORE_SUBMISSION,
        "The job starts more than a day before it was submitted.",
    )


def submission_faults(submissions: Columns, now: int) -> Faults:
    return _id_and_time_faults(submissions["job_id"], submissions["timestamp"], now)


def _amount_faults(jobs: Columns) -> Faults:
    capped = {}  # so that no product overflows
    for name, (title, limit) in LIMITS.items():
        yield from _out_of_range(title, jobs[name], limit)
        capped[name] = np.minimum(jobs[name], float(limit))
    wall = capped["wall_duration"]
    for name, title in (("processors", "processors"), ("gpus", "GPUs")):
        used = wall * capped[name]
        yield from _out_of_range(f"wall time times {title}", used, limits.MAX_USED_SECONDS)
    weighted = np.maximum(wall, capped["cpu_duration"])
    for place in np.flatnonzero(weighted > SHORT_JOB_SECONDS).tolist():
        account = jobs["account"][place]
        weighted[place] *= max(account.host_factor, account.benchmark_level)
    title = "wall or CPU time times the host factor or recorded level"
    yield from _out_of_range(title, weighted, limits.MAX_WEIGHTED_SECONDS)


def _out_of_range(title: str, amounts: Column, limit: int) -> Faults:
    # Put this way round, the test fails for NaN too.
    for place in np.flatnonzero(~((amounts >= 0) & (amounts <= limit))).tolist():
        amount = f"{amounts[place]:,.15g}"
        yield place, f"The {title} is {amount}, which is beyond belief. The limit is {limit:,}."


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
