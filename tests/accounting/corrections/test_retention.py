import gzip
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.retention import prune_site
from accounting.corrections.thawing import thaw
from accounting.ingest.runs import read_source
from accounting.models import Benchmark, CeRecord, Job, LogFile, PublishingSettings, Retention
from portal.console.demo.sample_logs import write_logs
from tests.accounting.corrections.helpers import add_source, command, october
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, summarised_totals
from tests.accounting.publishing.helpers import choose

pytestmark = pytest.mark.postgresql

OLD_JOBS = [one_job(id=number, ended=OCTOBER + number * DAY) for number in (2, 3, 4)]


@pytest.fixture
def retention(site):
    PublishingSettings.objects.create(site=site, enabled=False)
    return Retention.objects.create(site=site, months=1)


@pytest.fixture
def farm(site):
    source, folder = add_source(site, "farm")
    write_logs(folder, OLD_JOBS)
    read_source(source)
    return source, folder


@pytest.fixture
def travel(monkeypatch):
    start = timezone.now()
    return lambda days: monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days))


def recent_job(**fields):
    return one_job(ended=int(timezone.now().timestamp()) - 60, **fields)


def test_a_month_and_its_ce_records_stay_until_apel_has_its_jobs(site, farm):
    Retention.objects.create(site=site, months=1)
    assert "3 jobs are waiting for the site's first month" in command("accounting_prune")[1]
    choose(site)
    assert "3 jobs are waiting for a benchmark" in command("accounting_prune")[1]
    Benchmark.objects.create(site=site, type="HEPscore23", level=10)
    assert "3 jobs are due but not published" in command("accounting_prune")[1]
    assert (Job.objects.count(), CeRecord.objects.count()) == (3, 3)
    command("accounting_publish")
    assert "2025-10 will be frozen, and its 3 jobs" in command("accounting_prune", "--dry-run")[0]
    assert command("accounting_prune") == ("Removed 3 jobs.\n", "")


def test_a_clock_that_is_a_year_ahead_for_a_day_removes_nothing(site, retention, travel):
    source, folder = add_source(site, "farm")
    write_logs(folder, [recent_job()])
    read_source(source)
    for day in (365, 366):
        travel(day)
        assert "The clock says" in prune_site(retention).notes[0]
    travel(1)
    assert prune_site(Retention.objects.get()) == (0, [])
    assert Job.objects.count() == 1


def test_a_portal_that_was_off_for_long_believes_the_clock_after_three_days(
    farm, retention, travel
):
    write_logs(farm[1], [recent_job(id=9)])
    read_source(farm[0])
    removed = []
    for day in (100, 102, 103):
        travel(day)
        removed.append(prune_site(Retention.objects.get()).jobs)
    assert removed == [3, 0, 1]


def test_a_recent_job_bears_the_clock_out_at_once(farm, retention):
    retention.clock_believed_at -= timedelta(1000)
    write_logs(farm[1], [recent_job(id=9)])
    read_source(farm[0])
    assert prune_site(retention) == (3, [])


def test_a_thawed_month_is_read_again_with_its_late_jobs(farm, retention, travel):
    source, folder = farm
    prune_site(retention)
    write_logs(folder, [one_job(id=9, ended=OCTOBER + 9 * DAY)])
    read_source(source)
    assert october().late_jobs == 1

    command("accounting_thaw", "--month", "2025-10")
    assert "no longer frozen" in command("accounting_ingest")[1]

    assert (october().late_jobs, summarised_totals()["2025-10 atlas"]["jobs"]) == (0, 4)
    assert "it was thawed, and stays until" in prune_site(retention).notes[0]
    travel(7.5)
    retention.clock_believed_at = timezone.now()
    assert prune_site(retention).jobs == 4


@pytest.mark.parametrize("lost", ["lsb*", "blah*"])
@pytest.mark.parametrize("ending", ["--accept", "--cancel"])
def test_a_thaw_with_logs_missing_changes_no_total_unless_it_is_accepted(
    farm, retention, lost, ending
):
    source, folder = farm
    totals = summarised_totals()
    prune_site(retention)
    next(folder.rglob(lost)).unlink()
    thaw(october())
    read_source(source)
    assert prune_site(retention).jobs == 0
    assert (october().is_thawing, summarised_totals()) == (True, totals)

    command("accounting_thaw", "--month", "2025-10", ending)

    assert (summarised_totals() == totals) == (ending == "--cancel") == october().frozen
    with pytest.raises(CommandError, match="is not being thawed"):
        command("accounting_thaw", "--month", "2025-10", ending)


def test_logs_that_are_rewound_bring_no_late_jobs(farm, retention):
    prune_site(retention)
    assert command("accounting_ingest", "--source", "farm", "--replace")[0]["frozen"] >= 3
    assert october().late_jobs == 0


def test_the_row_of_an_old_log_goes_once_its_file_has_and_it_never_counts_again(farm, retention):
    source, folder = farm
    totals, rows = summarised_totals(), LogFile.objects.count()
    prune_site(retention)
    assert (LogFile.objects.count(), read_source(source).counts.read) == (rows, 0)
    moved = folder.rename(folder.with_name("archive"))
    prune_site(retention)
    assert not LogFile.objects.exists()
    moved.rename(folder)
    assert read_source(source).counts.added == 0
    assert summarised_totals() == totals


def test_retention_takes_old_jobs_and_their_names_out_of_saved_copies(
    site, farm, retention, travel
):
    source, folder = farm
    write_logs(folder, [recent_job(id=9, vo="kept")])
    read_source(source)
    copy = forget_jobs(site, source).copy
    assert b"atlas001" in gzip.decompress(copy.read_bytes())

    prune_site(retention)

    assert b"atlas001" not in gzip.decompress(copy.read_bytes())
    command("accounting_ingest", "--source", "farm", copy)
    assert Job.objects.get().record.vo == "kept"
    travel(100)
    retention.clock_believed_at = timezone.now()
    prune_site(retention)
    assert not copy.exists()
