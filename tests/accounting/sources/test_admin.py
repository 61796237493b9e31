"""The source form with its preview, the state that a source shows, and connecting a host."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounting.domain.log_formats import LOG_FORMATS
from accounting.ingest.runs import read_source
from accounting.models import Job, LogFile, LogSource, Shipper
from accounting.sources.health import state_of, with_facts
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_logs import lsf_line, write_logs
from portal.core.locks import exclusive
from portal.core.models import Change, Site
from tests.accounting.ingest.helpers import one_job
from tests.accounting.sources.ads import write_job_files
from tests.sample_logs import SAMPLE_LOGS

pytestmark = pytest.mark.postgresql

SOURCES = "/admin/accounting/logsource/"
SHIPPERS = "/admin/accounting/shipper/"


def preview(client, site, log_format, paths, source=""):
    fields = {"site": site.pk, "format": log_format, "paths": paths, "time_zone": "UTC"}
    return client.post(f"{SOURCES}{source and f'{source.pk}/'}preview/", fields).text


def cells(page):
    return re.findall(r"<td[^>]*>(.*?)</td>", page)


def test_every_format_has_its_guide(admin_client):
    page = admin_client.get(reverse("admin:accounting_logsource_add")).text
    assert re.findall(r"x-show=\"format == '(.*?)'\"", page) == list(LOG_FORMATS)


@pytest.mark.parametrize(
    ("kind", "submit_host"),
    [
        ("lsf", "ce01.example.org:8443/cream-lsf-grid"),
        ("history", "ce01.example.org:9619/ce01.example.org-condor"),
        ("arc", "arcrest:https://ce01.example.org:443/arex"),
        ("arc-ce", "arcrest:https://ce01.example.org:443/arex"),
    ],
)
def test_the_preview_credits_the_first_jobs_and_stores_nothing(
    admin_client, site, logs, kind, submit_host
):
    site.benchmarks.create(type="HEPscore23", level=12.5)
    jobs, changes = [one_job(id=n) for n in range(1, 30)], Change.objects.count()
    if log := SAMPLE_LOGS.get(kind):
        write_logs(logs, jobs, log)
    else:
        write_database(logs / "accounting.db", jobs)
    shown = cells(preview(admin_client, site, log.format if log else kind, logs))
    assert len(shown) == 10 * 5
    assert shown[1:5] == ["2025-10-02 00:00", "atlas", submit_host, "12.50 HEPscore23"]
    assert not any(model.objects.exists() for model in (Job, LogFile, LogSource))
    assert Change.objects.count() == changes


def test_the_preview_says_what_is_missing_or_wrong(admin_client, site, logs):
    write_job_files(logs / "history", [1])
    (logs / "lsb.acct").write_text(lsf_line(one_job()))
    page = preview(admin_client, site, "htcondor", logs)
    for said in ("This is a log of LSF", "A job with no VO", "counts for no work"):
        assert said in page
    assert "There is no such file" in preview(admin_client, site, "lsf", logs / "typo")
    assert "is not a full path in a folder" in preview(admin_client, site, "lsf", "/etc")


def test_a_source_with_no_paths_previews_its_latest_jobs(admin_client, source, logs):
    write_logs(logs, [one_job(id=7)])
    read_source(source)
    assert cells(preview(admin_client, source.site, "lsf", "", source))[0] == "7"


def test_a_limited_user_cannot_reach_another_folder_by_renaming_their_site(site, make_user, logs):
    write_logs(logs / "OTHER", [one_job()])
    client = Client()
    client.force_login(make_user("accountant", only=[site]))
    site.name = "OTHER"
    site.save()
    assert "is not a full path in a folder" in preview(client, site, "lsf", logs / "OTHER")
    Site.objects.update(log_folder="")
    assert "This site has no log folder" in preview(client, site, "lsf", logs / "OTHER")


def test_the_state_follows_the_facts(source, logs):
    def state(hours=0):
        return state_of(
            with_facts(LogSource.objects.all()).get(), timezone.now() + timedelta(hours=hours)
        )

    assert state() == "not scheduled"
    LogSource.objects.update(enabled=True)
    assert state() == "not read yet"
    read_source(source)
    assert state() == "no jobs yet"
    write_logs(logs, [one_job()])
    read_source(source)
    assert (state(), state(hours=25)) == ("OK", "silent")
    with (logs / "lsb.acct").open("a") as log:
        log.write("Not a record.\n")
    read_source(source)
    assert state() == "records rejected"
    shipper = Shipper.objects.create(source=source, host="batch")
    assert state(hours=2) == "host silent"
    LogSource.objects.update(unfinished=True)
    assert state() == "interrupted"
    shipper.last_error = "sacct: It failed."
    shipper.save()
    assert state() == "error"


def test_a_source_is_reading_only_while_its_lock_is_held(source, monkeypatch):
    LogSource.objects.update(unfinished=True)
    monkeypatch.setattr("portal.core.locks.connection", type("Files", (), {"vendor": "sqlite"}))
    with exclusive(source.lock_name):  # a file's, as PostgreSQL grants one session a lock twice
        assert state_of(with_facts(LogSource.objects.all()).get(), timezone.now()) == "reading"


@pytest.mark.parametrize("url", [SHIPPERS, "/admin/console/sourcelink/"])
def test_two_sites_sources_of_one_name_are_told_apart(admin_client, source, url):
    LogSource.objects.create(site=Site.objects.create(name="OTHER"), name=source.name)
    page = admin_client.get(f"{url}add/").text
    assert re.findall(r"LSF \((.*?)\)</option>", page) == ["EXAMPLE-SITE", "OTHER"]


def test_the_lines_are_shown_once_and_only_over_https(admin_client, source):
    fields = {"source": source.pk, "host": "batch", "paths": "/logs/it's $(here)\nEND"}
    assert "END is not a full path" in admin_client.post(f"{SHIPPERS}add/", fields).text
    fields["paths"] = "/logs/it's $(here)"
    assert "only over HTTPS" in admin_client.post(f"{SHIPPERS}add/", fields, follow=True).text
    assert not Shipper.objects.exists()

    lines = admin_client.post(f"{SHIPPERS}add/", fields, secure=True).context["lines"]
    assert re.search(r"<<'END'\n\{.*\"/logs/it's \$\(here\)\".*\}\nEND\n", lines)
    token, shipper = re.search(r"sps_[\w-]+", lines)[0], Shipper.objects.get()
    assert token not in admin_client.get(f"{SHIPPERS}{shipper.pk}/change/").text
    again = admin_client.post(f"{SHIPPERS}{shipper.pk}/install/", secure=True).context["lines"]
    assert token not in again
    assert Shipper.objects.get().digest != shipper.digest
