"""Findings from stored data: what is found, where it leads, and when it goes."""

import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounting.apel.publishing import publish_site
from accounting.ingest.runs import read_source
from accounting.models import Broker, LogSource, Publication, RejectedRecord
from cloudsched.models import Cloud, Group, Poll
from portal.console.models import CloudLink, Finding, SourceLink
from portal.console.services.findings import find, refresh_findings
from portal.core.files import data_folder
from portal.core.models import Change, Site
from tests.accounting.publishing.broker import make_identity
from tests.cloudsched import examples


def found():
    return {(finding.rule, finding.subject, finding.severity) for finding in find()}


def printed(*arguments):
    output = io.StringIO()
    call_command("findings", "--format=json", *arguments, stdout=output)
    return [(row["severity"], row["subject"]) for row in json.loads(output.getvalue())]


def ago(**span):
    return timezone.now() - timedelta(**span)


def test_a_site_in_good_order_has_none(farm, run_jobs):
    run_jobs()
    assert found() == set()


def test_a_finding_leads_to_a_filled_in_form_and_goes_once_that_is_saved(
    farm, run_jobs, admin_client
):
    run_jobs()
    run_jobs(queue="long & slow")
    refresh_findings()
    assert 'value="long &amp; slow"' in admin_client.get(Finding.objects.get().fix_url).text
    farm.shares.create(name="long & slow")
    refresh_findings()
    assert not Finding.objects.exists()


def test_a_link_narrows_the_comparison_to_one_resource(site, farm, source, run_jobs):
    site.resources.create(name="other", assigned_vos=["cms"])
    run_jobs(vo="cms")
    assert found() == set()
    SourceLink.objects.create(source=source, resource=farm)
    assert found() == {("vo_unassigned", "cms", "warning")}


def test_a_draft_declares_nothing(site, farm, run_jobs):
    site.resources.create(name="draft", assigned_vos=["cms"], is_draft=True)
    run_jobs(vo="cms")
    assert found() == {("vo_unassigned", "cms", "warning")}


def test_a_source_is_linked_within_its_own_site(api, source):
    elsewhere = Site.objects.create(name="OTHER").resources.create(name="farm")
    reply = api.post("/api/v1/source-links/", {"source": source.pk, "resource": elsewhere.pk})
    assert reply.json()["errors"] == {"resource": ["Choose a resource of EXAMPLE-SITE."]}


def test_two_clouds_in_one_project_count_its_quota_once(farm):
    clouds = [examples.cloud(name, quota={"cores": 64}, **examples.SHARED) for name in "ab"]
    examples.store(examples.group("atlas", *clouds))
    CloudLink.objects.create(resource=farm, group=Group.objects.get())
    (finding,) = find()
    assert finding.fix_url.endswith("?number_logical_cpus=64")


def test_a_source_is_silent_after_a_day(farm, run_jobs):
    assert found() == {("source_silent", "lsf", "warning")}
    run_jobs()
    LogSource.objects.update(last_job_at=ago(hours=25))
    assert found() == {("source_silent", "lsf", "serious")}


def test_a_source_of_ce_logs_alone_is_not_silent_while_they_grow(farm, source):
    line = '"timestamp=2026-01-01 10:00:00" "ceID=ce01.example.org" "lrmsID=1" "localUser=1"\n'
    (data_folder("logs") / "blahp.log").write_text(line)
    read_source(source)
    assert found() == set()


def test_a_stopped_cron_job_is_noticed_by_its_missing_jobs(farm, run_jobs):
    run_jobs(ended=int(ago(days=4).timestamp()))
    LogSource.objects.update(enabled=False)
    assert found() == {("source_silent", "lsf", "warning")}


def test_rejected_records_lead_to_their_lines(farm, run_jobs, admin_client):
    (data_folder("logs") / "broken").write_text('"JOB_FINISH" "9.13" oops\n')
    run_jobs()
    (finding,) = find()
    assert finding.rule == "records_rejected"
    assert admin_client.get(finding.fix_url).context["cl"].result_count == 1


def test_silencing_rejected_records_does_not_hide_later_ones(farm, run_jobs):
    (data_folder("logs") / "broken").write_text('"JOB_FINISH" "9.13" oops\n')
    run_jobs()
    RejectedRecord.objects.update(rejected_at=ago(days=2))
    refresh_findings()
    Finding.objects.update(silence_reason="A full disk")
    assert printed() == []
    (data_folder("logs") / "broken-too").write_text('"JOB_FINISH" "9.13" again\n')
    run_jobs()
    assert printed() == [("warning", "lsf")]


def test_messages_in_the_outbox_become_serious_after_a_day(site, farm, run_jobs):
    run_jobs()
    publish_site(site)
    assert found() == {("outbox_waiting", site.name, "notice")}
    Publication.objects.update(published_at=ago(hours=25))
    assert found() == {("outbox_waiting", site.name, "serious")}


def test_certificates_are_reported_thirty_days_ahead(db, tmp_path, monkeypatch):
    certificate = make_identity(tmp_path, "host").certificate.read_text()  # lasts 20 days
    Broker.objects.create(host="localhost", port=9, certificate=certificate)
    Group.objects.create(name="atlas", worker_cert=certificate)
    assert found() == {("certificate_expiring", name, "warning") for name in ("localhost", "atlas")}
    earlier = ago(days=11)
    monkeypatch.setattr(timezone, "now", lambda: earlier)
    assert found() == set()


@pytest.mark.parametrize(("failures", "severity"), [(1, "warning"), (3, "serious")])
def test_a_failing_poll_is_serious_once_it_lasts(db, failures, severity):
    examples.store(examples.group("atlas", examples.cloud("north")))
    Cloud.objects.update(is_polled=True)
    cloud = Cloud.objects.get()
    Poll.objects.create(group=cloud.group, cloud=cloud, started_at=ago(), failures=failures)
    assert found() == {("poll_failing", "north", severity)}


def test_a_silence_is_logged_and_outlasts_the_findings_absence(farm, source, api):
    (row,) = api.get("/api/v1/findings/").json()["results"]
    api.patch(f"/api/v1/findings/{row['id']}/", {"silence_reason": "Being set up"})
    assert Change.objects.first().changes == {"silence_reason": ["", "Being set up"]}
    for enabled in (False, True):
        LogSource.objects.update(enabled=enabled)
        refresh_findings()
        assert Finding.objects.get(silence_reason="Being set up").is_open == enabled
    assert printed() == []
    assert printed("--silenced") == [("warning", "lsf")]


def test_the_command_judges_one_month_or_one_site(farm, run_jobs):
    run_jobs(vo="cms", ended=int(datetime(2024, 3, 10, tzinfo=UTC).timestamp()))
    Site.objects.create(name="OTHER")
    assert printed() == []
    assert printed("--month=2024-03") == [("warning", "cms")]
    assert printed("--month=2024-03", "--site=other") == []


@pytest.mark.parametrize("argument", ["--month=2024-13", "--month=March", "--site=nowhere"])
def test_the_command_names_a_bad_argument(site, argument):
    with pytest.raises(CommandError, match=argument.partition("=")[2]):
        printed(argument)
