"""Slurm, as `sacct -P` prints it: a line for each job, followed by one for each of its steps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, repeat
from typing import Self

import numpy as np

from accounting.domain.columns import Column, Columns, filled, objects
from accounting.domain.entries import (
    MAX_ID_LENGTH,
    LoggedJob,
    Malformed,
    Rejection,
    Step,
    batch_account,
    node_of,
)
from accounting.sources.readers import sacct
from accounting.sources.readers.base import Line, Reader, duration, memory, rounded, size
from accounting.sources.readers.fields import Fields
from accounting.sources.readers.times import in_zone, instant, moment_of, start_and_end
from portal.core.errors import Refusal

NO_TIME = ("Unknown", "None")
NO_NODES = ("None assigned", "")
GPUS = re.compile(r"(?:^|,)gres/gpu(:[^=,]{1,99}+)?=([0-9]{1,9})(?![^,])")
HOST_RANGES = re.compile(r"\[([0-9]*+)[^\]]*+\]?")
START_AND_END = re.compile(r"(?>\|\d{4}-\d\d-\d\d[T ][^|]{5,20}+){2,}+")
# A state that the next record's id follows, as `cat` joins a file that lacks its last line feed.
STATE_THEN_ID = re.compile(rf"\|[A-Z_]++(?={sacct.JOB_ID}{sacct.STEP_SUFFIX}\|)")

LOOKALIKES = {
    r'\{\s*"(?:jobs|meta)" ?:': "JSON, as sacct --json prints it",
    r"(?:%.*\n)*(?:---\s+)?(?:!!\w+\s+)*(?:jobs|meta):": "YAML, as sacct --yaml prints it",
    r"(?:.*\n){0,5}?.*\bJobID.*\n-+ [- ]+(?:\n|$)": (
        "the table that sacct prints without -P, which cuts long values short"
    ),
    r"JobId=\d+ UserId=": "Slurm's job completion log, which has no CPU times",
    r"JobId=\d+ (?:JobName|ArrayJobId|HetJobId)=": "the output of scontrol show job",
    r"\[\d{4}-\d\d-\d\dT[0-9:.]+\] ": "the log of a Slurm daemon",
}


class SlurmReader(Reader):
    """Its context is the last header. With none, the columns are those of APEL's script."""

    signature = re.compile(
        rf"{sacct.JOB_ID}{sacct.STEP_SUFFIX}\|.*\|(?:\d{{4}}-\d\d-\d\d[T ]|\d{{10}}\|\d{{10}}\|)"
        f"|{sacct.HEADER.pattern}"
    )
    advice = f"Write it with: {sacct.COMMAND}"
    lookalikes = LOOKALIKES
    needs_context = True

    @cached_property
    def _layout(self) -> sacct.Layout:
        return sacct.layout_of(self.context.decode())

    def parse(self, record: str) -> LoggedJob | Step | None:
        if record.startswith("JobID|") or sacct.HEADER.match(record):
            return None
        text = self._fields(record)
        job_id, is_step, _ = text["job_id"].partition(".")
        real, virtual = (memory(text.get(name, ""), unit=1) for name in ("real", "virtual"))
        if is_step:
            return Step(job_id, real, virtual)
        start, end = (
            None if text[name] in NO_TIME else moment_of(name.title(), text[name])
            for name in ("start", "end")
        )
        if not start or not end or text["hosts"] in NO_NODES or "[" in job_id:
            return None
        wall = duration("Elapsed", text["wall"])
        start_time, end_time = start_and_end(start, end, wall, self.zone)
        submit = text.get("submit", "None")
        # sacct may print 2048 as 2K.
        processors = rounded(size("NCPUS", text["processors"]))
        nodes = rounded(size("NNodes", text["nodes"]))
        if 0 < processors < nodes:
            raise Malformed(f"The job has {nodes} nodes but only {processors} CPUs.")
        return LoggedJob(
            job_id=job_id,
            array_index=0,
            submit_time=(
                start_time if submit in NO_TIME else instant(moment_of("Submit", submit), self.zone)
            ),
            start_time=start_time,
            end_time=end_time,
            wall_duration=wall,
            cpu_duration=duration("The CPU time", text["cpu"]),
            processors=processors,
            node_count=nodes,
            memory_real=real,
            memory_virtual=virtual,
            account=batch_account(
                text["user"], text["queue"], time_zone="" if end.tzinfo else str(self.zone)
            ),
            node=_first_node(text["hosts"]),
            gpus=_gpus(text.get("tres", "")),
        )

    def _fields(self, record: str) -> dict[str, str]:
        layout = self._layout
        if layout.missing:
            raise Malformed(f"The header names no {' or '.join(layout.missing)}.")
        if "|" not in record:
            raise Malformed("The line has no columns that bars separate.")
        text = layout.fields(record)
        if not sacct.SHAPES["job_id"].fullmatch(text["job_id"]):
            raise Malformed(f"JobID is {text['job_id'][:40]!r}, which is not a job's id.")
        if self._holds_two(record):
            raise Malformed("The line holds parts of two records.")
        return text

    def _holds_two(self, record: str) -> bool:
        """Whether a record's extra cells are not a name's, but another record's."""
        is_long = len(self._layout.cells(record)) > self._layout.bars + 2
        return is_long and len(START_AND_END.findall(record)) > 1

    @property
    def usual_line(self) -> str:
        return "" if self._layout.missing else self._layout.usual_job

    def usual_columns(self, fields: Fields) -> Columns:
        times = {}
        for name in self._layout.places.keys() & {"submit", "start", "end"}:
            times[name], is_unsure = in_zone(fields[name], self.zone)
            fields.decline(is_unsure)
        processors, nodes = fields.whole("processors"), fields.whole("nodes")
        fields.decline(processors < nodes)
        real, virtual = self._largest_memory(fields)
        # With no uid, group or host factor.
        same = map(repeat, ("", "", 0.0, str(self.zone)))
        return filled(
            LoggedJob,
            job_id=fields.texts("job_id"),
            submit_time=times.get("submit", times["start"]),
            start_time=times["start"],
            end_time=times["end"],
            wall_duration=fields.durations("wall"),
            cpu_duration=fields.durations("cpu"),
            processors=processors,
            node_count=nodes,
            memory_real=real,
            memory_virtual=virtual,
            account=objects(map(batch_account, fields["user"], fields["queue"], *same)),
            node=fields.each(_first_node, "hosts"),
            gpus=fields.each(_gpus, "tres"),
        )

    def _largest_memory(self, jobs: Fields) -> tuple[Column, Column]:
        real, virtual = jobs.kilobytes("real"), jobs.kilobytes("virtual")
        pattern = self._layout.any_step
        if rows := pattern.findall("".join(jobs["steps"])):
            steps = Fields(pattern.groupindex, rows)
            jobs.skipped = np.fromiter(map(str.count, jobs["steps"], repeat("\n")), int)
            job_of_step = np.arange(len(real)).repeat(jobs.skipped)
            jobs.declined[job_of_step[steps.has("unusual")]] = True
            np.maximum.at(real, job_of_step, steps.kilobytes("real"))
            np.maximum.at(virtual, job_of_step, steps.kilobytes("virtual"))
        return real, virtual

    def check_start(self, lines: Sequence[str]) -> None:
        if headers := [sacct.layout_of(line) for line in lines if sacct.HEADER.match(line)]:
            if missing := headers[0].missing:
                raise Refusal(f"Its header names no {' or '.join(missing)}. {self.advice}")
            return
        # The last line may be incomplete, and a lone wide one may just have bars in its name.
        records = list(filter(self.signature.match, lines[:-1]))
        widths = {len(self._layout.cells(record)) - 1 for record in records}
        is_wider = len(records) > 1 and len(widths) == 1 and min(widths) > self._layout.bars
        if is_wider or (records and not any(map(self._fits, records))):
            raise Refusal(f"It has no header, and its columns are not APEL's. {self.advice}")

    def _fits(self, record: str) -> bool:
        try:
            return sacct.has_shapes(self._layout.fields(record))
        except Malformed:
            return False

    def is_whole(self, record: str) -> bool:
        return self._layout.bars not in self._layout.places.values() and self._fits(record)

    def records(self, lines: Iterable[Line]) -> Iterator[Line | Rejection]:
        first, bars = 0, 0
        parts: list[str] = []
        for index, line in lines:
            starts_record = self._layout.record_start.match(line)
            if parts and (starts_record or bars >= self._layout.bars or sacct.HEADER.match(line)):
                yield from self.untangled(first, "\n".join(parts))
                parts = []
            if parts:
                parts.append(line)
                bars += line.count("|")
            elif starts_record or (self._layout.id_follows_text and "|" in line):
                first, bars, parts = index, line.count("|"), [line]
            else:
                yield index, line
        if parts:
            yield from self.untangled(first, "\n".join(parts))

    def inner_starts(self, line: str) -> Iterable[int]:
        """Find records after a state. Elsewhere, a torn cell could pass for part of an id."""
        if self._layout.places["job_id"] or not self._holds_two(line):
            return ()
        ends = (found.end() for found in islice(STATE_THEN_ID.finditer(line), 100))
        return [end for end in ends if line.count("|", 0, end) == self._layout.bars]

    def last_record_start(self, data: bytes) -> int:
        layout, last_line = self.after(data)._layout, super().last_record_start(data)
        before = layout.up_to_last_record.match(data)
        if before and data.count(b"|", before.end(), last_line) < layout.bars:
            return before.end()
        return last_line

    def chunk_end(self, data: bytes) -> int:
        before = self.after(data)._layout.up_to_last_job.match(data)
        return before.end() if before else self.last_record_start(data)

    def sections(self, data: bytes | memoryview) -> list[tuple[int, Self]]:
        sections = [(0, self)]
        for start, header in sacct.headers_in(data):
            if header != sections[-1][1].context:
                sections.append((start, replace(self, context=header)))
        return sections

    def after(self, data: bytes | memoryview) -> Self:
        return self.sections(data)[-1][1]

    def with_context(self, record: str) -> str:
        return f"{self.context.decode()}\n{record}" if self.context else record


def _first_node(hosts: str) -> str:
    """Read a host list such as wn[01-04,07],gpu1."""
    return node_of(HOST_RANGES.sub(r"\1", hosts[:MAX_ID_LENGTH]).partition(",")[0])


def _gpus(tres: str) -> int:
    """Count the GPUs. A typed entry, such as gres/gpu:a100=2, repeats any untyped one."""
    entries = GPUS.findall(tres)
    untyped = [int(count) for kind, count in entries if not kind]
    return untyped[0] if untyped else sum(int(count) for _, count in entries)
