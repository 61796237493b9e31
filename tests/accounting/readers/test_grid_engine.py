import json
from itertools import pairwise
from random import Random
from unittest import mock

import pytest

from accounting.models import Job
from accounting.sources.files import stream
from accounting.sources.readers import sge_records, sge_tasks
from accounting.sources.readers.chunks import Chunk, parse_chunk
from tests.accounting.ingest.helpers import ingest
from tests.accounting.readers.samples import (
    CASES,
    LINES,
    NOW,
    Follower,
    edited,
    jobs_of,
    parse,
    reader_for,
)
from tests.accounting.sources import logs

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


def test_a_task_that_comes_in_a_later_run_gives_its_job_again(tmp_path):
    log, lines = (
        Follower(tmp_path / "log", "sge"),
        [JOB, OTHER, FIRST_TASK, FIRST_TASK, SECOND_TASK],
    )
    for count in range(len(lines)):
        log.read("".join(lines[: count + 1]).encode())
    assert cpu_times(log.entries) == [27900, 55900, 84000]
    assert log.entries[-1] == jobs_of(parse("sge", "".join(PARALLEL)))[0]


@pytest.mark.parametrize("ending", ["9000:", "9000:0", "9000", "1.5G:0:0", "-1:0:0", ":0:0"])
def test_every_task_that_is_read_adds_its_cpu_time(ending):
    job = logs.TrueJob(5, NOW - 10_000, 7000, 6000)
    task = logs.sge_task(job, 100).replace("9000:0:0", ending)
    parsed = parse_chunk(reader_for("sge"), NOW, Chunk((task + logs.sge(job)).encode()))
    assert (parsed.rejected, parsed.jobs["cpu_duration"].tolist()) == (0, [6100])


def test_a_task_that_outlives_its_job_counts():
    task = FIRST_TASK.replace(":1789383602:1789387198:", ":1789387190:1789387500:")
    assert cpu_times(jobs_of(parse("sge", JOB + task))) == [55900]


def drawn_log(rng, lateness):
    """Give lines in which tasks lie around their jobs, and the CPU time of each job."""
    placed, cpu = [], {}
    for place in range(60):
        number, run = str(9000 + place // 2), f":1789{400 + place}"
        job, task = (
            line.replace("8200", number)
            .replace(":1789383", run, 3)
            .replace(":1789387", run)
            .replace(f"{run}200", f"{run}900")
            .replace(f"{run}198", f"{run}800")
            for line in (JOB, FIRST_TASK)
        )
        count = rng.choice([0, 0, 1, 3])
        tasks = [task.replace("1.wn02", f"{n}.wn02") for n in range(count)]
        cpu[number, int(f"{run[1:]}900")] = 27900 + 28000 * count
        placed += [(place, job), (rng.uniform(0, 60), OTHER.replace(":smp:8:", ":NONE:1:"))]
        # A late task comes before the next run of its job has ended.
        latest = lateness if place % 2 else 0.9
        placed += [(place + rng.uniform(-0.9, latest), line) for line in tasks + tasks[:1]]
    return [line for _, line in sorted(placed)], cpu


def stored_cpu(lines, cuts):
    """Read lines in chunks, and keep each job's largest CPU time, as the store does."""
    reader, cpu = reader_for("sge"), {}
    for start, end in pairwise([0, *cuts, len(lines)]):
        data = "".join(lines[start:end]).encode()
        for job in jobs_of(parse_chunk(reader, NOW, Chunk(data, context=reader.context))):
            key = job.job_id, job.end_time
            cpu[key] = max(cpu.get(key, 0), job.cpu_duration)
        reader = reader.after(data)
    return {key: time for key, time in cpu.items() if key[0] != "8100"}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("jobs_kept", [1000, 3])
def test_no_cpu_time_depends_on_where_the_log_is_cut(monkeypatch, seed, jobs_kept):
    monkeypatch.setattr(sge_tasks, "MAX_JOBS_KEPT", jobs_kept)
    rng = Random(seed)
    lines, true_cpu = drawn_log(rng, lateness=12)
    at_once = stored_cpu(lines, [])
    assert (at_once == true_cpu) == (jobs_kept == 1000)
    for count in (1, 10, 60):
        assert stored_cpu(lines, sorted(rng.sample(range(len(lines)), count))) == at_once


def test_a_log_that_is_read_as_it_grows_stores_every_tasks_cpu_time(db, tmp_path):
    rng, log = Random(1), tmp_path / "accounting"
    lines, true_cpu = drawn_log(rng, lateness=12)
    content = "".join(lines)
    for end in [*sorted(rng.sample(range(len(content)), 8)), len(content)]:
        log.write_text(content[:end])
        assert ingest("--format", "sge", "--benchmark", "HEPSPEC=10", log)["rejected"] == 0

    jobs = Job.objects.exclude(job_id="8100")
    assert {(job.job_id, job.end_time): job.cpu_duration for job in jobs} == true_cpu


def test_a_site_that_logs_no_tasks_has_a_small_context_and_parses_nothing_for_it():
    log = "".join(JOB.replace("8200", str(number)) for number in range(1, 5000)).encode()
    with mock.patch.object(sge_records, "parse", side_effect=AssertionError):
        reader = reader_for("sge").after(log)
        assert parse_chunk(reader, NOW, Chunk(log, context=reader.context)).entries == 4999
    assert len(reader.context) < 20_000
    assert reader_for("sge").after(OTHER.replace(":smp:8:", ":NONE:1:").encode()).context == b""


def test_a_ce_log_is_not_searched_for_tasks():
    assert not sge_tasks.Ledger(b"").has_work_in(LINES["ce"] + "\n")


def test_json_lines_may_have_tasks_and_extended_usage():
    job = json.loads(AS_JSON.replace('"usage":{"wallclock', '"eusage":{"wallclock'))
    content = f"{json.dumps(job | {'pe_taskid': '1.wn02'})}\n{json.dumps(job)}\n"
    assert cpu_times(jobs_of(parse("sge", content))) == [28000]


@pytest.mark.parametrize("name", ["a:b", "12:30:00", "run:1:2:3:0:0:0:x", ""])
def test_colons_in_a_jobs_name_shift_nothing(name):
    assert jobs_of(parse("sge", edited("sge", "fit.sh", name))) == jobs_of(parse("sge", OTHER))


TEXTS = {
    ":fit.sh:": ["a:b", "step:x:7b", "::"],
    ":sge:": ["grant:a", "grant:2026", "a:b:0", "a:", ":"],
    ":NONE:default": ["a:b", "1:2:3", "a:b:c:1:2"],
    ":defaultdepartment:": ["a:b", "7:7", "x:1:2:3:4"],
    ":-q all.q -pe mpi 24:": [
        "-l h_rt=1:00:30.5,m=1G",
        "-l t=1:30:2.5G",
        "-ac a:1:NONE:b",
        ":" * 9,
    ],
}


def test_colons_in_any_free_text_shift_nothing(tmp_path):
    rng, clean = Random(1), jobs_of(parse("sge", "".join(PARALLEL)))
    for _ in range(150):
        content = "".join(PARALLEL)
        for column in (column for column in TEXTS if rng.random() < 0.5):
            after = column[column.index(":", 1) :]
            assert column in content
            content = content.replace(column, f":{rng.choice(TEXTS[column])}{after}")
        log = Follower(tmp_path / "log", "sge").read(content.encode())
        assert (log.entries, log.reasons) == (clean, []), content


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (":sge:", ":grant:2026:a:", "job_number is 8100 or 2026."),
        (":NONE:default", ":a:b:c:1:2:3:4:5:default", "slots is 1 or 8."),
    ],
)
def test_a_record_with_two_readings_is_rejected(old, new, cause):
    parsed = parse("sge", edited("sge", old, new))
    assert (parsed.entries, parsed.rejections[0].reason[-len(cause) :]) == (0, cause)


def test_large_figures_do_not_pass_for_another_records_times():
    content = "".join(PARALLEL).replace(":58211:", ":582110000:")
    assert cpu_times(jobs_of(parse("sge", content))) == [84000]
