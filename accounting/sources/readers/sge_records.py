"""One record of Grid Engine's accounting file, as accounting(5) lists its columns or as JSON.

Nothing is escaped. The job's name, its account, project, department and category may hold colons,
so the figures between them are found by their shapes.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

from accounting.domain.entries import LoggedJob, Malformed, batch_account, node_of
from accounting.sources.readers import json_lines
from accounting.sources.readers.base import memory, number, rounded, whole_number

QUEUE, HOSTNAME, OWNER, JOB_NAME, JOB_NUMBER = 0, 1, 3, 4, 5
PRIORITY, SUBMISSION_TIME, START_TIME, END_TIME = 7, 8, 9, 10
WALLCLOCK, MAXRSS, PROJECT, GRANTED_PE = 13, 16, 31, 33
SLOTS, TASK_NUMBER, CPU, MEM, IO, CATEGORY = 34, 35, 36, 37, 38, 39
NAMES = {
    QUEUE: "qname",
    HOSTNAME: "hostname",
    OWNER: "owner",
    JOB_NUMBER: "job_number",
    SUBMISSION_TIME: "submission_time",
    START_TIME: "start_time",
    END_TIME: "end_time",
    WALLCLOCK: "ru_wallclock",
    MAXRSS: "ru_maxrss",
    SLOTS: "slots",
    TASK_NUMBER: "task_number",
    CPU: "cpu",
}
DEFAULT_ACCOUNT = "sge"
# From priority to end_time, which `failed` follows. A job that never started may have no end.
_TIMES = r":-?[0-9]++(?:(?::[0-9]{9,}+|:0){2}:[0-9]{9,}+|:[0-9]{9,}+:0:0)(?=:[0-9]{0,8}+(?![0-9]))"
TIMES = re.compile(_TIMES)
NUMBER_TO_TIMES = re.compile(f":[1-9][0-9]*+:[^:]*+{_TIMES}")
JOB_NUMBER_CELL = re.compile("[1-9][0-9]*+")
# From granted_pe, whose name starts with no digit, to io.
USAGE = re.compile(r":[^0-9:][^:]*+(?=(:[0-9]++:[0-9]++(?::-?[0-9][-+0-9.e]*+){3}):)")
# iow, pe_taskid and maxvmem, which follow the category.
AFTER_CATEGORY = re.compile(
    r":[0-9]++(?>\.[0-9]++)?+:(NONE|[0-9]++\.[0-9.]*+[\w.-]++(?=:[^:]*+(?::[0-9]|:?$)))"
    r":((?![A-Za-z])[^:]*+)(:|$)"
)
NAME_CELL = re.compile(":[A-Za-z]")
JSON_JOB_NUMBER = re.compile(r'"job_number" ?: ?"?([0-9]++)')
JSON_PARALLEL = re.compile(r'"granted_pe" ?: ?"(?!NONE")|"slots" ?: ?(?!1\b)[0-9]')
# As seconds this is in the year 5138, and as milliseconds in 1973.
MILLISECONDS_FROM = 10**11
MICROSECONDS_FROM = 10**14


class Record(NamedTuple):
    job: LoggedJob
    cpu: float  # not yet rounded
    task_name: str  # if it is a task of a parallel job, which has a record of its own too


def parse(line: str) -> Record | None:
    """Give None for a comment, and for what never started. May raise Malformed."""
    if line.startswith("#"):
        return None
    text = _json_fields(line) if is_json(line) else _fields(line)
    submit, start, end = (
        _seconds(name, text[name]) for name in ("submission_time", "start_time", "end_time")
    )
    if not start:
        return None
    cpu = max(number("cpu", text["cpu"]), 0)
    job = LoggedJob(
        job_id=str(whole_number("job_number", text["job_number"])),
        array_index=whole_number("task_number", text["task_number"]),
        submit_time=submit,
        start_time=start,
        end_time=end,
        wall_duration=rounded(number("ru_wallclock", text["ru_wallclock"])),
        cpu_duration=round(cpu),
        processors=whole_number("slots", text["slots"]),
        node_count=0,
        memory_real=memory(text["ru_maxrss"]),
        memory_virtual=memory(text["maxvmem"], unit=1),
        account=batch_account(text["owner"], text["qname"]),
        node=node_of(text["hostname"]),
    )
    return Record(job, cpu, "" if text["pe_taskid"] == "NONE" else text["pe_taskid"])


def is_json(line: str) -> bool:
    return line.lstrip().startswith("{")


def is_whole(line: str) -> bool:
    if is_json(line):
        return json_lines.is_object(line)
    last = AFTER_CATEGORY.search(_parted(line)[-1])
    return last is not None and last[3] == ":"


def inner_starts(line: str) -> Iterator[int]:
    """Where records begin within a line, after its first character."""
    if is_json(line):
        yield from json_lines.inner_starts(line)
        return
    first = TIMES.search(line)
    later = NUMBER_TO_TIMES.finditer(line, first.end()) if first else ()
    for before, found in pairwise([first, *later] if first else ()):
        torn, *names = line[before.end() : found.start()].rsplit(":", JOB_NUMBER - 1)
        # A record's own large figures can look like times, but no host's name is before them.
        if len(names) == JOB_NUMBER - 1 and any(map(str.isalpha, names[0])):
            # The queue's name follows what is left of a figure.
            cell = torn.rpartition(":")[2]
            yield before.end() + len(torn) - len(cell.lstrip("0123456789."))


def seems_parallel(line: str) -> bool:
    """Tell without parsing it whether a line is the record of a job that can have tasks."""
    if is_json(line):
        return JSON_PARALLEL.search(line) is not None and '"job_number"' in line
    return ":NONE:1:" not in line and TIMES.search(line) is not None


def possible_job_numbers(line: str) -> list[str]:
    """Give, without parsing it, a few texts among which a line's job number is."""
    if is_json(line):
        return JSON_JOB_NUMBER.findall(line)
    return line[: found.start()].split(":") if (found := TIMES.search(line)) else []


def _parted(line: str) -> tuple[str, list[str], str]:
    """Give the text before the priority, the figures that follow, and all from the project on."""
    found = TIMES.search(line)
    head = line[: found.start()] if found else ":".join(line.split(":", PRIORITY)[:PRIORITY])
    *figures, tail = line[len(head) + 1 :].split(":", PROJECT - PRIORITY)
    return head, figures, tail


def _fields(line: str) -> dict[str, str]:
    head, figures, tail = _parted(line)
    last = AFTER_CATEGORY.search(tail)
    texts = tail[: last.start()] if last else ""
    if not last or head.count(":") < PRIORITY - 1 or texts.count(":") < CATEGORY - PROJECT:
        raise Malformed(
            f"The record has {line.count(':') + 1} columns, and no maxvmem in the 43rd."
        )
    is_wide = texts.count(":") > CATEGORY - PROJECT
    if is_wide and (NAME_CELL.search(":".join(figures)) or TIMES.search(texts)):
        raise Malformed("The line holds parts of two records.")
    names = head.split(":")
    columns = {
        **dict(enumerate(names[:JOB_NAME])),
        JOB_NUMBER: _job_number(names[JOB_NAME:]),
        **dict(enumerate(figures, PRIORITY)),
        **dict(enumerate(_usage(texts), SLOTS)),
    }
    named = {name: columns[place] for place, name in NAMES.items()}
    return named | {"pe_taskid": last[1], "maxvmem": last[2]}


def _job_number(cells: list[str]) -> str:
    """Find it among the cells of the job's name, its number and its account."""
    if len(cells) == 3 or cells[-1] == DEFAULT_ACCOUNT:
        return cells[-2]
    numbers = dict.fromkeys(filter(JOB_NUMBER_CELL.fullmatch, cells[1:-1]))
    if len(numbers) > 1:
        raise _two_readings("job_number", *islice(numbers, 2))
    return next(iter(numbers), cells[-2])


def _usage(texts: str) -> list[str]:
    """Find the figures from slots to io, in the text from the project to the category."""
    cells = texts.split(":")
    if len(cells) == CATEGORY - PROJECT + 1:
        return cells[SLOTS - PROJECT : -1]
    found = USAGE.finditer(texts, len(":".join(cells[: GRANTED_PE - PROJECT])))
    readings = [each[1].split(":")[1:] for each in islice(found, 2)]
    if not readings:
        raise Malformed("The record has no slots, task_number and cpu after its granted_pe.")
    if len(readings) > 1:
        raise _two_readings("slots", *(reading[0] for reading in readings))
    return readings[0]


def _two_readings(name: str, *texts: str) -> Malformed:
    choices = " or ".join(text[:40] for text in texts)
    return Malformed(
        f"The record can be read in two ways, as its text holds ':': {name} is {choices}."
    )


def _json_fields(line: str) -> dict[str, str]:
    values = json_lines.object_in(line)
    usage = _object_at(values, "usage")
    for part in ("rusage", "eusage", "usage"):
        values |= _object_at(usage, part)
    defaults = {"task_number": "0", "submission_time": "0", "cpu": "0", "slots": "1"}
    text = {
        name: json_lines.text_at(values, name) or defaults.get(name, "")
        for name in (*NAMES.values(), "pe_taskid", "maxvmem")
    }
    for name in ("job_number", "start_time", "end_time"):
        json_lines.required(values, name)
    return text


def _object_at(values: dict[str, Any], name: str) -> dict[str, Any]:
    return found if isinstance(found := values.get(name), dict) else {}


def _seconds(name: str, text: str) -> int:
    time = whole_number(name, text)
    if time >= MICROSECONDS_FROM:
        return time // 10**6
    return time // 1000 if time >= MILLISECONDS_FROM else time
