import json

import pytest

from accounting.sources.files import stream
from tests.accounting.readers.samples import CASES, LINES, Follower, edited, jobs_of, parse

PARALLEL = (CASES / "grid-engine-parallel-task-cpu/logs/accounting").read_text().splitlines(True)
FIRST_TASK, SECOND_TASK, JOB = PARALLEL
OTHER = LINES["sge"] + "\n"
AS_JSON = (CASES / "grid-engine-json-lines/logs/accounting.jsonl").read_text()


def cpu_times(jobs):
    return [job.cpu_duration for job in jobs if job.job_id != "8100"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([FIRST_TASK, OTHER, SECOND_TASK, OTHER, JOB], [84000]),
        ([FIRST_TASK, JOB, SECOND_TASK], [84000]),
        ([FIRST_TASK, FIRST_TASK, JOB], [55900]),
        ([FIRST_TASK.replace(":mpi:24:0:", ":mpi:24:2:"), JOB], [27900]),
        ([*PARALLEL, JOB.replace(":17893", ":17894")], [84000, 27900]),
    ],
)
def test_a_task_adds_its_cpu_time_once_to_the_run_that_it_was_part_of(lines, expected):
    assert cpu_times(jobs_of(parse("sge", "".join(lines)))) == expected


@pytest.mark.parametrize("runs", [1, 5])
def test_tasks_wait_for_their_job_across_chunks_and_runs(tmp_path, monkeypatch, runs):
    monkeypatch.setattr(stream, "READ_BYTES", 400)
    lines, log = [FIRST_TASK, OTHER, SECOND_TASK, OTHER, JOB], Follower(tmp_path / "log", "sge")
    for count in range(6 - runs, 6):
        log.read("".join(lines[:count]).encode())
    assert cpu_times(log.entries) == [84000]


def test_tasks_are_let_go_once_their_job_has_come(tmp_path):
    waiting = Follower(tmp_path, "sge").reader.after((FIRST_TASK + OTHER).encode())
    assert (waiting.context, waiting.after(JOB.encode()).context) == (FIRST_TASK.encode(), b"")


def test_json_lines_may_have_tasks_and_extended_usage():
    job = json.loads(AS_JSON.replace('"usage":{"wallclock', '"eusage":{"wallclock'))
    content = f"{json.dumps(job | {'pe_taskid': '1.wn02'})}\n{json.dumps(job)}\n"
    assert cpu_times(jobs_of(parse("sge", content))) == [28000]


@pytest.mark.parametrize("name", ["a:b", "12:30:00", "run:1:2:3:0:0:0:x", ""])
def test_colons_in_a_jobs_name_shift_nothing(name):
    assert jobs_of(parse("sge", edited("sge", "fit.sh", name))) == jobs_of(parse("sge", OTHER))
