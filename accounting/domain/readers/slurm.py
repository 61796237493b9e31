"""Slurm, as printed by

sacct -P -n --format=JobID,JobName,User,Group,Start,End,Elapsed,TotalCPU,Partition,NCPUS,NNodes,\
NodeList,MaxRSS,MaxVMSize,State

sacct escapes neither a bar nor a line break in a job's name. So columns are counted from the right,
and a line that lacks columns is continued by the next.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import product

from accounting.domain.entries import MAX_KILOBYTES, LoggedJob, Malformed, Step, batch_account
from accounting.domain.readers.base import (
    Reader,
    duration,
    kilobytes,
    rounded,
    size,
    unreadable,
)

BARS = 14
JOB_ID = r"[0-9]+(?:[_+][0-9]+|_\[[^|\n]*)?"
STEP_SUFFIX = r"(?:\.[\w+.]+)?"
RECORD_START = re.compile(rf"{JOB_ID}{STEP_SUFFIX}\|", re.ASCII)
UP_TO_LAST_RECORD = re.compile(rf"(?s:.*)^(?={JOB_ID}{STEP_SUFFIX}\|)".encode(), re.MULTILINE)
UP_TO_LAST_JOB = re.compile(rf"(?s:.*)^(?={JOB_ID}\|)".encode(), re.MULTILINE)
TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
NO_TIME = ("Unknown", "None")
NO_NODES = ("None assigned", "")


class SlurmReader(Reader):
    title = "Slurm"
    signature = re.compile(rf"{RECORD_START.pattern}.*\|\d{{4}}-\d\d-\d\dT")

    def parse(self, record: str) -> LoggedJob | Step | None:
        if record.startswith("JobID|"):  # the header that sacct prints without -n
            return None
        if not RECORD_START.match(record):
            raise Malformed("The line does not begin with a job id and a bar.")
        record = record.removesuffix("|")  # which sacct -p adds
        if (bars := record.count("|")) < BARS:
            raise Malformed(f"The record has {bars + 1} columns, not {BARS + 1}.")
        (
            id_and_name, user, _, start, end, elapsed, cpu, partition, cpus, nodes, node_list,
            rss, vm_size, _,
        ) = record.rsplit("|", BARS - 1)  # fmt: skip
        job_id, is_step, _ = id_and_name.partition("|")[0].partition(".")
        starts, ends = self._readings("Start", start), self._readings("End", end)
        memory = kilobytes("MaxRSS", rss), kilobytes("MaxVMSize", vm_size)
        if is_step:
            if max(memory) > MAX_KILOBYTES:
                raise Malformed("The step's memory is beyond belief.")
            return Step(job_id, *memory)
        if not starts or not ends or node_list in NO_NODES or "[" in job_id:
            return None
        wall = duration("Elapsed", elapsed)
        start_time, end_time = min(
            product(starts, ends), key=lambda times: abs(times[1] - times[0] - wall)
        )
        return LoggedJob(
            job_id,
            0,
            start_time,
            start_time,
            end_time,
            wall,
            duration("The CPU time", cpu),
            rounded(size("NCPUS", cpus)),  # sacct may print 2048 as 2K
            rounded(size("NNodes", nodes)),
            *memory,
            batch_account(user, partition),
        )

    def _readings(self, name: str, text: str) -> list[int]:
        """The instants that a time may mean: two, in the hour that a clock change repeats."""
        if text in NO_TIME:
            return []
        try:
            if not TIME.match(text):
                raise ValueError(text)
            moment = datetime.fromisoformat(text)
            zone = moment.tzinfo or self.zone
            return [int(moment.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1)]
        except (ValueError, OverflowError):
            raise unreadable(name, text, "a time such as 2026-09-14T11:00:00") from None

    def is_whole(self, record: str) -> bool:
        # We do not read the last column, and a record cut before it has no time where End belongs.
        columns = record.removesuffix("|").split("|")
        return len(columns) > BARS and all(
            TIME.match(time) or time in NO_TIME for time in columns[-11:-9]
        )

    def records(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        first, bars = 0, 0
        parts: list[str] = []
        for index, line in lines:
            starts_record = RECORD_START.match(line)
            if parts and (starts_record or bars >= BARS):
                yield first, "\n".join(parts)
                parts = []
            if parts:
                parts.append(line)
                bars += line.count("|")
            elif starts_record:
                first, bars, parts = index, line.count("|"), [line]
            else:
                yield index, line
        if parts:
            yield first, "\n".join(parts)

    def last_record_start(self, data: bytes) -> int:
        last_line = super().last_record_start(data)
        before = UP_TO_LAST_RECORD.match(data)
        if before and data.count(b"|", before.end(), last_line) < BARS:
            return before.end()
        return last_line

    def chunk_end(self, data: bytes) -> int:
        before = UP_TO_LAST_JOB.match(data)
        return before.end() if before else self.last_record_start(data)
