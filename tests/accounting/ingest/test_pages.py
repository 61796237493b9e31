"""What the admin and the API show of jobs, and to whom."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounting.ingest.runs import read_source
from accounting.models import Benchmark, Job, LogFile, RejectedRecord
from portal.console.demo.sample_logs import ce_line, write_logs
from portal.core.models import Site
from tests.accounting.ingest.helpers import OCTOBER, one_job

API = "/api/v1/accounting"
MODELS = {
    "job": "jobs",
    "cerecord": "ce-records",
    "summary": "summaries",
    "account": "batch-accounts",
    "identity": "grid-identities",
    "rejectedrecord": "rejected-records",
}


@pytest.fixture
def jobs(source, logs):
    Benchmark.objects.create(site=source.site, type="HEPSPEC", level=12)
    array = [one_job(id=8, index=n, ce=None, vo="cms", queue="local") for n in (1, 2)]
    write_logs(logs, [one_job(id=7, ended=OCTOBER - 1), *array])
    (logs / "more").write_text(ce_line(one_job(id=9)) + "atlas001 junk\n")
    read_source(source)


def admin_list(client, model, **query):
    reply = client.get(reverse(f"admin:accounting_{model}_changelist"), query)
    return list(reply.context["cl"].result_list)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"search": "7"}, {"7"}),
        ({"search": "8"}, {"8[1]", "8[2]"}),
        ({"search": " 8[2]"}, {"8[2]"}),
        ({"search": "cn=ATLAS001"}, {"7"}),
        ({"search": "cms001"}, {"8[1]", "8[2]"}),
        ({"search": "nobody"}, set()),
        ({"month": "2025-09"}, {"7"}),
        ({"queue": "local"}, {"8[1]", "8[2]"}),
        ({"infrastructure": "grid"}, {"7"}),
    ],
)
def test_the_admin_and_the_api_find_the_same_jobs(api, admin_client, jobs, query, found):
    assert {job["local_job_id"] for job in api.get(f"{API}/jobs/", query).data["results"]} == found
    query = {"q" if name == "search" else name: value for name, value in query.items()}
    assert set(map(str, admin_list(admin_client, "job", **query))) == found


def test_a_job_is_shown_with_its_ce_record_and_benchmark_applied(api, jobs):
    (job,) = api.get(f"{API}/jobs/", {"search": "7"}).json()["results"]
    assert (job["vo"], job["benchmark_type"], job["benchmark_level"]) == ("atlas", "HEPSPEC", 12)
    assert job["global_user_name"] == "/DC=org/DC=example/OU=Robots/CN=atlas001"


def test_ce_records_can_be_listed_by_whether_they_matched(api, admin_client, jobs):
    (record,) = api.get(f"{API}/ce-records/", {"matched": False}).data["results"]
    assert [str(row) for row in admin_list(admin_client, "cerecord", matched="no")] == ["9"]
    assert record["job_id"] == "9"


@pytest.mark.parametrize("model", MODELS)
def test_names_and_dns_are_withheld_from_a_viewer(client, api_as, make_user, jobs, model):
    def everything_shown_to(user):
        client.force_login(user)
        pages = [reverse(f"admin:accounting_{model}_changelist")]
        rows = admin_list(client, model)
        pages += [reverse(f"admin:accounting_{model}_change", args=[row.pk]) for row in rows]
        return [
            "".join(client.get(page).text for page in pages),
            api_as(user).get(f"{API}/{MODELS[model]}/").text,
        ]

    assert all("atlas001" in text for text in everything_shown_to(make_user("accountant")))
    for text in everything_shown_to(make_user("viewer")):
        assert "atlas001" not in text
        assert "cms001" not in text
    assert admin_list(client, model, q="atlas001") == []


@pytest.mark.parametrize("route", MODELS.values())
def test_a_limited_user_sees_only_their_own_sites_rows(api_as, make_user, site, jobs, route):
    outsider = make_user("accountant", only=[Site.objects.create(name="OTHER")])
    assert api_as(outsider).get(f"{API}/{route}/").data["results"] == []
    assert api_as(make_user("accountant", only=[site])).get(f"{API}/{route}/").data["results"]


def test_paging_gives_each_job_once_though_many_end_in_one_second(api, source, logs):
    write_logs(logs, [replace(one_job(id=8, ce=None), index=n) for n in range(1, 1203)])
    read_source(source)
    ids, page = [], f"{API}/jobs/?page_size=550"
    while page and len(ids) < 2000:
        reply = api.get(page).data
        ids, page = ids + [job["id"] for job in reply["results"]], reply["next"]
    assert sorted(ids) == sorted(Job.objects.values_list("pk", flat=True))


def test_listing_jobs_never_counts_them(api, admin_client, jobs):
    with CaptureQueriesContext(connection) as queries:
        assert len(admin_list(admin_client, "job")) == 3
        assert len(api.get(f"{API}/jobs/").data["results"]) == 3
    on_jobs = [query["sql"] for query in queries if 'FROM "accounting_job"' in query["sql"]]
    assert on_jobs
    assert all("LIMIT" in sql and "COUNT" not in sql for sql in on_jobs)


def test_a_files_page_leads_to_its_rejected_lines_which_can_be_retried(admin_client, jobs):
    record = RejectedRecord.objects.get()
    lines = f"{reverse('admin:accounting_rejectedrecord_changelist')}?file={record.file_id}"
    page = admin_client.get(reverse("admin:accounting_logfile_change", args=[record.file_id]))
    assert lines in page.text
    assert "more, line 2" in admin_client.get(lines).text
    body = {"action": "retry_selected", "_selected_action": record.pk}
    assert "Still rejected: 1" in admin_client.post(lines, body, follow=True).text


def test_a_file_that_is_read_again_gives_duplicates(api, jobs, run_tasks):
    file = LogFile.objects.get(is_ce_log=False)
    assert api.post(f"{API}/log-files/{file.pk}/reread/").status_code == 202
    run_tasks()
    assert (LogFile.objects.get(is_ce_log=False).duplicates, Job.objects.count()) == (3, 3)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "starts on the same day"),
        ({"valid_from": "2026-02-01", "valid_until": "2026-01-31"}, "ends before it starts"),
        ({"submit_host": "ce01", "scale_by_host_factor": True}, "Give the level"),
    ],
)
def test_a_benchmark_that_makes_no_sense_is_refused(api, site, fields, message):
    body = {"site": site.pk, "type": "HEPSPEC"}
    assert api.post(f"{API}/benchmarks/", body).status_code == 201
    assert message in api.post(f"{API}/benchmarks/", body | fields).text
