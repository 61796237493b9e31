"""Bringing the tasks of Grid Engine's parallel jobs together with their jobs.

With accounting_summary off, each task has a record too, before or after its job's own. The ledger
takes a log's lines in order and is saved between chunks and runs, so it gives the same sums
wherever the log is cut.
"""

import json
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, pairwise
from math import fsum
from typing import Any, NamedTuple

from accounting.domain.entries import LoggedJob, Malformed
from accounting.sources.readers import sge_records
from accounting.sources.readers.base import tidied
from accounting.sources.readers.sge_records import Record

# Each finds a task's record quickly, and seldom another.
TASK_HINTS = (
    re.compile(r"\.[0-9]*+[-A-Za-z][^:\n]{0,255}+:[-+0-9.eEKMGT]*+(?::[0-9]|:?\r?$)", re.MULTILINE),
    re.compile(r'"pe_taskid" ?: ?"[0-9]'),
)
# A late task finds its job among this many parallel jobs, or this many that had tasks.
MAX_JOBS_KEPT = 1000
MAX_LINE_KEPT = 20_000
MAX_TASKS_KEPT = 100_000  # of those jobs, by which a repeated record is known
MAX_TASKS_WAITING = 500_000

Element = tuple[str, int]  # a job's id and array index


class Task(NamedTuple):
    name: str
    start_time: int
    end_time: int
    cpu: float

    @classmethod
    def of(cls, record: Record) -> "Task":
        return cls(record.task_name, record.job.start_time, record.job.end_time, record.cpu)


class Run(NamedTuple):
    """A job that is run again keeps its number, so its times tell the runs apart."""

    job_id: str
    array_index: int
    start_time: int
    end_time: int

    @classmethod
    def of(cls, job: LoggedJob) -> "Run":
        return cls(job.job_id, job.array_index, job.start_time, job.end_time)

    def includes(self, task: Task) -> bool:
        # A task may outlive its job, and its node's clock may be behind.
        middle = (task.start_time + task.end_time) / 2
        started_in_it = self.start_time <= task.start_time < self.end_time
        return started_in_it or self.start_time <= middle <= self.end_time


class Parallel(NamedTuple):
    """A job, and the tasks that count for it so far."""

    run: Run
    line: str
    tasks: set[Task]


@dataclass
class Sums:
    """What tasks add to the reading of one chunk."""

    task_cpu: dict[Run, float] = field(default_factory=dict)
    # Jobs of earlier chunks, each to be given again in the place of one of its tasks.
    late: dict[Record, Record] = field(default_factory=dict)


class Ledger:
    """The tasks that wait for their job, and the jobs to which a task may still come."""

    def __init__(self, context: bytes) -> None:
        latest, tasked, waiting = json.loads(zlib.decompress(context)) if context else ([], [], [])
        # Most sites log no tasks, so these lines of parallel jobs are parsed only at need.
        self._latest = deque[str](latest, MAX_JOBS_KEPT)
        self._tasked: dict[Element, Parallel] = {
            (run[0], run[1]): Parallel(Run(*run), line, _tasks(tasks))
            for run, line, tasks in tasked
        }
        self._waiting = {(job_id, index): _tasks(tasks) for job_id, index, tasks in waiting}
        self._tasks_kept = sum(len(job.tasks) for job in self._tasked.values())
        self._tasks_waiting = sum(map(len, self._waiting.values()))
        # What is known of the chunk in hand.
        self._parallel_jobs = len(latest)
        self._parsed: dict[Element, tuple[int, Run, str]] = {}  # of `_latest`, with their places
        self._runs_logged: set[Run] = set()
        self._late: dict[Run, tuple[Record, str]] = {}
        self._all_tasks: dict[Run, list[set[Task]]] = {}

    def saved(self) -> bytes:
        tasked = [(run, line, sorted(tasks)) for run, line, tasks in self._tasked.values()]
        waiting = [(*element, sorted(tasks)) for element, tasks in self._waiting.items()]
        state = [list(self._latest), tasked, waiting]
        return zlib.compress(json.dumps(state).encode(), 1) if any(state) else b""

    def has_work_in(self, text: str) -> bool:
        return bool(self._waiting) or any(hint.search(text) for hint in TASK_HINTS)

    def pass_over(self, text: str) -> None:
        """Take a chunk in which it has no work, looking only at its last parallel jobs."""
        latest = islice(filter(_is_kept, _lines_backwards(text)), MAX_JOBS_KEPT)
        self._latest.extend(reversed(list(latest)))

    def take(self, text: str) -> Sums:
        """Take the chunk that follows those of the context."""
        hinted = {line: list(_records_in(line)) for line in _hinted_lines(text)}
        numbers = {job_id for job_id, _ in self._waiting} | {
            record.job.job_id for each in hinted.values() for _, record in each if record.task_name
        }

        def wanted_records(line: str) -> Iterable[tuple[str, Record]]:
            is_wanted = not numbers.isdisjoint(sge_records.possible_job_numbers(line))
            return hinted.get(line) or (_records_in(line) if is_wanted else ())

        for place, line in enumerate(self._latest):
            for part, record in wanted_records(line):
                self._parsed[_element(record)] = place, Run.of(record.job), part
        for line in text.split("\n"):
            is_task = False
            for part, record in wanted_records(line):
                if is_task := bool(record.task_name):
                    self._take_task(record)
                else:
                    self._take_job(part, record)
            if not is_task and _is_kept(line):
                self._latest.append(line)
                self._parallel_jobs += 1
        return self._sums()

    def _take_job(self, line: str, record: Record) -> None:
        element, run = _element(record), Run.of(record.job)
        self._runs_logged.add(run)
        if _is_kept(line):
            self._parsed[element] = self._parallel_jobs, run, line
        waiting = self._waiting.get(element, set())
        if tasks := set(filter(run.includes, waiting)):
            waiting -= tasks
            self._tasks_waiting -= len(tasks)
            if not waiting:
                del self._waiting[element]
            self._count(run, line, tasks)

    def _take_task(self, record: Record) -> None:
        element, task = _element(record), Task.of(record)
        for run, line in self._kept_runs(element):
            if run.includes(task):
                if self._count(run, line, {task}):
                    self._late[run] = record, line
                return
        waiting = self._waiting.setdefault(element, set())
        self._tasks_waiting += task not in waiting
        waiting.add(task)
        while self._tasks_waiting > MAX_TASKS_WAITING:
            self._tasks_waiting -= len(self._waiting.pop(next(iter(self._waiting))))

    def _kept_runs(self, element: Element) -> Iterator[tuple[Run, str]]:
        if job := self._tasked.get(element):
            yield job.run, job.line
        if element in self._parsed:
            place, run, line = self._parsed[element]
            if place >= self._parallel_jobs - MAX_JOBS_KEPT:
                yield run, line

    def _count(self, run: Run, line: str, tasks: set[Task]) -> bool:
        """Count tasks for a job, and tell whether any of them is new."""
        element = run.job_id, run.array_index
        job = self._tasked.pop(element, None) or Parallel(run, line, set())
        self._tasks_kept -= len(job.tasks)
        if job.run != run:
            job = Parallel(run, line, set())
        is_new = not tasks <= job.tasks
        job.tasks.update(tasks)
        self._tasks_kept += len(job.tasks)
        self._tasked[element] = job
        counted = self._all_tasks.setdefault(run, [])
        if not counted or counted[-1] is not job.tasks:
            counted.append(job.tasks)
        while len(self._tasked) > MAX_JOBS_KEPT or (
            self._tasks_kept > MAX_TASKS_KEPT and len(self._tasked) > 1
        ):
            self._tasks_kept -= len(self._tasked.pop(next(iter(self._tasked))).tasks)
        return is_new

    def _sums(self) -> Sums:
        # A run has several sets if it was let go and found again. The store would keep the largest.
        task_cpu = {
            run: max(fsum(task.cpu for task in tasks) for tasks in counted)
            for run, counted in self._all_tasks.items()
        }
        late = {
            task: job
            for run, (task, line) in self._late.items()
            if run not in self._runs_logged
            for _, job in _records_in(line)
        }
        return Sums(task_cpu, late)


def _element(record: Record) -> Element:
    return record.job.job_id, record.job.array_index


def _tasks(saved: list[list[Any]]) -> set[Task]:
    return set(map(Task._make, saved))


def _is_kept(line: str) -> bool:
    return len(line) <= MAX_LINE_KEPT and sge_records.seems_parallel(line)


def _hinted_lines(text: str) -> Iterator[str]:
    for hint in TASK_HINTS:
        end = 0
        while found := hint.search(text, end):
            end = text.find("\n", found.start()) + 1 or len(text)
            yield text[text.rfind("\n", 0, found.start()) + 1 : end].removesuffix("\n")


def _lines_backwards(text: str) -> Iterator[str]:
    end = len(text)
    while end > 0:
        start = text.rfind("\n", 0, end)
        yield text[start + 1 : end]
        end = start


def _records_in(line: str) -> Iterator[tuple[str, Record]]:
    """Give the sound records of a line, which has several if it is torn, each with its text."""
    line = tidied(line)
    for start, end in pairwise([0, *sge_records.inner_starts(line), len(line)]):
        with suppress(Malformed):
            if record := sge_records.parse(line[start:end]):
                yield line[start:end], record
