"""One record of Grid Engine's accounting file, as accounting(5) lists its columns or as JSON."""

import re
from typing import Any, NamedTuple

from accounting.domain.entries import LoggedJob, Malformed, batch_account, node_of
from accounting.sources.readers import json_lines
from accounting.sources.readers.base import memory, number, rounded, whole_number

QUEUE, HOSTNAME, OWNER, JOB_NAME, JOB_NUMBER = 0, 1, 3, 4, 5
SUBMISSION_TIME, START_TIME, END_TIME = 8, 9, 10
WALLCLOCK, MAXRSS, SLOTS, TASK_NUMBER, CPU, CATEGORY = 13, 16, 34, 35, 36, 39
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
# From job_number to end_time. The job's name, which comes before them, may hold colons.
AFTER_NAME = re.compile(r":[1-9][0-9]*+:[^:]*+:-?[0-9]++(?::[0-9]{9,}+|:0){2}:[0-9]{9,}+(?=:)")
# iow, pe_taskid and maxvmem. They follow the category, which is free text and may hold colons.
AFTER_CATEGORY = re.compile(r":[0-9]++(?>\.[0-9]++)?+:(NONE|[0-9]++\.[0-9.]*+[^:]++):([^:]*+)(:|$)")
# As seconds this is in the year 5138, and as milliseconds in 1973.
MILLISECONDS_FROM = 10**11
MICROSECONDS_FROM = 10**14


class Record(NamedTuple):
    job: LoggedJob
    cpu: float  # not yet rounded
    is_task: bool  # of a parallel job, which has a record of its own too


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
    return Record(job, cpu, text["pe_taskid"] not in ("NONE", ""))


def is_json(line: str) -> bool:
    return line.lstrip().startswith("{")


def columns_of(line: str) -> list[str]:
    """Split as far as the category, which keeps the rest of the line."""
    *first, rest = line.split(":", JOB_NAME)
    name_end = found.start() if (found := AFTER_NAME.search(rest)) else rest.find(":")
    return [*first, rest[:name_end], *rest[name_end + 1 :].split(":", CATEGORY - JOB_NUMBER)]


def _fields(line: str) -> dict[str, str]:
    columns = columns_of(line)
    if len(columns) <= CATEGORY or not (last := AFTER_CATEGORY.search(columns[CATEGORY])):
        raise Malformed(
            f"The record has {line.count(':') + 1} columns, and no maxvmem in the 43rd."
        )
    named = {name: columns[place] for place, name in NAMES.items()}
    return named | {"pe_taskid": last[1], "maxvmem": last[2]}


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
