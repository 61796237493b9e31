"""HTCondor's PER_JOB_HISTORY_DIR, with its file for each job."""

import os
from types import SimpleNamespace

import pytest

from accounting.ingest.runs import read_source
from accounting.models import Job, LogFile, LogSource
from accounting.sources.shipper import script
from tests.accounting.ingest.helpers import ingest
from tests.accounting.sources.ads import write_job_files

pytestmark = pytest.mark.usefixtures("settled")


@pytest.fixture
def condor(site, logs):
    return LogSource.objects.create(site=site, name="CE", format="htcondor", paths=str(logs))


@pytest.mark.parametrize("pattern", ["", "/history*"])
def test_a_file_is_read_once_and_has_no_row_of_its_own(condor, logs, pattern, monkeypatch):
    monkeypatch.setattr(script, "PIECE_BYTES", 2000)
    condor.paths += pattern
    write_job_files(logs, range(50))
    assert read_source(condor).counts.added == 50
    assert read_source(condor).counts.read == 0
    for number in range(20):
        (logs / f"history.{number}.0").unlink()
    write_job_files(logs, range(50, 53))
    os.utime(logs / "history.51.0", (0, 0))  # as rsync leaves it
    counts, errors = read_source(condor)
    assert (counts.read, counts.added, errors) == (3, 3, [])
    assert LogFile.objects.values_list("path", "stored").get() == (str(logs), 53)


def test_a_file_that_has_only_just_come_is_looked_at_again(condor, logs, monkeypatch):
    monkeypatch.setattr(script, "SETTLING_SECONDS", 1000)
    write_job_files(logs, [1])
    assert [read_source(condor).counts.read for _ in range(2)] == [1, 1]


def test_a_clock_that_was_set_back_hides_no_file(condor, logs):
    write_job_files(logs, [1])
    read_source(condor)
    write_job_files(logs, [2])
    file = LogFile.objects.get()
    file.bookmark["since"] += 3600 * 10**9
    file.save()
    assert read_source(condor).counts.added == 1


def test_a_run_that_stops_among_files_of_one_date_loses_none(tmp_path, monkeypatch):
    monkeypatch.setattr(script, "PIECE_BYTES", 1)
    monkeypatch.setattr(os, "lstat", lambda path: SimpleNamespace(st_ctime_ns=5, st_mtime=0))
    write_job_files(tmp_path, range(3))
    names = [f"history.{number}.0" for number in range(3)]
    first = next(script.job_file_batches(tmp_path, names, 9, {}))
    assert len(list(script.job_file_batches(tmp_path, names, 9, first.bookmark))) == 3


def test_files_that_the_command_is_given_one_by_one_all_count(db, tmp_path):
    write_job_files(tmp_path, range(2))
    for number in (1, 0):
        assert ingest("--format", "htcondor", tmp_path / f"history.{number}.0")["added"] == 1


def test_no_link_leads_out_of_the_allowed_folders(condor, logs, tmp_path):
    write_job_files(tmp_path, [1])
    (logs / "history.1.0").symlink_to(tmp_path / "history.1.0")
    (logs / "elsewhere").symlink_to(tmp_path)
    condor.paths = f"{logs}/history*\n{logs}/*/history*"
    assert len(read_source(condor).errors) == 2
    assert not Job.objects.exists()
