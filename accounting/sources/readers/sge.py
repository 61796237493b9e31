"""Grid Engine's accounting file, in columns or, from Cluster Scheduler 9 on, as JSON lines.

A task of a parallel job is no job, but its CPU time is added to its job's. One that is logged in a
later chunk gives the job again with the larger sum, which then replaces the stored one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from accounting.domain.columns import Column, Columns, filled, objects
from accounting.domain.entries import LoggedJob, batch_account, node_of
from accounting.sources.readers import sge_records
from accounting.sources.readers.base import Reader, decoded
from accounting.sources.readers.fields import NUMBER, Fields
from accounting.sources.readers.sge_records import (
    CATEGORY,
    GRANTED_PE,
    IO,
    MEM,
    MILLISECONDS_FROM,
    NAMES,
    PRIORITY,
    PROJECT,
)
from accounting.sources.readers.sge_tasks import Ledger, Run, Sums

CELL = "[^:\n]*+"
USUAL = {
    "qname": rf"[A-Za-z0-9]{CELL}",
    "job_number": "[1-9][0-9]{0,11}+",
    **dict.fromkeys(("submission_time", "start_time", "end_time"), "[1-9][0-9]{8,12}+"),
    **dict.fromkeys(("ru_wallclock", "ru_maxrss", "cpu"), NUMBER),
    **dict.fromkeys(("slots", "task_number"), "[0-9]{1,9}+"),
}
# These are not read, but their shapes show that no colon has moved the others.
USUAL_UNREAD = {
    **dict.fromkeys((*range(PRIORITY, PROJECT), MEM, IO), "[0-9][0-9.]*+"),
    PRIORITY: "-?+[0-9]++",
    GRANTED_PE: f"[A-Za-z]{CELL}",
}
UP_TO_CATEGORY = "".join(
    f"(?P<{NAMES[place]}>{USUAL.get(NAMES[place], CELL)}):"
    if place in NAMES
    else f"{USUAL_UNREAD.get(place, CELL)}:"
    for place in range(CATEGORY)
)
# A line with more columns than these may be torn, or have two readings.
FROM_CATEGORY = f"{CELL}(?::{CELL}){{0,5}}?:{NUMBER}:NONE:(?P<maxvmem>{NUMBER})(?::{CELL}){{0,20}}+"
LOOKALIKES = {
    r"={20,}\n\w+ ": "the output of qacct -j or qstat -j",
    r"(?:Total System Usage\n)?.*WALLCLOCK +UTIME": "a summary that qacct printed",
    # Its acct lines are accounting records behind two more columns.
    r"(?>#.*\n)*+\d{10,}:(?:acct|new_job|job_log|job_done|host|queue|sharelog)\w*:": (
        "Grid Engine's reporting file"
    ),
}


@dataclass(frozen=True)
class GridEngineReader(Reader):
    """Its context is a saved Ledger."""

    sums: Sums = field(default_factory=Sums, compare=False)  # of the chunk that it reads

    signature = re.compile(
        r"(?:[^:]*+:){5,}?\d++:[^:]*+:-?\d++:\d++:\d++:\d++:|(?:[^:]*+:){8,}?-?\d++(?::\d{9,}+){3}:"
        r'|\s*\{.*"job_number" ?:'
    )
    advice = "Give it Grid Engine's accounting or accounting.jsonl."
    lookalikes = LOOKALIKES
    needs_context = True
    usual_line = f"{UP_TO_CATEGORY}{FROM_CATEGORY}"

    def parse(self, record: str) -> LoggedJob | None:
        found = sge_records.parse(record)
        if found and found.task_name:
            found = self.sums.late.get(found)
        if not found:
            return None
        cpu = found.cpu + self.sums.task_cpu.get(Run.of(found.job), 0)
        return found.job._replace(cpu_duration=round(cpu))

    def usual_columns(self, fields: Fields) -> Columns:
        if with_tasks := {run.job_id for run in self.sums.task_cpu}:
            fields.decline(np.array([job_id in with_tasks for job_id in fields["job_number"]]))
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

    def is_whole(self, record: str) -> bool:
        return sge_records.is_whole(record)

    def inner_starts(self, line: str) -> Iterator[int]:
        return sge_records.inner_starts(line)

    def sections(self, data: bytes | memoryview) -> list[tuple[int, Self]]:
        ledger, text = Ledger(self.context), decoded(data)
        return [(0, replace(self, sums=ledger.take(text) if ledger.has_work_in(text) else Sums()))]

    def after(self, data: bytes | memoryview) -> Self:
        ledger, text = Ledger(self.context), decoded(data)
        if ledger.has_work_in(text):
            ledger.take(text)
        else:
            ledger.pass_over(text)
        return replace(self, context=ledger.saved())


def _seconds(times: Column) -> Column:
    return np.where(times >= MILLISECONDS_FROM, times // 1000, times)
