"""HTCondor's PER_JOB_HISTORY_DIR, with its file for each job."""

import os
import time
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


def test_a_file_that_a_slow_listing_misses_is_read_by_the_next_run(both, monkeypatch):
    both.host.reads("htcondor")
    monkeypatch.setattr(script, "SETTLING_SECONDS", 0)
    scandir, lstat, dates, late = os.scandir, os.lstat, {}, iter(range(100, 200))
    clock = SimpleNamespace(now=time.time_ns(), time=time.time, time_ns=lambda: clock.now)

    def arrives(number):
        clock.now += 10**9
        write_job_files(both.folder, [number])
        dates[f"{both.folder}/history.{number}.0"] = clock.now

    def slow_listing(folder):
        """One file comes and is missed, a later one is seen, and the oldest is cleared away."""
        (both.folder / f"history.{(missed := next(late)) - 100}.0").unlink()
        for number in (missed, missed + 100):
            arrives(number)
        clock.now += 10**9
        return [entry for entry in scandir(folder) if entry.name != f"history.{missed}.0"]

    def dated(path, **options):
        date = dates.get(path)
        return SimpleNamespace(st_ctime_ns=date, st_mtime=0) if date else lstat(path, **options)

    monkeypatch.setattr(script, "time", clock)
    monkeypatch.setattr(os, "lstat", dated)
    for number in range(4):
        arrives(number)
    both.read()
    with monkeypatch.context() as slowly:
        slowly.setattr(os, "scandir", slow_listing)
        read_source(both.local)
        both.host.ship()
    (both.folder / "history.2.0").unlink()
    for _ in range(2):
        read_source(both.local)
        both.host.ship()
        assert Job.objects.count() == 2 * 8


@pytest.mark.parametrize("pattern", ["", "/*"])
def test_a_folder_that_something_else_empties_is_reported_for_a_day(both, monkeypatch, pattern):
    both.host.reads("htcondor")
    LogSource.objects.update(paths=f"{both.folder}{pattern}")
    both.host.settings["paths"] = [f"{both.folder}{pattern}"]
    (both.folder / "quarantine").mkdir()
    write_job_files(both.folder, [1])
    assert both.read() == []
    (both.folder / "history.1.0").unlink()
    assert both.read() == [f"{both.folder}: {script.EMPTIED}"]
    write_job_files(both.folder, [2])
    assert (len(both.read()), len(both.jobs)) == (1, 2)

    tomorrow = time.time() + script.DAY + 1
    monkeypatch.setattr(
        script, "time", SimpleNamespace(time=lambda: tomorrow, time_ns=time.time_ns)
    )
    assert both.read() == []


def test_files_that_are_weeks_old_may_all_be_deleted(both):
    both.host.reads("htcondor")
    write_job_files(both.folder, [1])
    os.utime(both.folder / "history.1.0", (time.time() - 14 * script.DAY,) * 2)
    both.read()
    (both.folder / "history.1.0").unlink()
    assert both.read() == []
