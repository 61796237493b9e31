import json
from datetime import date
from io import BytesIO
from pathlib import Path

import pytest
from dirq.QueueSimple import QueueSimple
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from accounting.models import ReportedSummary
from accounting.reported import importing
from accounting.reported.comparing import compare
from portal.core.errors import Refusal
from portal.core.models import Change, Site
from tests.accounting.ingest.helpers import some_jobs
from tests.accounting.publishing.helpers import load, run
from tests.accounting.reported.helpers import CE, message, record, report
from tests.apel_server import ApelServer
from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql

PAGES = "/admin/accounting/reportedsummary/"
API = "/api/v1/accounting/reported-summaries/"


def upload(name, *records):
    return SimpleUploadedFile(name, message(*records).encode())


def stored_jobs():
    return sorted(ReportedSummary.objects.values_list("jobs", flat=True))


@cases_in(Path(__file__).parent / "cases")
def test_cases(case, db):
    run_case(case, ApelServer())


def test_a_later_summary_replaces_the_earlier_one_of_its_key(db):
    [first] = report(record(), record(VO="cms"))
    [second] = report(record(NumberOfJobs=4), record(NumberOfJobs=5), record(VO="cms"))
    assert first == ("EXAMPLE-SITE", True, ["2025-10"], 2, 0, 0)
    assert second == ("EXAMPLE-SITE", False, ["2025-10"], 0, 1, 1)
    assert stored_jobs() == [1, 5]
    assert "Pilot" not in repr(list(ReportedSummary.objects.values()))


@pytest.mark.parametrize(
    ("stored_key", "one", "other"),
    [
        ("cc411a06b63ac3d6cf7506820e2d924a", {}, {"ServiceLevel": "10.0005"}),
        ("f9e839ed5794e9738429326d8210bad0", {"ServiceLevelType": "custom"}, {"ServiceLevel": 0}),
        (
            "36a3978c1206e3a3c1b2baffc8d98862",
            {"GlobalUserName": "M\xfcller"},
            {"GlobalUserName": "M\xf6ller"},
        ),
    ],
)
def test_what_an_earlier_release_stored_as_one_summary_is_not_counted_twice(
    db, stored_key, one, other
):
    report(record(NumberOfJobs=7))
    ReportedSummary.objects.update(key=stored_key)
    content = message(record(NumberOfJobs=100, **one), record(NumberOfJobs=7, **other))
    for _ in range(2):
        [result] = importing.import_summaries([("file", BytesIO(content.encode("latin-1")))])
        assert stored_jobs() == [7, 100]
    assert result.unchanged == 2


def test_a_line_without_end_is_refused_by_every_way_in(tmp_path, admin_client, api):
    (path := tmp_path / "long").write_text(message(record() * 1000).replace("\n", " "))
    cause = "long, line 1: The line is longer than 100,000 characters"
    with pytest.raises(CommandError, match=cause):
        run("accounting_import_summaries", path)
    with path.open("rb") as one, path.open("rb") as other:
        assert cause in admin_client.post(f"{PAGES}import/", {"uploads": one}).text
        reply = api.post(f"{API}import/", {"file": other}, format="multipart")
    assert reply.status_code == 400
    assert cause in reply.text


def test_a_dirq_is_read_from_its_oldest_message(db, tmp_path):
    queue = QueueSimple(str(tmp_path))
    names = [queue.add(message(record(NumberOfJobs=jobs))) for jobs in (1, 2, 3)]
    queue.add(message("Site: EXAMPLE-SITE\n%%\n", header="APEL-sync-message: v0.1"))
    queue.lock(names[0])
    (tmp_path / f"{names[2]}.tmp").write_text("APEL-summ")
    assert json.loads(run("accounting_import_summaries", str(tmp_path)))["added"] == 1
    assert stored_jobs() == [3]


@pytest.mark.parametrize(
    "export",
    [
        ["summaries"],
        ["summaries", "--message-version", "v0.2"],
        ["summaries", "--format", "csv"],
        ["normalised"],
        ["normalised", "--message-version", "v0.3"],
        ["normalised", "--format", "csv"],
    ],
    ids=" ".join,
)
def test_the_portal_agrees_with_its_own_export(site, tmp_path, export):
    load(*(job for job in some_jobs(40) if job.ce), benchmark="Si2k=2637")
    (tmp_path / "export").write_text(run("accounting_export", *export))
    run("accounting_import_summaries", str(tmp_path / "export"))
    assert {row.agrees for row in compare([site])} == {True}


def test_one_bad_file_or_site_stores_nothing(db, tmp_path):
    (tmp_path / "1").write_text(message(record()))
    for bad, fault in (({"Year": 25}, "2, line 2: Year"), ({"Site": "a b"}, 'Site "a b"')):
        (tmp_path / "2").write_text(message(record(**bad)))
        with pytest.raises(CommandError, match=fault):
            run("accounting_import_summaries", str(tmp_path))
    assert not Site.objects.exists()


@pytest.mark.parametrize(
    ("limit", "size"), [("MAX_BYTES", 500), ("MAX_SUMMARIES", 1), ("MAX_SITES", 1)]
)
def test_an_import_has_limits(db, monkeypatch, limit, size):
    monkeypatch.setattr(importing, limit, size)
    with pytest.raises(Refusal, match="one import takes up to"):
        report(record(), record(Site="OTHER"))


def test_the_admin_previews_an_import_of_several_files(admin_client):
    files = [upload("2", record(NumberOfJobs=2)), upload("1", record(), record(Month=9))]
    preview = admin_client.post(f"{PAGES}import/", {"uploads": files})
    assert "a new site" in preview.text
    assert not Site.objects.exists()
    confirmation = {"previewed": preview.context["previewed"]}
    assert "2 added" in admin_client.post(f"{PAGES}import/", confirmation, follow=True).text
    assert stored_jobs() == [1, 2]


def test_the_admin_removes_only_what_it_showed(site, admin_client):
    report(record(), record(Month=9, NumberOfJobs=9))
    chosen = {"site": site.pk, "month": "2025-10", "ce": f"https://{CE.upper()}:443/arex"}
    shown = admin_client.post(f"{PAGES}remove/", chosen).context["previewed"]
    report(record(VO="cms"))
    shown = admin_client.post(f"{PAGES}remove/", {"previewed": shown}).context["previewed"]
    assert stored_jobs() == [1, 1, 9]
    admin_client.post(f"{PAGES}remove/", {"previewed": shown})
    assert stored_jobs() == [9]
    assert (
        Change.objects.first().changes["reported summaries"][0] == f"2 of {chosen['ce']}, 2025-10"
    )


def test_the_api_imports_lists_and_removes(site, api):
    files = [upload("a", record()), upload("b", record(Month=9, NumberOfJobs=9))]
    reply = api.post(f"{API}import/", {"file": files}, format="multipart")
    assert [row["added"] for row in reply.data["sites"]] == [2]
    assert [row["jobs"] for row in api.get(API, {"month": "2025-09"}).data["results"]] == [9]
    for dry_run, left in ((True, [1, 9]), (False, [9])):
        chosen = {"site": site.pk, "month": "2025-10", "dry_run": dry_run}
        assert api.post(f"{API}remove/", chosen, format="json").data["removed"] == 1
        assert stored_jobs() == left


def test_the_api_removes_nothing_if_dry_run_is_misplaced_or_misspelt(site, api):
    report(record())
    assert api.post(f"{API}remove/?dry_run=true", {"site": site.pk}).status_code == 400
    assert api.post(f"{API}remove/", {"site": site.pk, "dry-run": True}).status_code == 400
    assert stored_jobs() == [1]


def test_a_limited_user_cannot_touch_another_sites_summaries(site, make_user, api_as):
    report(record())
    api = api_as(make_user("accountant", only=[Site.objects.create(name="OTHER")]))
    files = {"file": upload("a", record(NumberOfJobs=7))}
    assert api.post(f"{API}import/", files, format="multipart").status_code == 400
    assert api.post(f"{API}remove/", {"site": site.pk}, format="json").status_code == 400
    assert importing.reported_months(site, None, "") == [(date(2025, 10, 1), CE, 1, 1)]
