"""Grid Engine's accounting file, in columns or, from Cluster Scheduler 9 on, as JSON lines.

With accounting_summary off, each task of a parallel job has a record too, usually before the
job's own. A task is no job, but its CPU time is added to its job's.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from accounting.domain.columns import Column, Columns, filled, objects
from accounting.domain.entries import LoggedJob, Malformed, batch_account, node_of
from accounting.sources.readers import json_lines, sge_records
from accounting.sources.readers.base import Reader
from accounting.sources.readers.fields import NUMBER, Fields
from accounting.sources.readers.sge_records import (
    AFTER_CATEGORY,
    AFTER_NAME,
    CATEGORY,
    JOB_NUMBER,
    MILLISECONDS_FROM,
    NAMES,
    Record,
)

CELL = "[^:\n]*+"
USUAL = {
    "qname": rf"[A-Za-z0-9]{CELL}",
    "job_number": "[1-9][0-9]{0,11}+",
    **dict.fromkeys(("submission_time", "start_time", "end_time"), "[1-9][0-9]{8,12}+"),
    **dict.fromkeys(("ru_wallclock", "ru_maxrss", "cpu"), NUMBER),
    **dict.fromkeys(("slots", "task_number"), "[0-9]{1,9}+"),
}
UP_TO_CATEGORY = "".join(
    f"(?P<{NAMES[place]}>{USUAL.get(NAMES[place], CELL)}):" if place in NAMES else f"{CELL}:"
    for place in range(CATEGORY)
)
# A line with more columns than these may be torn.
FROM_CATEGORY = f"{CELL}(?::{CELL}){{0,6}}?:{NUMBER}:NONE:(?P<maxvmem>{NUMBER})(?::{CELL}){{0,20}}+"
# Each finds a task's record quickly, and seldom another.
TASK_HINTS = (
    re.compile(rb"\.[A-Za-z][^:\n]{0,255}+:[0-9.]++(?::[0-9]|\r?$)", re.MULTILINE),
    re.compile(rb'"pe_taskid" ?: ?"[0-9]'),
)
JOB_NUMBERS = re.compile(rb':([0-9]++):[^:\n]*+:-?[0-9]++:[0-9]{9}|"job_number" ?: ?([0-9]++)')
MAX_WAITING_BYTES = 8 << 20  # of tasks whose job's record has not come
LOOKALIKES = {
    r"={20,}\n\w+ ": "the output of qacct -j or qstat -j",
    r"(?:Total System Usage\n)?.*WALLCLOCK +UTIME": "a summary that qacct printed",
    # Its acct lines are accounting records behind two more columns.
    r"(?:#.*\n)*+\d{10,}:(?:acct|new_job|job_log|job_done|host|queue|sharelog)\w*:": (
        "Grid Engine's reporting file"
    ),
}


class GridEngineReader(Reader):
    """Its context is the records of tasks."""

    signature = re.compile(
        r'(?:[^:]*+:){5,}?\d++:[^:]*+:-?\d++:\d++:\d++:\d++:|\s*\{.*"job_number" ?:'
    )
    advice = "Give it Grid Engine's accounting or accounting.jsonl."
    lookalikes = LOOKALIKES
    needs_context = True
    usual_line = f"{UP_TO_CATEGORY}{FROM_CATEGORY}"

    def parse(self, record: str) -> LoggedJob | None:
        found = sge_records.parse(record)
        if not found or found.is_task:
            return None
        cpu = found.cpu + sum(task.cpu for task in self._tasks_of(found.job).values())
        return found.job._replace(cpu_duration=round(cpu))

    def usual_columns(self, fields: Fields) -> Columns:
        if parallel := {job_id for job_id, _ in self._tasks}:
            fields.decline(np.array([job_id in parallel for job_id in fields["job_number"]]))
        return filled(
            LoggedJob,
            job_id=fields.texts("job_number"),
            array_index=fields.whole("task_number"),
            submit_time=_seconds(fields.whole("submission_time")),
            start_time=_seconds(fields.whole("start_time")),
            end_time=_seconds(fields.whole("end_time")),
            wall_duration=fields.numbers("ru_wallclock").round(),
            cpu_duration=fields.numbers("cpu").round(),
            processors=fields.whole("slots"),
            memory_real=fields.numbers("ru_maxrss").round(),
            memory_virtual=(fields.numbers("maxvmem") / 1024).round(),
            account=objects(map(batch_account, fields["owner"], fields["qname"])),
            node=fields.each(node_of, "hostname"),
        )

    @cached_property
    def _tasks(self) -> dict[tuple[str, int], dict[bytes, Record]]:
        """The tasks of each job and array index, under their lines."""
        tasks: dict[tuple[str, int], dict[bytes, Record]] = {}
        for line in self.context.split(b"\n"):
            if (record := _record_in(line)) and record.is_task:
                tasks.setdefault((record.job.job_id, record.job.array_index), {})[line] = record
        return tasks

    def _tasks_of(self, job: LoggedJob) -> dict[bytes, Record]:
        """Give a job's tasks. One that is run again keeps its number, so the times must fit."""
        return {
            line: task
            for line, task in self._tasks.get((job.job_id, job.array_index), {}).items()
            if job.start_time <= (task.job.start_time + task.job.end_time) / 2 <= job.end_time
        }

    def is_whole(self, record: str) -> bool:
        if sge_records.is_json(record):
            return json_lines.is_object(record)
        last = AFTER_CATEGORY.search(sge_records.columns_of(record)[-1])
        return last is not None and last[3] == ":"

    def inner_starts(self, line: str) -> Iterator[int]:
        if sge_records.is_json(line):
            yield from json_lines.inner_starts(line)
            return
        for before, found in pairwise(AFTER_NAME.finditer(line)):
            torn, *names = line[before.end() : found.start()].rsplit(":", JOB_NUMBER - 1)
            # The queue's name follows what is left of a figure.
            if len(names) == JOB_NUMBER - 1:
                cell = torn.rpartition(":")[2]
                yield before.end() + len(torn) - len(cell.lstrip("0123456789."))

    def sections(self, data: bytes | memoryview) -> list[tuple[int, Self]]:
        return [(0, replace(self, context=self.context + b"".join(_task_lines(data))))]

    def after(self, data: bytes | memoryview) -> Self:
        ((_, reader),) = self.sections(data)
        waiting = dict.fromkeys(line for tasks in reader._tasks.values() for line in tasks)
        numbers = {job_id.encode() for job_id, _ in reader._tasks}
        for line in bytes(data).split(b"\n") if waiting else ():
            found = JOB_NUMBERS.search(line)
            record = _record_in(line) if found and (found[1] or found[2]) in numbers else None
            for task in reader._tasks_of(record.job) if record and not record.is_task else ():
                waiting.pop(task, None)
        context = b"".join(line + b"\n" for line in waiting)
        return replace(self, context=context[-MAX_WAITING_BYTES:])


def _task_lines(data: bytes | memoryview) -> Iterator[bytes]:
    """Give the lines that may be tasks' records, each with its line feed."""
    text = bytes(data)
    for hint in TASK_HINTS:
        end = 0
        while found := hint.search(text, end):
            end = text.find(b"\n", found.start()) + 1 or len(text)
            yield text[text.rfind(b"\n", 0, found.start()) + 1 : end].rstrip() + b"\n"


def _record_in(line: bytes) -> Record | None:
    with suppress(Malformed):
        return sge_records.parse(line.decode(errors="replace")) if line else None
    return None


def _seconds(times: Column) -> Column:
    return np.where(times >= MILLISECONDS_FROM, times // 1000, times)
