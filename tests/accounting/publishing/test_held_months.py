"""Months that went as job records, which APEL cannot correct by itself."""

import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounting.apel.history import take_back
from accounting.apel.overview import overviews
from accounting.apel.publishing import publish_site
from accounting.apel.reconciliation import Reconciliation
from accounting.apel.standing import Standing
from accounting.models import Job, Month, Publication, SentJobs
from portal.console.demo.sample_logs import ce_line, write_logs
from portal.console.services.findings import find
from portal.core.errors import Conflict
from portal.core.models import Site
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, run

JOBS = [one_job(id=1), one_job(id=2, ce=None), one_job(id=3, ended=OCTOBER + 5 * DAY)]


def findings(rule):
    return [finding for finding in find() if finding.rule == rule]


def publish(apel, *arguments):
    """Run the command and let APEL have the result. Gives what it said on standard error."""
    said = io.StringIO()
    call_command("accounting_publish", *arguments, stdout=io.StringIO(), stderr=said)
    apel.take_outbox()
    return said.getvalue()


def edit_job(job_id, **values):
    jobs = Job.objects.filter(job_id=job_id)
    jobs.update(**values) if values else jobs.delete()
    Month.objects.update(change_count=october().change_count + 1)


def late_ce_record(data_dir, job):
    with (data_dir / "logs" / "late.log").open("a") as log:
        log.write(ce_line(replace(job, ce="ce01.example.org")))
    load()


def remove_marks():
    SentJobs.objects.all().delete()
    last = Publication.objects.get()
    del last.ledger["job_keys"]
    last.save()


@pytest.fixture(params=["with marks", "without marks"])
def sent(request, site, apel):
    choose(site, message_format="jobs-v0.4", send_local_jobs=True)
    load(*JOBS)
    publish(apel)
    if request.param == "without marks":
        remove_marks()


CHANGES = {
    "benchmark": lambda site, _: load(benchmark="HEPscore23=11"),
    "rule": lambda site, _: site.mapping_rules.create(field="user", pattern="*", fqan="/cms"),
    "withheld DNs": lambda site, _: choose(site, withhold_dns=True),
    "site name": lambda site, _: Site.objects.update(name="RENAMED"),
    "late CE record": lambda _, data_dir: late_ce_record(data_dir, JOBS[1]),
    "VO left out": lambda site, _: choose(site, exclude_vos="atlas"),
    "job removed": lambda *_: edit_job(1),
    "job moved": lambda *_: edit_job(1, end_time=OCTOBER + 5 * DAY),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_apel_would_count_twice_holds_the_month(site, sent, apel, data_dir, change):
    before = apel.totals(site.name)
    CHANGES[change](site, data_dir)

    assert "2025-10 is held" in publish(apel)

    assert (apel.totals(site.name), apel.totals("RENAMED")) == (before, {})
    [finding] = findings("month_held")
    assert finding.severity == "serious"
    assert "records of the site EXAMPLE-SITE for 2025-10" in finding.way_out


def test_new_jobs_do_not_hold_a_month(site, sent, apel):
    load(one_job(id=4, ended=JOBS[0].ended - 1), one_job(id=5, ended=JOBS[0].ended + 1))
    publish(apel)
    assert apel.totals(site.name)["NumberOfJobs"] == 5


def test_old_jobs_that_first_go_after_an_upgrade_do_not_hold_a_month(site, apel, monkeypatch):
    ended = OCTOBER + DAY
    choose(site, message_format="jobs-v0.4", send_local_jobs=True, exclude_vos="cms")
    in_grace = one_job(id=2, ce=None, ended=ended + 60)
    load(one_job(id=1, vo="cms"), in_grace, one_job(id=3, ce=None), one_job(id=4, ended=ended + 90))
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: datetime.fromtimestamp(ended + DAY + 30, UTC))
        publish(apel)
    assert apel.totals(site.name)["NumberOfJobs"] == 2
    remove_marks()
    choose(site, exclude_vos="", close_after_days=10_000)
    publish(apel)
    assert apel.totals(site.name)["NumberOfJobs"] == 4


def test_a_correction_that_empties_no_key_goes(site, sent, apel):
    publish(apel)  # the first run after an upgrade notes what APEL has
    wall = apel.totals(site.name)["WallDuration"]
    edit_job(1, wall_duration=Job.objects.get(job_id=1).wall_duration + 7)
    publish(apel)
    assert apel.totals(site.name)["WallDuration"] == wall + 7


@pytest.fixture
def held(site, apel):
    choose(site, message_format="jobs-v0.4")
    load(*JOBS)
    publish(apel)
    load(benchmark="HEPscore23=20")
    publish(apel)
    return october()


@pytest.mark.parametrize("way", ["command", "api", "admin"])
def test_a_released_month_goes_afresh_in_the_present_format(
    site, held, apel, way, api, admin_client, run_tasks
):
    work = apel.totals(site.name)["NormalisedWallDuration"]
    apel.clear(site.name, "2025-10")
    choose(site, message_format="normalised-v0.4")
    if way == "command":
        publish(apel, "--month", "2025-10", "--release")
    elif way == "api":
        assert api.post(f"/api/v1/accounting/months/{held.pk}/release/").status_code == 202
    else:
        url = f"/admin/accounting/month/{held.pk}/release_month/"
        admin_client.post(url, {"_form_submitted": "true"})
    run_tasks()
    apel.take_outbox()

    assert apel.totals(site.name)["NormalisedWallDuration"] == 2 * work
    assert (apel.jobs, findings("month_held")) == ({}, [])
    assert api.post(f"/api/v1/accounting/months/{held.pk}/release/").status_code == 409


def test_undoing_the_change_sends_the_whole_month_in_case_apel_has_cleared_it(site, held, apel):
    before = apel.totals(site.name)
    apel.clear(site.name, "2025-10")
    load(benchmark="HEPscore23=10")
    publish(apel)
    assert (apel.totals(site.name), findings("month_held")) == (before, [])


def test_every_view_of_a_held_month_says_so(site, held, apel, api, admin_client):
    assert "What changed: benchmark" in publish(apel, "--month", "2025-10")
    assert "is held" in publish(apel, "--dry-run")
    page = admin_client.get(f"/admin/accounting/month/{held.pk}/change/").text
    assert "Please delete all job records" in page
    assert "release_month" in page
    assert api.get(f"/api/v1/accounting/months/{held.pk}/").data["is_held"]
    assert api.get(f"/api/v1/accounting/months/{held.pk}/preview/").data["message"] is None
    assert "held" in overviews([site])[site].problem
    assert json.loads(run("accounting_publish")) == []


def test_a_release_needs_its_month(held):
    with pytest.raises(CommandError, match="Name the month"):
        run("accounting_publish", "--release")


def test_a_held_month_that_never_left_can_be_taken_back(site):
    choose(site, message_format="jobs-v0.4")
    load(*JOBS)
    publish_site(site)
    load(benchmark="HEPscore23=20")
    assert publish_site(site) == []
    take_back(october())
    assert (outbox_texts(), findings("month_held")) == ([], [])
    assert len(publish_site(site)) == 1


def test_no_job_goes_under_a_key_that_was_not_noted(site):
    choose(site, message_format="jobs-v0.4")
    load(*JOBS)
    standing = Standing.of(october())
    assert standing.is_due
    site.benchmarks.update(level=11)
    with pytest.raises(Conflict, match="changed while it was being published"):
        list(standing.messages())


@pytest.mark.parametrize(("twin", "found"), [(JOBS[0], 1), (replace(JOBS[0], ce=None), 0)])
def test_two_clusters_jobs_that_would_overwrite_each_other_are_found(site, tmp_path, twin, found):
    choose(site, message_format="jobs-v0.4")
    load(JOBS[0])
    write_logs(tmp_path / "campus", [twin])
    run("accounting_ingest", "--source", "campus", "--cluster", "campus", str(tmp_path / "campus"))
    assert len(findings("jobs_overwritten")) == found
    publish_site(site)
    assert len(findings("jobs_overwritten")) == found


def test_a_month_of_overwritten_jobs_can_be_cleared_and_go_as_summaries(site, apel, tmp_path):
    choose(site, message_format="jobs-v0.4")
    for cluster in "a", "b":
        write_logs(tmp_path / cluster, [JOBS[0]])
        options = "--source", cluster, "--cluster", cluster, "--benchmark", "HEPSPEC=10"
        run("accounting_ingest", *options, str(tmp_path / cluster))
    publish(apel)
    assert apel.totals(site.name)["NumberOfJobs"] == 1
    assert "overwrite each other" in Reconciliation(october()).discrepancies[-1]

    apel.clear(site.name, "2025-10")
    choose(site, message_format="normalised-v0.4")
    publish(apel, "--month", "2025-10", "--release")

    assert (apel.totals(site.name)["NumberOfJobs"], findings("jobs_overwritten")) == (2, [])
