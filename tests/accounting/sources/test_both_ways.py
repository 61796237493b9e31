"""What befalls logs, one thing at a time. `both.read` holds shipping and local reading equal."""

import bz2
import gzip
import os
import subprocess
import time
from types import ModuleType

import pytest

from accounting.corrections.retry import retry_rejected
from accounting.models import Job, LogFile, RejectedRecord
from accounting.sources.files import stream
from accounting.sources.files.rewinding import rewind
from accounting.sources.readers.chunks import CUT_BY_END, MAX_SECTIONS, TOO_MANY_SECTIONS
from accounting.sources.shipper import script
from tests.accounting.ingest.helpers import OCTOBER, ingest
from tests.accounting.sources import logs
from tests.accounting.sources.logs import HEADER, SWAPPED_HEADER, TrueJob, as_stored
from tests.processes import ROOT

pytestmark = pytest.mark.usefixtures("settled")

JOBS = [TrueJob(number, OCTOBER + number, 7000, 3000 + number) for number in range(1, 6)]
FIRST, SECOND, THIRD = JOBS[:3]
# More than a piece and its tail.
FILLER = "".join(f"{number}|ada|None|None|0|0|{'q' * 900}|1|1|||PENDING\n" for number in range(150))


@pytest.fixture
def log(both):
    return both.folder / "log"


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def leave_for_hours(path):
    os.utime(path, (time.time() - 7200,) * 2)


def as_a_release_left_them():
    LogFile.objects.update(context=b"", context_offset=0, checksum=None, opening_digest="")


@pytest.fixture
def released_shipper():
    module = ModuleType("shipper")
    command = ["git", "show", "50e75c6:accounting/sources/shipper/script.py"]
    exec(subprocess.check_output(command, cwd=ROOT), vars(module))
    module.__doc__, module.PIECE_BYTES, module.SETTLING_SECONDS = "", 40_000, -1
    return module


@pytest.mark.parametrize("is_compressed", [True, False])
def test_a_cut_record_is_rejected_for_good_until_the_rest_comes(both, log, is_compressed):
    both.host.reads("pbs")
    whole = logs.pbs(FIRST) + logs.pbs(SECOND)
    cut = whole[: whole.rindex(" resources_used.cput")].encode()
    log.write_bytes(gzip.compress(cut) if is_compressed else cut)
    leave_for_hours(log)
    both.read()
    assert retry_rejected(RejectedRecord.objects.all(), then=print) == 0
    assert (both.read(), both.host.sent) == ([], [])
    assert (both.jobs, both.reasons) == (as_stored([FIRST]), [CUT_BY_END])

    (both.folder / "whole").write_text(whole)
    both.read()
    assert (both.jobs, both.reasons) == (as_stored([FIRST, SECOND]), [])
    assert set(LogFile.objects.values_list("read", "stored")) == {(2, 2)}


def test_no_retry_reads_a_record_under_columns_that_were_not_its_own(db, tmp_path):
    headers = (HEADER + SWAPPED_HEADER) * (MAX_SECTIONS // 2) + HEADER
    (tmp_path / "log").write_text(headers + logs.slurm(FIRST))
    ingest("--format", "slurm", tmp_path / "log")
    assert {record.reason for record in RejectedRecord.objects.all()} == {TOO_MANY_SECTIONS}
    assert retry_rejected(RejectedRecord.objects.all(), then=print) == 0


@pytest.mark.parametrize(
    ("end", "missing", "jobs", "reasons"),
    [
        ("\n", 1, 2, []),
        ("\n", 3, 1, [CUT_BY_END]),
        ("\n", 18, 1, [CUT_BY_END]),
        ("***\n", 4, 1, [CUT_BY_END]),
    ],
)
def test_a_last_ad_waits_only_while_its_log_may_grow(both, log, end, missing, jobs, reasons):
    both.host.reads("htcondor")
    log.write_text((logs.history(FIRST, end) + logs.history(SECOND, end))[:-missing])
    both.read()
    assert (len(both.jobs), both.reasons) == (1, [])
    leave_for_hours(log)
    both.read()
    assert (both.jobs, both.reasons) == (as_stored(JOBS[:jobs], "htcondor"), reasons)


def test_a_whole_last_ad_is_read_at_once_from_a_file_that_is_handed_over(db, tmp_path):
    (tmp_path / "dump").write_text(logs.history(FIRST, "\n") + logs.history(SECOND, ""))
    assert ingest("--format", "htcondor", tmp_path / "dump")["added"] == 2


def test_the_last_record_of_an_archive_does_not_wait(both, log):
    both.host.reads("htcondor")
    log.write_bytes(bz2.compress((logs.history(FIRST, "\n") + logs.history(SECOND, "")).encode()))
    both.read()
    assert both.jobs == as_stored([FIRST, SECOND], "htcondor")


def test_a_job_waits_for_its_step_that_is_being_written(both, log):
    both.host.reads("slurm")
    whole = HEADER + logs.slurm(FIRST) + logs.slurm(SECOND)
    for text, jobs in ((whole[:-30], [FIRST]), (whole, [FIRST, SECOND])):
        log.write_text(text)
        both.read()
        assert set(Job.objects.values_list("memory_real", flat=True)) == {job.cpu for job in jobs}


def test_a_plain_log_may_begin_as_bzip2_does(both, log):
    both.host.reads("htcondor")
    log.write_text("BZh9" + logs.htcondor_ce(FIRST))
    assert (both.read(), len(both.jobs)) == ([], 1)


def test_a_log_beside_its_own_copy_is_read_once(both, log):
    both.host.reads("slurm")
    log.write_text(HEADER + logs.slurm(FIRST))
    both.read()
    append(log, FILLER + logs.slurm(SECOND))
    (both.folder / "copy").write_text(log.read_text())
    assert (both.read(), both.jobs) == ([], as_stored([FIRST, SECOND]))
    assert list(LogFile.objects.values_list("duplicates", flat=True)) == [0, 0]


def test_replace_takes_a_log_corrected_from_its_first_line_and_no_old_copy(both, log):
    both.host.reads("slurm")
    log.write_text(HEADER + logs.slurm(FIRST) + FILLER + logs.slurm(SECOND))
    both.read()
    right = [job._replace(cpu=7) for job in (FIRST, SECOND)]
    log.rename(both.folder / "as it was")
    log.write_text(SWAPPED_HEADER + FILLER.join(logs.slurm(job, SWAPPED_HEADER) for job in right))
    rewind(both.rows_of(log), replace=True)
    assert (both.read(), both.jobs) == ([], as_stored(right))
    assert not LogFile.objects.filter(replaces=True).exists()


def test_an_edit_far_back_at_the_same_length_is_noticed(both, log):
    both.host.reads("slurm")
    log.write_text(HEADER + FILLER + logs.slurm(FIRST).replace("7000", "7x00") + FILLER)
    both.read()
    log.write_text(log.read_text().replace("7x00", "7000"))
    both.read()
    assert both.jobs == as_stored([FIRST])


def test_a_renamed_log_is_listed_under_its_new_name_and_its_host(both, log, api, admin_client):
    log.write_text(logs.lsf(FIRST))
    both.read()
    log.rename(both.folder / "log.1")
    both.read()
    files = api.get("/api/v1/accounting/log-files/").json()["results"]
    listed = {(file["host"], file["path"].rpartition("/")[2]) for file in files}
    assert (listed, both.host.sent) == ({("", "log.1"), ("batch.example.org", "log.1")}, [b""])
    assert "batch.example.org" in admin_client.get("/admin/accounting/logfile/").text


def test_a_shipper_compares_a_new_dump_with_no_earlier_one(host, monkeypatch):
    host.reads("slurm")
    compared = []
    monkeypatch.setattr(script.FileContent, "passes", lambda _, mark: compared.append(mark))
    for job in JOBS:
        (host.folder / str(job.number)).write_text(HEADER + logs.slurm(job) * 20)
        assert host.ship() is None
    assert (Job.objects.count(), compared) == (len(JOBS), [])


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_the_columns_in_force_may_have_been_named_any_way_back(both, log, monkeypatch, is_upgraded):
    monkeypatch.setattr(stream, "READ_BYTES", 30_000)
    both.host.reads("slurm")
    log.write_text(HEADER + logs.slurm(FIRST) + FILLER + SWAPPED_HEADER + FILLER)
    both.read()
    read = LogFile.objects.first().read
    if is_upgraded:
        as_a_release_left_them()
    append(log, logs.slurm(SECOND, SWAPPED_HEADER))
    assert (both.read(), both.jobs) == ([], as_stored([FIRST, SECOND]))
    assert list(LogFile.objects.values_list("read", "duplicates")) == [(read + 2, 0)] * 2


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_task_may_lie_any_way_back(both, log, is_upgraded):
    both.host.reads("sge")
    log.write_text(logs.sge_task(FIRST, 500) + f"#{'-' * 999}\n" * 150)
    both.read()
    if is_upgraded:
        as_a_release_left_them()
    append(log, logs.sge(FIRST))
    both.read()
    assert both.jobs == as_stored([FIRST._replace(cpu=FIRST.cpu + 500)])


@pytest.mark.parametrize("task_end", [THIRD.end - 9, THIRD.end])
def test_a_task_may_lie_in_the_log_before_its_job(both, log, task_end):
    both.host.reads("sge")
    log.write_text(logs.SGE_HEADER + logs.sge(THIRD))
    task = logs.sge_task(THIRD._replace(end=task_end, wall=99), 500)
    (both.folder / "log.0.gz").write_bytes(gzip.compress((logs.SGE_HEADER + task).encode()))
    both.read()
    assert both.jobs == as_stored([THIRD._replace(cpu=THIRD.cpu + 500)])


def test_tasks_carry_over_to_a_log_that_begins_as_an_unfinished_copy_does(both, log):
    both.host.reads("sge")
    (both.folder / "copy").write_text(logs.SGE_HEADER + logs.sge(FIRST)[:99])
    both.read()
    (both.folder / "copy").unlink()
    (both.folder / "log.0").write_text(
        "# Rotated\n" + logs.sge_task(THIRD._replace(end=SECOND.end), 500)
    )
    log.write_text(logs.SGE_HEADER + logs.sge(THIRD))
    both.read()
    assert both.jobs == as_stored([THIRD._replace(cpu=THIRD.cpu + 500)])


def test_a_released_shipper_goes_on_and_no_longer_swaps_columns(both, log, released_shipper):
    both.host.script = released_shipper
    both.host.reads("slurm")
    log.write_text(HEADER + logs.slurm(FIRST) + FILLER + SWAPPED_HEADER + FILLER)
    both.read()
    append(log, logs.slurm(SECOND, SWAPPED_HEADER))
    assert (both.read(), both.jobs) == ([], as_stored([FIRST, SECOND]))


def test_a_released_shipper_that_cannot_give_the_columns_is_told_so(both, log, released_shipper):
    both.host.script = released_shipper
    both.host.reads("slurm")
    log.write_text(HEADER + logs.slurm(FIRST) + FILLER + SWAPPED_HEADER + FILLER)
    both.read()
    as_a_release_left_them()
    append(log, logs.slurm(SECOND, SWAPPED_HEADER))
    assert "choose Install again" in both.host.ship()
    assert Job.objects.filter(job_id="2").count() == 0

    both.host.script = script
    assert (both.read(), both.jobs) == ([], as_stored([FIRST, SECOND]))
