"""Grid Engine's accounting file, whose columns accounting(5) lists."""

import re

from accounting.domain.entries import LoggedJob, Malformed, batch_account
from accounting.domain.readers.base import Reader, number, rounded, whole_number

QUEUE, OWNER, JOB_NUMBER, SUBMISSION_TIME, START_TIME, END_TIME = 0, 3, 5, 8, 9, 10
WALLCLOCK, MAXRSS, SLOTS, TASK_NUMBER, CPU, CATEGORY = 13, 16, 34, 35, 36, 39
# iow, pe_taskid and maxvmem. They follow the category, which is free text and may hold colons.
AFTER_CATEGORY = re.compile(r":[0-9.]++:(NONE|[0-9]++\.[^:]++):([0-9.]++)(:|$)")
# As seconds this is in the year 5138, and as milliseconds in 1973.
MILLISECONDS_FROM = 10**11


class GridEngineReader(Reader):
    title = "Grid Engine"
    signature = re.compile(r"(?:[^:]*:){5}\d+:[^:]*:-?\d+:\d+:\d+:\d+:")

    def parse(self, record: str) -> LoggedJob | None:
        if record.startswith("#"):
            return None
        columns = record.split(":", CATEGORY)
        if len(columns) <= CATEGORY or not (last := AFTER_CATEGORY.search(columns[CATEGORY])):
            raise Malformed(
                f"The record has {record.count(':') + 1} columns, and no maxvmem in the 43rd."
            )
        pe_task_id, maxvmem, _ = last.groups()
        start = _seconds("start_time", columns[START_TIME])
        # The tasks of a parallel job may be logged too, each with all the job's slots.
        if not start or pe_task_id != "NONE":
            return None
        return LoggedJob(
            str(whole_number("job_number", columns[JOB_NUMBER])),
            whole_number("task_number", columns[TASK_NUMBER]),
            _seconds("submission_time", columns[SUBMISSION_TIME]),
            start,
            _seconds("end_time", columns[END_TIME]),
            rounded(number("ru_wallclock", columns[WALLCLOCK])),
            rounded(number("cpu", columns[CPU])),
            whole_number("slots", columns[SLOTS]),
            0,
            rounded(number("ru_maxrss", columns[MAXRSS])),
            rounded(number("maxvmem", maxvmem) / 1024),
            batch_account(columns[OWNER], columns[QUEUE]),
        )

    def is_whole(self, record: str) -> bool:
        last = AFTER_CATEGORY.search(record.split(":", CATEGORY)[-1])
        return last is not None and last[3] == ":"


def _seconds(name: str, text: str) -> int:
    time = whole_number(name, text)
    return time // 1000 if time >= MILLISECONDS_FROM else time
