"""Each correction through the admin and the API: it shows what it will do, and then does it."""

import os
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.retention import prune_site
from accounting.ingest.runs import read_source
from accounting.models import Job, LogFile, LogSource, PublishingSettings, RejectedRecord, Retention
from accounting.sources.files import uploads
from portal.core.models import Site
from tests.accounting.corrections.helpers import add_source, command, epoch, october, page, sacct

API = "/api/v1/accounting"
END = "2025-10-09T12:00:00"
LOG = sacct(1, END) + sacct(2, "2025-11-09T12:00:00")
CORRECTED = sacct(1, END, cores=8)


@pytest.fixture
def farm(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "log").write_text(LOG)
    read_source(source)
    return source


@pytest.fixture
def confirm(admin_client, run_tasks):
    """Go through a page's preview, see that it changed nothing, and confirm. Gives the preview."""

    def go(url, fields=None):
        before = list(Job.objects.values())
        preview = admin_client.post(url, fields) if fields is not None else admin_client.get(url)
        run_tasks()
        assert list(Job.objects.values()) == before
        reply = admin_client.post(url, {"previewed": preview.context["previewed"]})
        assert reply.status_code == 302
        assert {run.status for run in run_tasks()} <= {"succeeded"}
        return preview.text

    return go


def files(*texts):
    return [SimpleUploadedFile(f"log-{n}", text.encode()) for n, text in enumerate(texts)]


def upload(api, source, *texts, **options):
    body = {"file": files(*texts), **options}
    return api.post(f"{API}/log-sources/{source.pk}/upload/", body, format="multipart")


def cores():
    return Job.objects.get(job_id="1").processors


def test_a_month_is_forgotten_and_read_back_into_another_site_in_the_admin(site, farm, confirm):
    shown = confirm(page("logsource_forget", farm.pk), {"month": october().pk})
    assert "1 job and 0 CE records will be forgotten" in shown
    right, _ = add_source(Site.objects.create(name="RIGHT"), "farm", format="slurm")
    confirm(page("forgetting_read_back", site.forgettings.get().pk), {"source": right.pk})
    assert set(Job.objects.values_list("job_id", "site__name")) == {
        ("1", "RIGHT"),
        ("2", site.name),
    }


def test_jobs_are_forgotten_and_read_back_through_the_api(farm, api, run_tasks):
    url = f"{API}/log-sources/{farm.pk}/forget/"
    plan = api.post(url, {"month": "2025-10", "dry_run": True}).json()
    assert (plan["jobs"], plan["months"]) == (1, [{"month": "2025-10", "jobs": 1}])
    assert api.post(f"{url}?dry_run=true").status_code == 400
    assert api.post(url, {"month": "October"}).status_code == 400
    assert api.post(url).status_code == 202
    assert "Forgot 2 jobs" in run_tasks()[-1].result
    (done,) = api.get(f"{API}/forgotten-jobs/").json()["results"]
    assert (done["jobs"], done["month"], Job.objects.count()) == (2, None, 0)
    api.post(f"{API}/forgotten-jobs/{done['id']}/read-back/", {"source": farm.pk})
    assert "2 new jobs" in run_tasks()[-1].result


def test_a_limited_user_cannot_reach_into_another_site(site, farm, api_as, make_user):
    theirs, _ = add_source(other := Site.objects.create(name="OTHER"), "farm", format="slurm")
    api, done = api_as(make_user("accountant", only=[site])), forget_jobs(site, farm)
    assert (
        api.post(f"{API}/forgotten-jobs/{done.pk}/read-back/", {"source": theirs.pk}).status_code
        == 400
    )
    assert api.post(f"{API}/forgotten-jobs/no-source/", {"site": other.pk}).status_code == 400


@pytest.mark.parametrize(("answer", "left"), [("keep", 2), ("forget", 0)])
def test_deleting_a_source_in_the_admin_asks_about_its_jobs(
    site, farm, admin_client, confirm, answer, left
):
    assert "Should they go too?" in admin_client.get(page("logsource_delete", farm.pk)).text
    confirm(page("logsource_delete", farm.pk), {"jobs": answer})
    assert (LogSource.objects.count(), Job.objects.count()) == (0, left)
    confirm(page("forgetting_no_source"), {"site": site.pk})
    admin_client.post(reverse("admin:core_site_delete", args=[site.pk]), {"post": "yes"})
    assert not Site.objects.exists()


@pytest.mark.parametrize(("query", "status", "left"), [("", 204, 2), ("?forget_jobs=true", 202, 0)])
def test_the_api_keeps_a_deleted_sources_jobs_unless_asked(
    farm, api, run_tasks, query, status, left
):
    assert api.delete(f"{API}/log-sources/{farm.pk}/{query}").status_code == status
    run_tasks()
    assert (LogSource.objects.count(), Job.objects.count()) == (0, left)


def test_a_move_is_previewed_everywhere(farm, api, confirm, run_tasks):
    url, zone = f"{API}/log-sources/{farm.pk}/move/", {"time_zone": "Europe/Zurich"}
    assert api.post(url, zone | {"dry_run": True}).json()["jobs_to_zone"] == 2
    assert "no such time zone" in api.post(url, {"time_zone": "Zurich"}).text
    plan, _ = command("accounting_ingest", "--source", "farm", "--cluster", "a", "--dry-run")
    assert plan["jobs_to_cluster"] == 2
    assert "The times of 2 jobs" in confirm(page("logsource_move", farm.pk), zone)
    assert api.post(url, {"cluster": "a"}).status_code == 202
    run_tasks()
    assert Job.objects.values_list("cluster", "end_time").get(job_id="1") == (
        "a",
        epoch(END) - 7200,
    )


def test_an_upload_replaces_in_the_admin_only_once_it_is_confirmed(farm, admin_client, confirm):
    body = {"file": files(CORRECTED, sacct(3, END)), "replace": "on"}
    shown = confirm(admin_client.post(page("logsource_upload", farm.pk), body).url)
    assert all(part in shown for part in ("replace 1 stored job", "add 1 new job"))
    assert (cores(), Job.objects.count()) == (8, 3)


def test_an_upload_that_nobody_confirms_is_removed_after_a_day(
    farm, django_capture_on_commit_callbacks
):
    (log,) = uploads.unconfirmed(farm, uploads.keep(farm, files(CORRECTED)))
    read_source(farm)
    assert log.path.exists()
    farm.uploads.update(received_at=timezone.now() - timedelta(hours=25))
    with django_capture_on_commit_callbacks(execute=True):
        read_source(farm)
    assert (log.path.exists(), cores()) == (False, 1)


def test_a_file_with_no_row_is_removed_after_a_day_but_a_waiting_upload_is_not(site, farm):
    other, _ = add_source(site, "other", format="slurm")
    uploads.confirm(other, uploads.keep(other, files(CORRECTED)))
    other.uploads.update(received_at=timezone.now() - timedelta(30))
    waiting = other.uploads.get().path
    old, new = waiting.with_name("old"), waiting.with_name("new")
    for path in (old, new):
        path.touch()
    for path in (old, waiting):
        os.utime(path, (0, 0))
    read_source(farm)
    assert set(waiting.parent.iterdir()) == {waiting, new}


def test_an_upload_is_removed_with_its_source(farm, django_capture_on_commit_callbacks):
    (log,) = uploads.unconfirmed(farm, uploads.keep(farm, files(CORRECTED)))
    with django_capture_on_commit_callbacks(execute=True):
        farm.delete()
    assert not log.path.exists()


def test_an_upload_replaces_through_the_api_for_those_who_may(
    farm, api, api_as, make_user, run_tasks
):
    assert (
        upload(api_as(make_user("log uploader")), farm, CORRECTED, replace=True).status_code == 403
    )
    assert upload(api, farm, CORRECTED, replace=True, dry_run=True).json()["examples"] == ["1"]
    upload(api, farm, CORRECTED)
    run_tasks()
    assert cores() == 1
    upload(api, farm, CORRECTED, replace=True)
    assert "1 replaced jobs" in run_tasks()[-1].result
    assert cores() == 8


def test_an_upload_takes_all_its_files_or_none(farm, api, run_tasks):
    assert "log-1: " in upload(api, farm, sacct(3, END), "no log\n").json()["detail"]
    upload(api, farm, sacct(4, END), sacct(5, END))
    run_tasks()
    assert set(Job.objects.values_list("job_id", flat=True)) == {"1", "2", "4", "5"}


def test_an_upload_says_if_it_was_read_before_or_is_cut_short(farm, api, run_tasks):
    results, log = [], sacct(3, END) + sacct(4, END)
    for text in (log[:-50], log, log):
        upload(api, farm, text)
        results.append(run_tasks()[-1].result)
    assert ["cut short" in result for result in results] == [True, False, False]
    assert ["was read before" in result for result in results] == [False, False, True]
    assert Job.objects.count() == 4


def test_an_upload_cannot_be_read_again_and_keeps_its_rejected_records(site, farm, api, run_tasks):
    upload(api, farm, sacct(3, END) + sacct(4, END, elapsed="soon"))
    run_tasks()
    reply = api.post(f"{API}/log-files/{LogFile.objects.first().pk}/reread/")
    assert (reply.status_code, "Upload it again" in reply.text) == (400, True)
    forget_jobs(site, add_source(site, "neighbour")[0])
    read_source(farm)
    assert RejectedRecord.objects.count() == 1


@pytest.mark.parametrize("is_read_first", [False, True])
def test_a_log_that_was_corrected_in_place_replaces_when_it_is_read_again(
    farm, confirm, run_tasks, is_read_first
):
    run_tasks()
    file = LogFile.objects.get()
    with open(file.path, "w") as log:  # noqa: PTH123
        log.write(CORRECTED)
    if is_read_first:
        read_source(farm)
    assert (
        command("accounting_ingest", "--source", "farm", "--replace", "--dry-run")[0]["replaced"]
        == 1
    )
    assert "replace 1 stored job" in confirm(page("logfile_replace", file.pk))
    assert (cores(), LogFile.objects.filter(replaces=True).count()) == (8, 0)


def test_the_retention_form_names_the_months_before_it_saves(site, farm, admin_client, confirm):
    PublishingSettings.objects.create(site=site, enabled=False)
    body = {"site": site.pk, "months": 1}
    assert (
        "2025-10 will be frozen, and its 1 job"
        in admin_client.post(page("retention_add"), body).text
    )
    assert not Retention.objects.exists()
    unseen = admin_client.post(page("retention_add"), body | {"confirmed": "on"})
    assert not Retention.objects.exists()
    (switch,) = re.findall(r'<input [^>]*name="confirmed"[^>]*>', unseen.text)
    (shown,) = re.findall(r'value="(\w+)"', switch)
    admin_client.post(page("retention_add"), body | {"confirmed": shown})
    pk = Retention.objects.get().pk
    assert "2025-11 will be frozen" in admin_client.get(page("retention_change", pk)).text
    confirm(page("retention_prune", pk))
    assert not Job.objects.exists()


def test_a_frozen_month_is_thawed_in_the_admin_and_the_api(
    site, farm, api, admin_client, confirm, run_tasks
):
    PublishingSettings.objects.create(site=site, enabled=False)
    retention = Retention.objects.create(site=site, months=1)
    assert "to_thaw" not in admin_client.get(page("month_change", october().pk)).text
    assert api.post(f"{API}/months/{october().pk}/thaw/").status_code == 400
    prune_site(retention)
    assert "to_thaw" in admin_client.get(page("month_change", october().pk)).text
    assert "was frozen with 1 job" in confirm(page("month_thaw", october().pk))
    november = site.months.get(frozen=True)
    assert api.post(f"{API}/months/{november.pk}/thaw/").status_code == 202
    run_tasks()
    assert (Job.objects.count(), site.months.filter(frozen=True).count()) == (2, 0)


@pytest.mark.parametrize(
    "query", ["search=wn1.example.org", "search=a", "node=wn1", "has_gpus=true", "cluster=a"]
)
def test_jobs_are_found_by_node_gpus_and_cluster(farm, api, admin_client, query):
    Job.objects.update(node="other")
    Job.objects.filter(job_id="1").update(node="wn1", gpus=4, cluster="a")
    (job,) = api.get(f"{API}/jobs/?{query}").json()["results"]
    assert (job["node"], job["gpus"], job["cluster"]) == ("wn1", 4, "a")
    assert "wn1" in admin_client.get(page("job_change", job["id"])).text
