"""The shipper and the portal's side of it, with Django's test client in place of the network."""

import ast
import gzip
import sys
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.utils import timezone

from accounting.ingest import shipments
from accounting.models import Job, LogFile, LogSource, RejectedRecord
from accounting.models.shippers import Shipper
from accounting.sources.files.rewinding import rewind
from accounting.sources.readers import sacct
from accounting.sources.shipper import script
from portal.console.checks.logs import check_logs
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_logs import lsf_line
from portal.console.domain.facts import Period
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs, summarised_totals
from tests.accounting.sources.ads import write_job_files, write_spool
from tests.accounting.sources.hosts import SHIPPERS
from tests.sample_logs import write_logs

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("settled")]

ROUTES = "/api/v1/accounting/shipping/"


def test_logs_arrive_whole_and_once_through_growth_and_rotation(host, run_tasks, tmp_path):
    jobs, log = some_jobs(300, span=range(OCTOBER, OCTOBER + 600)), host.folder / "lsb.acct"
    write_logs(host.folder, jobs[:150])
    whole = log.read_bytes()
    log.write_bytes(whole[:-700])
    assert host.ship() is None
    log.write_bytes(whole)
    write_logs(host.folder, jobs[150:200])
    (host.folder / "lsb.acct.1.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.unlink()
    write_logs(host.folder, jobs[200:])
    assert host.ship() is None
    run_tasks()
    assert summarised_totals() == write_logs(tmp_path / "reference", jobs)
    assert not LogFile.objects.filter(duplicates__gt=0).exists()
    assert not RejectedRecord.objects.exists()
    assert (host.ship(), host.sent) == (None, [])


def test_a_portal_that_is_restored_or_rewound_is_sent_what_it_lacks(host):
    (host.folder / "lsb.acct").write_text(lsf_line(one_job()))
    with transaction.atomic():
        host.ship()
        transaction.set_rollback(True)
    host.ship()
    assert Job.objects.count() == 1
    Job.objects.update(cpu_duration=1)
    rewind(LogFile.objects.all(), replace=True)
    host.ship()
    assert Job.objects.get().cpu_duration > 1
    assert LogFile.objects.values_list("path", "replaces").get() == (
        f"batch.example.org:{host.folder}/lsb.acct",
        False,
    )


def test_arcs_database_and_a_per_job_folder_are_sent_from_their_bookmarks(host, monkeypatch):
    monkeypatch.setattr(script, "ARC_ROWS_A_PIECE", 4)
    host.reads("arc")
    jobs = [one_job(id=n, ended=OCTOBER + n * DAY) for n in range(1, 11)]
    for some in (jobs[:9], jobs[9:]):
        write_database(host.folder / "accounting_v2.db", some)
        assert host.ship() is None
    assert (Job.objects.count(), b"".join(host.sent).count(b"\n")) == (10, 2)

    host.reads("htcondor")
    for numbers in (range(300), [300]):
        write_job_files(host.folder / "history", numbers)
        assert host.ship(paths=[f"{host.folder}/history"]) is None
    assert (Job.objects.count(), b"".join(host.sent).count(b"GlobalJobId")) == (311, 1)


def test_only_the_history_leaves_a_schedds_spool(host):
    host.reads("htcondor")
    write_spool(host.folder)
    assert host.ship() is None
    assert Job.objects.count() == 2
    assert b"CreationTimestamp" not in b"".join(host.sent)


def test_sacct_is_asked_over_windows_that_overlap_and_leave_no_gap(monkeypatch):
    asked, clock = [], SimpleNamespace(time=lambda: now)
    monkeypatch.setattr(script, "time", clock)
    monkeypatch.setattr(script, "_sacct", lambda *window: asked.append(window) or b"JobID|\n")
    bookmark = {}
    for now, back in (
        (OCTOBER, 2 * DAY),
        (OCTOBER + 600, 600 + 3600),
        (OCTOBER + 7 * DAY, 8 * DAY),  # after an outage
        (OCTOBER + 7 * DAY + 600, 600 + 3600),
    ):
        asked.clear()
        *_, (_, bookmark, _, _) = script.sacct_batches(bookmark, first_days=2)
        starts, ends = zip(*asked, strict=True)
        behind = now - 180  # so that a killed job's steps have reported
        assert (starts[0], starts[1:], ends[-1]) == (behind - back, ends[:-1], behind)


def test_sacct_is_asked_for_its_own_cluster_in_the_columns_that_the_reader_recommends():
    assert {f"--format={sacct.FORMAT}", "--local"} <= set(script.SACCT)


def test_sacct_output_is_cut_between_jobs_and_the_bookmark_moves_last(monkeypatch):
    monkeypatch.setattr(script, "PIECE_BYTES", 1)
    monkeypatch.setattr(script, "_sacct", lambda *_: b"JobID|\n1|\n1.batch|\n2_7|\n")
    now = int(script.time.time()) - script.SACCT_DELAY
    before = {"until": now - 60, "swept": now - 60}
    first, second = script.sacct_batches(before, first_days=1)
    assert (first.records, first.bookmark) == (b"JobID|\n1|\n1.batch|\n", before)
    assert (second.records, second.bookmark["until"] >= now) == (b"JobID|\n2_7|\n", True)


def findings(hours=0):
    now = timezone.now() + timedelta(hours=hours)
    found = check_logs(Period.recent(now.date()), now)
    return {seen.rule: f"{seen.message} {seen.evidence}" for _, seen in found}


def test_what_cannot_be_sent_holds_up_nothing_else_and_is_a_finding(host):
    (host.folder / "lsb.acct").write_text(lsf_line(one_job()))
    (host.folder / "damaged.gz").write_bytes(gzip.compress(b"x" * 999)[:-9])
    (host.folder / "other").write_text("09/14/2026 11:00:00;E;1.pbs;user=a start=1 end=2\n")
    errors = host.ship(paths=["/no/such/folder", str(host.folder)]).splitlines()
    assert [error.partition(":")[0].rpartition("/")[2] for error in errors] == [
        "folder",
        "damaged.gz",
        "other",
    ]
    assert Job.objects.count() == 1
    assert "This is a log of PBS" in findings()["shipper_failing"]


def test_a_host_that_stops_reporting_is_named(host):
    host.ship()
    assert "shipper_silent" not in findings()
    assert "on batch.example.org is silent" in findings(hours=2)["shipper_silent"]


def test_a_host_that_runs_another_shipper_is_out_of_date_until_it_is_updated(
    host, api, admin_client
):
    def said():
        page = admin_client.get(f"/admin/accounting/logsource/{host.source.pk}/change/")
        return {
            "Its shipper is out of date" in page.text,
            "out of date" in admin_client.get("/admin/accounting/shipper/").text,
            api.get(SHIPPERS).json()["results"][0]["is_out_of_date"],
            "shipper_out_of_date" in findings(),
        }

    assert said() == {False}  # it has not reported yet
    for report in ({"faults": []}, {"faults": [], "checksum": "0" * 64}):
        assert host.client.post(f"{ROUTES}reports/", report).status_code == 202
        assert said() == {True}
        host.ship()
        assert said() == {False}


def test_wrong_settings_and_a_disabled_source_are_explained(host, api):
    (host.folder / "lsb.acct").write_text(lsf_line(one_job()))
    assert "401: This is not the token of a shipper" in host.ship(token="wrong")
    assert "not an https address" in host.ship(url="http://portal.example.org/")
    assert "must be a list" in host.ship(paths=str(host.folder))
    LogSource.objects.update(enabled=False)
    assert "409: The log source Farm is not enabled" in host.ship()
    LogSource.objects.update(enabled=True)
    api.post(f"{SHIPPERS}{Shipper.objects.get().pk}/token/", secure=True)
    assert "401" in host.ship()
    assert not Job.objects.exists()


def test_the_two_kinds_of_token_open_only_their_own_routes(host, api, client):
    assert host.client.get("/api/v1/accounting/log-sources/").status_code == 401
    assert api.get(f"{ROUTES}positions/").status_code == 401
    assert host.settings["token"] not in api.get(SHIPPERS).text + api.get("/api/v1/changes/").text
    assert client.get(f"{ROUTES}script/").text.startswith("#!/usr/bin/python3")


LOG = "logs/?name=x&sample=0&is_last=1&offset="
RECORDS = "records/?name=x&is_last=1&after={}&before="


@pytest.mark.parametrize(
    ("route", "body", "status", "detail"),
    [
        (f"{LOG}7", gzip.compress(b"x" * 9), 409, "not at byte 7 of this log"),
        (f"{LOG}{len(lsf_line(one_job()))}", gzip.compress(b"x" * 2000), 409, "not at byte"),
        (f"{LOG}-1", gzip.compress(b""), 400, "not valid"),
        (f"{LOG}0", b"plain", 400, "not whole gzip data"),
        (f"{LOG}0", gzip.compress(b"x" * 99)[:-3], 400, "not whole gzip data"),
        (f"{LOG}0", gzip.compress(gzip.compress(b"x")), 400, "compressed twice"),
        (f"{LOG}0", gzip.compress(b"x" * 10_001), 400, "before and after decompression"),
        (f"{LOG}0", b"x" * 10_001, 413, "before and after decompression"),
        (RECORDS + '{"since":5}', gzip.compress(b""), 409, "not at the bookmark"),
        (RECORDS + "[]", gzip.compress(b""), 400, "not valid"),
    ],
    ids=range(10),
)
def test_a_bad_piece_is_refused_and_changes_nothing(host, monkeypatch, route, body, status, detail):
    (host.folder / "lsb.acct").write_text(lsf_line(one_job()))
    host.ship()
    monkeypatch.setattr(shipments, "MAX_PIECE_BYTES", 10_000)
    before = list(LogFile.objects.values())
    reply = host.client.post(ROUTES + route, body, content_type="application/gzip")
    assert (reply.status_code, detail in reply.json()["detail"]) == (status, True)
    assert list(LogFile.objects.values()) == before


def test_the_script_is_python_3_9_and_needs_only_its_standard_library():
    with open(script.__file__) as file:  # noqa: PTH123
        tree = ast.parse(file.read(), feature_version=(3, 9))
    # The parser lets this pass, though Python 3.9 does not.
    indexes = [node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    assert not any(isinstance(index, ast.NamedExpr) for index in indexes)
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", name.name) for node in imports for name in node.names}
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names - {"tomllib"}
