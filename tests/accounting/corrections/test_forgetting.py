import gzip
from itertools import count
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import transaction
from django.db.models import ProtectedError

from accounting.corrections import forgetting
from accounting.corrections.forgetting import begin_forgetting, forget_jobs, plan_forgetting
from accounting.corrections.scope import Scope
from accounting.ingest.runs import read_source
from accounting.models import (
    Account,
    Benchmark,
    CeRecord,
    DailyUsage,
    Identity,
    Job,
    Month,
    Summary,
)
from accounting.models.corrections import Forgetting
from accounting.sql import bulk
from portal.console.demo.sample_logs import ce_line, lsf_line, write_logs
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site
from tests.accounting.corrections.helpers import (
    FIRST_OF_OCTOBER,
    Killed,
    add_source,
    command,
    everything,
    kill_at,
)
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs
from tests.accounting.publishing.helpers import choose

pytestmark = pytest.mark.postgresql


@pytest.fixture
def farm(site):
    source, folder = add_source(site, "farm")
    write_logs(folder, some_jobs(30))
    read_source(source)
    return source


def test_forgetting_leaves_nothing_but_the_copy_and_the_logs_give_it_all_again(
    site, farm, run_tasks
):
    before = everything()
    planned, _ = command("accounting_forget", "--source", "farm", "--dry-run")
    assert everything() == before

    done, _ = command("accounting_forget", "--source", "farm")
    run_tasks()  # the run that was waiting must not read the logs back

    assert planned | {"saved_to": done["saved_to"]} == done
    assert (done["jobs"], done["ce_records"]) == (30, len(before[1]))
    assert not any(
        m.objects.exists() for m in (Job, CeRecord, Account, Identity, Summary, DailyUsage)
    )
    assert Path(done["saved_to"]).stat().st_mode & 0o077 == 0
    farm.refresh_from_db()
    assert not farm.enabled
    read_source(farm)
    assert everything() == before


def test_the_copy_gives_back_exactly_what_was_forgotten_however_often_it_is_read(site, farm):
    before, copy = everything(), forget_jobs(site, farm).copy
    assert command("accounting_ingest", "--source", "farm", copy)[0]["added"] == 30
    assert command("accounting_ingest", "--source", "farm", copy)[0]["added"] == 0
    assert everything() == before


@pytest.mark.parametrize("content", [b"", b"text", gzip.compress(b"[]\n", mtime=0)])
def test_a_file_that_is_no_copy_is_refused(site, tmp_path, content):
    (path := tmp_path / "a.forgotten.gz").write_bytes(content)
    with pytest.raises(CommandError, match="not a whole copy"):
        command("accounting_ingest", path)


def test_a_copy_is_not_read_into_a_source_of_another_format(site, farm):
    copy = forget_jobs(site, farm).copy
    with pytest.raises(CommandError, match="format lsf were left out"):
        command("accounting_ingest", "--format", "pbs", copy)
    assert not Job.objects.exists()


def test_forgetting_that_is_killed_at_every_step_loses_nothing(site, farm, monkeypatch):
    monkeypatch.setattr(forgetting, "ROWS_AT_ONCE", 7)
    before, delete_each, deletions = everything(), bulk.delete_each, count()

    def dies_after_saving(*arguments):
        if next(deletions) in (1, 7):
            raise Killed
        return delete_each(*arguments)

    monkeypatch.setattr(bulk, "delete_each", dies_after_saving)
    kills = 0
    while not Forgetting.objects.exclude(finished_at=None).exists():
        try:
            forget_jobs(site, farm, progress=kill_at(2))
        except Killed:
            kills += 1
            with pytest.raises(Conflict, match="being forgotten"):
                read_source(farm)

    done = Forgetting.objects.get()
    assert kills > 2
    assert (done.jobs, Job.objects.count(), CeRecord.objects.count()) == (30, 0, 0)
    counts, _ = command("accounting_ingest", "--source", "farm", done.copy)
    assert counts["duplicates"] == 0
    assert everything() == before


def test_one_month_is_forgotten_but_for_the_ce_records_that_the_next_one_uses(site):
    source, folder = add_source(site, "farm")
    november = OCTOBER + 31 * DAY
    write_logs(folder, [one_job(id=1), one_job(id=2, ended=november + 60)])
    read_source(source)
    before = everything()

    done = forget_jobs(site, source, FIRST_OF_OCTOBER)

    assert (done.jobs, done.ce_records) == (1, 1)
    assert [(job.job_id, job.record.vo) for job in Job.objects.all()] == [("2", "atlas")]
    assert CeRecord.objects.get().job_id == "2"
    assert read_source(source).counts.added == 1
    assert everything() == before


def test_another_source_of_the_cluster_gives_the_jobs_that_it_took_for_duplicates(site, farm):
    (twin, folder), (apart, elsewhere) = (
        add_source(site, "twin"),
        add_source(site, "b", cluster="b"),
    )
    write_logs(folder, some_jobs(30))
    write_logs(elsewhere, some_jobs(5))
    assert [read_source(source).counts.added for source in (twin, apart)] == [0, 5]
    forget_jobs(site, farm)
    assert read_source(twin).counts.added == 30
    assert read_source(apart).counts.read == 0


def test_jobs_become_local_when_their_ce_source_is_forgotten(site):
    (batch, batch_logs), (ce, ce_logs) = add_source(site, "batch"), add_source(site, "ce")
    (batch_logs / "log").write_text(lsf_line(one_job()))
    (ce_logs / "log").write_text(ce_line(one_job()))
    for source in (batch, ce):
        read_source(source)
    forget_jobs(site, ce)
    assert Summary.objects.get().infrastructure == "local"


def test_what_records_no_source_is_named_and_can_be_forgotten_by_itself(site, farm):
    records = CeRecord.objects.update(source=None)
    done, warned = command("accounting_forget", "--source", "farm")
    assert (done["jobs"], done["ce_records"]) == (30, 0)
    assert f"{records} CE records of EXAMPLE-SITE record no source" in warned
    assert command("accounting_forget", "--no-source")[0]["ce_records"] == records


def test_a_deleted_source_leaves_its_jobs_which_can_still_be_forgotten(site, farm):
    farm.delete()
    assert plan_forgetting(Scope(site, None)).jobs == 30
    forget_jobs(site, None)
    assert (Job.objects.count(), CeRecord.objects.count()) == (0, 0)


def test_a_source_is_kept_and_takes_no_other_forgetting_while_one_is_unfinished(site, farm):
    begin_forgetting(Scope(site, farm, FIRST_OF_OCTOBER))
    with pytest.raises(ProtectedError):
        farm.delete()
    with pytest.raises(Conflict, match="2025-10 is still being forgotten"):
        forget_jobs(site, farm)


def test_mistakes_are_refused_with_the_way_out(site, farm):
    with pytest.raises(CommandError, match=r'no log source "fram"\. It has "farm"'):
        command("accounting_forget", "--source", "fram")
    Month.objects.update(frozen=True)
    with pytest.raises(Refusal, match="Thaw it first"):
        forget_jobs(site, farm, FIRST_OF_OCTOBER)


def test_a_site_can_be_deleted_once_its_jobs_are_forgotten_and_withdrawn(
    site, farm, django_capture_on_commit_callbacks
):
    Benchmark.objects.create(site=choose(site), type="HEPscore23", level=10)
    command("accounting_publish")
    with pytest.raises(ProtectedError):
        site.delete()
    copy = forget_jobs(site, farm).copy
    with pytest.raises(Conflict, match="APEL still has jobs"), transaction.atomic():
        site.delete()
    command("accounting_publish")
    with django_capture_on_commit_callbacks(execute=True):
        site.delete()
    assert (Site.objects.count(), Month.objects.count(), copy.exists()) == (0, 0, False)
