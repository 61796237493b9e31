"""Slurm, as `sacct -P` prints it: a line for each job, followed by one for each of its steps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, repeat
from typing import Self

import numpy as np

from accounting.domain.columns import Column, Columns, filled, objects
from accounting.domain.entries import (
    LoggedJob,
    Malformed,
    Rejection,
    Step,
    batch_account,
)
from accounting.domain.nodes import read_host_list
from accounting.domain.zones import times_in
from accounting.sources.readers import sacct
from accounting.sources.readers.base import Line, Reader, decoded, duration, memory, rounded, size
from accounting.sources.readers.fields import Fields, groups_in
from accounting.sources.readers.sacct import NO_NODES, NO_TIME, Texts
from accounting.sources.readers.sacct_columns import JOB_ID, STEP_SUFFIX
from accounting.sources.readers.times import in_zone, moment_of
from portal.core.errors import Refusal

RECORD_ID = re.compile(JOB_ID + STEP_SUFFIX, re.ASCII)
GPUS = re.compile(r"(?:^|,)gres/gpu(:[^=,]{1,99}+)?=([0-9]{1,9})(?![^,])")
LONGEST_BROKEN_LINE = 10_000
BROKEN_TEXT = "A line stops within free text, so the next one may be no job."
LOOKALIKES = {
    r'\{\s*"(?:jobs|meta)" ?:': "JSON, as sacct --json prints it",
    r"(?:%.*\n)*(?:---\s+)?(?:!!\w+\s+)*(?:jobs|meta):": "YAML, as sacct --yaml prints it",
    r"(?:.*\n){0,5}?.*\bJobID.*\n-+ [- ]+(?:\n|$)": (
        "the table that sacct prints without -P, which cuts long values short"
    ),
    r"JobId=\d+ UserId=": "Slurm's job completion log, which has no CPU times",
    r"JobId=\d+ (?:JobName|ArrayJobId|HetJobId)=": "the output of scontrol show job",
    r"\[\d{4}-\d\d-\d\dT[0-9:.]+\] ": "the log of a Slurm daemon",
    rf"(?=.{{{sacct.MAX_HEADER_LENGTH + 1}}})[A-Za-z]\w*+(\W++)(?:[A-Za-z]\w*+\1){{20}}": (
        f"a header of over {sacct.MAX_HEADER_LENGTH:,} characters, with more columns than sacct has"
    ),
}


class SlurmReader(Reader):
    """Its context is the last header. With none, the columns are those of APEL's script."""

    signature = re.compile(
        rf"{JOB_ID}{STEP_SUFFIX}\|.*\|(?:\d{{4}}-\d\d-\d\d[T ]|\d{{10}}\|\d{{10}}\|)"
        f"|{sacct.HEADER.pattern}"
    )
    advice = f"Write it with: {sacct.COMMAND}"
    lookalikes = LOOKALIKES
    needs_context = True

    @cached_property
    def _layout(self) -> sacct.Layout:
        return sacct.layout_of(self.context.decode())

    def parse(self, record: str) -> LoggedJob | Step | None:
        if record.startswith("JobID|") or sacct.separator_of(record):
            return None
        readings = self._readings(record)
        if len(readings) == 1:
            return self._entry(readings[0])
        entries: dict[LoggedJob | Step | None, Texts] = {}
        for texts in readings:
            with suppress(Malformed):
                entries.setdefault(self._entry(texts), texts)
        if len(entries) > 1:
            raise self._two_readings(*islice(entries.values(), 2))
        return self._entry(next(iter(entries.values()), readings[0]))

    def _readings(self, record: str) -> list[Texts]:
        layout = self._layout
        if layout.fault:
            raise Malformed(f"The {layout.fault}")
        if layout.separator not in record:
            raise Malformed(f"The line has no columns that {layout.separator!r} separates.")
        *earlier, last = record.split("\n")
        if any(map(layout.holds_two, (*earlier, last))):
            raise Malformed("The line holds parts of two records.")
        if earlier and layout.fits(last) and layout.record_start.match(last):
            raise Malformed(
                "The record can be read in two ways: either it is cut short and another follows, "
                "or its free text holds a line that looks like a record."
            )
        return layout.readings(record)

    def _two_readings(self, one: Texts, other: Texts) -> Malformed:
        field = next(field for field in one if one[field] != other[field])
        title = self._layout.titles[self._layout.places[field]]
        return Malformed(
            f"The record can be read in two ways, as its text holds {self._layout.separator!r}: "
            f"{title} is {one[field][:40]!r} or {other[field][:40]!r}."
        )

    def _entry(self, text: Texts) -> LoggedJob | Step | None:
        if not RECORD_ID.fullmatch(text["job_id"]):
            raise Malformed(f"JobID is {text['job_id'][:40]!r}, which is not a job's id.")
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
        submit = text.get("submit", "None")
        submitted = start if submit in NO_TIME else moment_of("Submit", submit)
        times = times_in(self.zone, submitted, start, end, wall)
        # sacct may print 2048 as 2K.
        processors = rounded(size("NCPUS", text["processors"]))
        nodes = rounded(size("NNodes", text["nodes"]))
        if 0 < processors < nodes:
            raise Malformed(f"The job has {nodes} nodes but only {processors} CPUs.")
        node, all_nodes = read_host_list(text["hosts"])
        return LoggedJob(
            job_id=job_id,
            array_index=0,
            submit_time=times.submit_time,
            start_time=times.start_time,
            end_time=times.end_time,
            wall_duration=wall,
            cpu_duration=duration("The CPU time", text["cpu"]),
            processors=processors,
            node_count=nodes,
            memory_real=real,
            memory_virtual=virtual,
            account=batch_account(
                text["user"],
                text["queue"],
                time_zone="" if end.tzinfo else str(self.zone),
                time_notes=times.time_notes,
                lacks_submit_times=submit in NO_TIME,
            ),
            node=node,
            all_nodes=all_nodes,
            gpus=_gpus(text.get("tres", "")),
        )

    @property
    def usual_line(self) -> str:
        return "" if self._layout.fault else self._layout.usual_job

    def usual_columns(self, fields: Fields) -> Columns:
        if any(fields["broken"]):
            raise Malformed(BROKEN_TEXT)
        times, zone = self._times(fields)
        processors, nodes = fields.whole("processors"), fields.whole("nodes")
        fields.decline(processors < nodes)
        real, virtual = self._largest_memory(fields)
        node, all_nodes = fields.each_of(read_host_list, "hosts")
        # With no uid, group, host factor or benchmark.
        same = map(repeat, ("", "", 0.0, zone, "", 0.0, 0, "submit" not in times))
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
            node=node,
            all_nodes=all_nodes,
            gpus=fields.each(_gpus, "tres"),
        )

    def _times(self, jobs: Fields) -> tuple[dict[str, Column], str]:
        """Give the times, and the zone in which they were read unless they are epoch seconds."""
        names = self._layout.places.keys() & {"submit", "start", "end"}
        # Each ISO time has two colons.
        colons = sum("".join(jobs[name]).count(":") for name in names)
        if not colons:
            return {name: jobs.whole(name) for name in names}, ""
        if colons < 2 * len(names) * len(jobs.declined):
            raise Malformed("Only some of the times are epoch seconds.")
        times = {}
        for name in names:
            times[name], is_unsure = in_zone(jobs[name], self.zone)
            jobs.decline(is_unsure)
        return times, str(self.zone)

    def _largest_memory(self, jobs: Fields) -> tuple[Column, Column]:
        real, virtual = jobs.kilobytes("real"), jobs.kilobytes("virtual")
        if text := "".join(jobs["steps"]):
            steps = Fields(groups_in(self._layout.any_step, text))
            if any(map(self._layout.broken_line.match, filter(None, steps["unusual"]))):
                raise Malformed(BROKEN_TEXT)
            jobs.skipped = np.fromiter(map(str.count, jobs["steps"], repeat("\n")), int)
            job_of_step = np.arange(len(real)).repeat(jobs.skipped)
            jobs.declined[job_of_step[steps.has("unusual")]] = True
            np.maximum.at(real, job_of_step, steps.kilobytes("real"))
            np.maximum.at(virtual, job_of_step, steps.kilobytes("virtual"))
        return real, virtual

    def check_start(self, lines: Sequence[str]) -> None:
        if header := next(filter(sacct.separator_of, lines), None):
            if fault := sacct.layout_of(header).fault:
                raise Refusal(f"Its {fault} {self.advice}")
            return
        # The last line may be incomplete, and a lone wide one may just have bars in its name.
        layout, records = self._layout, list(filter(self.signature.match, lines[:-1]))
        widths = {len(layout.cells(record)) - 1 for record in records}
        is_wider = len(records) > 1 and len(widths) == 1 and min(widths) > layout.last_place
        if is_wider or (records and not any(map(layout.fits, records))):
            raise Refusal(f"It has no header, and its columns are not APEL's. {self.advice}")

    def is_whole(self, record: str) -> bool:
        layout = self._layout
        return layout.last_place not in layout.places.values() and layout.fits(record)

    def records(self, lines: Iterable[Line]) -> Iterator[Line | Rejection]:
        layout, first, separators = self._layout, 0, 0
        parts: list[str] = []
        for index, line in lines:
            if parts and not self._continues(parts, separators, line):
                yield from self.untangled(first, "\n".join(parts))
                parts = []
            count = line.count(layout.separator)
            if parts:
                parts.append(line)
                separators += count
            elif layout.record_start.match(line) or (layout.id_follows_text and count):
                first, separators, parts = index, count, [line]
            else:
                yield index, line
        if parts:
            yield from self.untangled(first, "\n".join(parts))

    def _continues(self, parts: Sequence[str], separators: int, line: str) -> bool:
        """Whether a line belongs to the record whose lines so far hold this many separators."""
        layout = self._layout
        if layout.record_start.match(line) or sacct.separator_of(line):
            return separators < layout.last_place and bool(layout.broken_line.match(parts[-1]))
        if separators < layout.last_place:
            return True
        # If the last line only looked like a record, this one has the rest of the true one.
        return (
            len(parts) > 1 and bool(layout.record_start.match(parts[-1])) and layout.fits(parts[-1])
        )

    def inner_starts(self, line: str) -> Iterable[int]:
        """Find records after a state. Elsewhere, a torn cell could pass for part of an id."""
        layout = self._layout
        if layout.places["job_id"] or not layout.holds_two(line):
            return ()
        ends = (found.end() for found in islice(layout.state_then_id.finditer(line), 100))
        return [end for end in ends if line.count(layout.separator, 0, end) == layout.last_place]

    def last_record_start(self, data: bytes) -> int:
        layout, last_line = self.after(data)._layout, super().last_record_start(data)
        if not (before := layout.up_to_last_record.match(data)):
            return last_line
        if data.count(layout.separator.encode(), before.end(), last_line) < layout.last_place:
            return _before_broken_line(layout, data, before.end())
        return last_line

    def chunk_end(self, data: bytes) -> int:
        layout, end = self.after(data)._layout, len(data)
        while before := layout.up_to_last_job.match(data, 0, end):
            if _before_broken_line(layout, data, before.end()) == before.end():
                return before.end()
            end = before.end() - 1
        return self.last_record_start(data)

    def sections(self, data: bytes | memoryview) -> list[tuple[int, Self]]:
        sections = [(0, self)]
        for start, header in sacct.headers_in(data):
            reader = sections[-1][1]
            if (
                header != reader.context
                and _before_broken_line(reader._layout, data, start) == start
            ):
                sections.append((start, replace(self, context=header)))
        return sections

    def after(self, data: bytes | memoryview) -> Self:
        return self.sections(data)[-1][1]

    def with_context(self, record: str) -> str:
        return f"{self.context.decode()}\n{record}" if self.context else record


def _before_broken_line(layout: sacct.Layout, data: bytes | memoryview, start: int) -> int:
    """Give the start of a line or, if it may continue the line before, the start of that one."""
    before = bytes(data[max(start - LONGEST_BROKEN_LINE, 0) : start])
    line = before[before.rfind(b"\n", 0, -1) + 1 :]
    return start - len(line) if layout.broken_line.match(decoded(line)) else start


def _gpus(tres: str) -> int:
    """Count the GPUs. A typed entry, such as gres/gpu:a100=2, repeats any untyped one."""
    entries = GPUS.findall(tres)
    untyped = [int(count) for kind, count in entries if not kind]
    return untyped[0] if untyped else sum(int(count) for _, count in entries)
