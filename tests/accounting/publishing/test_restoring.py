"""What publishing does after a restore. The system tests restore a real backup."""

import shutil

import pytest
from django.core.management import CommandError

from accounting.apel.history import take_back
from accounting.apel.overview import overviews
from accounting.apel.publishing import publish_site
from accounting.apel.sent_record import sites_in
from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.retention import prune_site
from accounting.models import HeldMonth, Retention
from accounting.tasks.publishing import publish
from portal.console.services.findings import find
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site
from tests.accounting.corrections.helpers import command
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, pending, run
from tests.accounting.publishing.restores import Backup

pytestmark = pytest.mark.postgresql

MONTHS = "/api/v1/accounting/months/"


def paused():
    return [finding for finding in find() if finding.rule == "publishing_paused"]


def jobs_at(apel, *names):
    apel.take_outbox()
    return [apel.totals(name)["NumberOfJobs"] for name in names or ["EXAMPLE-SITE"]]


@pytest.fixture
def backup(site, apel, api, admin_client):
    Site.objects.create(name="NO-ACCOUNTING")
    load(one_job())
    publish_site(site)
    apel.take_outbox()
    return Backup()


def test_nothing_is_published_by_any_way_while_a_finding_says_why(site, backup, api, run_tasks):
    backup.restore()
    load(one_job(id=2))
    publish.request(site)
    assert "restored from a backup of 2025-11-01" in run_tasks()[-1].result
    for options in [], ["--month=2025-10", f"--site={site}"], ["--approve"]:
        assert "Add --resume" in command("accounting_publish", *options)[1]
    assert "paused" in api.post(f"{MONTHS}{october().pk}/publish/").data["detail"]
    assert (publish_site(site), outbox_texts()) == ([], [])
    [finding] = paused()
    assert (finding.severity, finding.subject) == ("serious", site.name)
    assert "has the record" in finding.evidence
    assert "paused" in overviews([site])[site].problem


@pytest.mark.parametrize("way", ["command", "api", "admin"])
def test_resuming_is_shown_first_and_sends_the_summaries_again(
    site, backup, way, api, admin_client, run_tasks
):
    backup.restore()
    load(one_job(id=2))
    if way == "command":
        shown = run("accounting_publish", "--resume", "--dry-run")
    elif way == "api":
        shown = api.post(f"{MONTHS}resume/", {"site": site.pk, "dry_run": True}).text
    else:
        page = admin_client.post(paused()[0].fix_url, {"site": site.pk})
        shown = page.text
    assert ("+100.0%" in shown, len(paused()), outbox_texts()) == (True, 1, [])
    if way == "command":
        run("accounting_publish", "--resume")
    elif way == "api":
        assert api.post(f"{MONTHS}resume/", {"site": site.pk}).status_code == 202
    else:
        admin_client.post(paused()[0].fix_url, {"previewed": page.context["previewed"]})
    run_tasks()
    assert (paused(), len(outbox_texts())) == ([], 2)
    with pytest.raises(CommandError, match="not paused"):
        run("accounting_publish", "--resume")


def test_only_the_sites_own_accountant_resumes(site, backup, api_as, make_user):
    backup.restore()
    for user, status in (make_user("viewer"), 403), (make_user("accountant", only=[]), 400):
        assert api_as(user).post(f"{MONTHS}resume/", {"site": site.pk}).status_code == status
    assert paused()


def rename(site):
    site.name = "RENAMED"
    site.save()


@pytest.mark.parametrize("edit", [lambda site: choose(site, withhold_dns=True), rename])
@pytest.mark.parametrize("is_closed", [False, True])
def test_an_edit_that_is_not_repeated_is_withdrawn(site, backup, apel, edit, is_closed):
    edit(site)
    publish_site(site)
    apel.take_outbox()
    sent = dict(apel.summaries)
    backup.restore()
    choose(site, close_after_days=0 if is_closed else 10)
    run("accounting_publish", "--resume")
    assert (len(pending()), outbox_texts() == []) == (is_closed, is_closed)
    run("accounting_publish", "--approve")
    assert jobs_at(apel, "EXAMPLE-SITE", "RENAMED") == [1, 0]
    assert apel.summaries != sent


@pytest.mark.parametrize("message_format", ["normalised-v0.4", "jobs-v0.4"])
def test_a_month_waits_until_the_jobs_read_after_the_backup_are_back(site, apel, message_format):
    choose(site, message_format=message_format)
    load(one_job())
    backup = Backup()
    load(one_job(id=2))
    publish_site(site)
    backup.restore()
    run("accounting_publish", "--resume")
    assert [(row["sent_jobs"], row["jobs"]) for row in pending()] == [(2, 1)]
    assert (outbox_texts(), HeldMonth.objects.count()) == ([], 0)
    load()
    publish_site(site)
    assert (pending(), jobs_at(apel)) == ([], [2])


def test_late_jobs_of_another_ce_do_not_stand_in_and_fewer_can_be_approved(
    site, backup, apel, data_dir
):
    load(one_job(id=2))
    publish_site(site)
    apel.take_outbox()
    backup.restore()
    shutil.rmtree(data_dir / "logs")
    load(one_job(id=3, ce="other.example.org"), one_job(id=4, ce="other.example.org"))
    run("accounting_publish", "--resume")
    assert jobs_at(apel) == [2]
    run("accounting_publish", "--approve")
    assert jobs_at(apel) == [3]


def test_a_month_keeps_the_format_in_which_it_went_after_the_backup(site, apel):
    load(one_job())
    backup = Backup()
    publish_site(choose(site, message_format="jobs-v0.4"))
    apel.take_outbox()
    backup.restore()
    run("accounting_publish", "--resume")
    assert jobs_at(apel) == [1]


def test_a_site_that_was_added_after_the_backup_comes_back_with_what_it_sent(db, data_dir):
    backup = Backup()
    load(one_job())
    publish_site(choose(Site.objects.get()))
    backup.restore()
    assert (october().publications.get().jobs, len(paused())) == (1, 1)
    assert [each.id for each in sites_in(data_dir)] == [Site.objects.get().pk]


def test_a_correction_that_the_restore_undid_waits_and_the_page_says_why(site, admin_client):
    load(one_job(id=1), one_job(id=2))
    publish_site(choose(site, close_after_days=0))
    backup = Backup()
    forget_jobs(site, site.log_sources.get())
    run("accounting_publish", "--approve")
    backup.restore()
    run("accounting_publish", "--resume")
    assert [(row["sent_jobs"], row["jobs"]) for row in pending()] == [(0, 2)]
    assert "as in the backup" in admin_client.get("/admin/accounting/month/approval/").text


def test_messages_that_left_after_the_backup_cannot_be_taken_back(site, apel):
    load(one_job())
    publish_site(site)
    backup = Backup()
    apel.take_outbox()
    backup.restore()
    with pytest.raises(Conflict, match="have left"):
        take_back(october())


def test_a_month_that_was_taken_back_after_the_backup_stays_so(site):
    load(one_job())
    publish_site(site)
    backup = Backup()
    take_back(october())
    backup.restore()
    assert (october().publications.count(), outbox_texts()) == (0, [])


@pytest.mark.parametrize("fault", ["gone", "damaged", "older"])
def test_a_lost_record_is_said_to_be_lost_at_every_restore(site, backup, data_dir, tmp_path, fault):
    folder = data_dir / "apel/sent"
    older = shutil.copytree(folder, tmp_path / "older")
    load(one_job(id=2))
    publish_site(site)
    if fault == "damaged":
        next(folder.glob("*/2025-10.*")).write_text("{")
    else:
        shutil.rmtree(folder)
    if fault == "older":
        backup = Backup()
        shutil.copytree(older, folder)
    for _ in range(2):
        backup.restore()
        publish_site(site)
        assert "APEL may hold more" in paused()[0].evidence


def test_on_a_new_host_the_record_is_read_from_the_old_data_folder(
    site, backup, apel, data_dir, tmp_path
):
    publish_site(choose(site, withhold_dns=True))
    apel.take_outbox()
    with pytest.raises(Refusal, match="has no record"):
        backup.restore(sent=tmp_path)
    shutil.move(data_dir / "apel", tmp_path)
    backup.restore(sent=tmp_path)
    assert "has the record" in paused()[0].evidence
    run("accounting_publish", "--resume")
    assert jobs_at(apel) == [1]


def test_retention_and_deleting_the_site_reach_the_record(
    site, apel, data_dir, django_capture_on_commit_callbacks
):
    def marks():
        return [month.read()[1] for each in sites_in(data_dir) for month in each.months]

    choose(site, message_format="jobs-v0.4")
    load(one_job())
    publish_site(site)
    apel.take_outbox()
    run("accounting_publish")
    assert marks() != [{}]
    prune_site(Retention.objects.create(site=site, months=1))
    assert marks() == [{}]
    publish_site(other := Site.objects.create(name="OTHER"))
    assert len(list(sites_in(data_dir))) == 2
    with django_capture_on_commit_callbacks(execute=True):
        other.delete()
    assert [each.names for each in sites_in(data_dir)] == [[site.name]]
