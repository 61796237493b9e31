import gzip
import os

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from accounting.ingest.runs import read_source
from accounting.models import Benchmark, Job, LogFile, LogSource, RejectedRecord, Summary
from accounting.sources.files import checkpoints, uploads
from accounting.sources.readers import chunks
from portal.console.demo.sample_logs import ce_line, lsf_line
from portal.core.models import Site
from tests.accounting.ingest.helpers import all_job_records, ingest, one_job
from tests.accounting.readers.samples import LINES, LOGS

pytestmark = pytest.mark.postgresql

SOURCES = "/api/v1/accounting/log-sources/"
JOB = lsf_line(one_job(id=1))


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret-name").write_text("secret content\n")
    return tmp_path / "secret-name"


def test_a_new_source_is_read_at_once_by_a_task_of_its_own(api, site, logs, run_tasks):
    (logs / "lsb.acct").write_text(JOB)
    (logs / "lsb.events").write_text("not for us\n")
    body = {"site": site.pk, "name": "LSF", "paths": f" {logs}/lsb.acct* \r\n", "is_virtual": True}
    assert api.post(SOURCES, body).status_code == 201

    run = run_tasks()[-1]

    assert (run.subject, run.status, run.progress) == ("LSF", "succeeded", 100)
    assert run.result.startswith("Read 1 records: 1 new jobs")
    assert LogSource.objects.get().last_job_at
    assert all_job_records()[0].submit_host_type == "local-lsf-virtual"


@pytest.mark.parametrize(
    "path", ["/etc", "logs", "{logs}/../keys", "{logs}/*/../..", "{logs}/link"]
)
def test_a_path_outside_the_allowed_folders_is_refused(api, site, logs, secret, path):
    (logs / "link").symlink_to(secret.parent)
    reply = api.post(SOURCES, {"site": site.pk, "name": "x", "paths": path.format(logs=logs)})
    assert reply.status_code == 400
    assert "PORTAL_LOG_FOLDERS" in reply.data["errors"]["paths"][0]


def test_the_setting_allows_a_folder_and_taking_it_away_stops_the_reading(site, settings, tmp_path):
    (tmp_path / "lsb.acct").write_text(JOB)
    settings.LOG_FOLDERS = [str(tmp_path)]
    source = LogSource(site=site, name="x", paths=str(tmp_path))
    source.full_clean()
    source.save()
    settings.LOG_FOLDERS = []
    counts, errors = read_source(source)
    assert counts.read == 0
    assert "leads outside" in errors[0]


@pytest.mark.parametrize("pattern", ["", "/*", "/*/*", "/**/*"])
def test_links_that_lead_outside_are_neither_read_nor_named(source, logs, secret, pattern):
    (logs / "in").mkdir()
    (logs / "in/lsb.acct").write_text(JOB)
    (logs / "in/file").symlink_to(secret)
    (logs / "folder").symlink_to(secret.parent)
    (logs / "loop").symlink_to(logs / "loop")
    source.paths += pattern

    counts, errors = read_source(source)

    assert (counts.read, counts.added) == (1, 1)
    assert "A link here leads outside" in errors[0]
    assert "secret" not in "".join(errors)


def test_a_limited_user_can_only_name_their_own_sites_folder(api_as, make_user, site, logs):
    api = api_as(make_user("accountant", only=[site]))
    body = {"site": site.pk, "name": "x"}
    assert api.post(SOURCES, body | {"paths": f"{logs}/OTHER-SITE"}).status_code == 400
    assert api.post(SOURCES, body | {"paths": f"{logs}/{site}/lsb*"}).status_code == 201


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../../etc/passwd", "Europe"])
def test_an_unknown_time_zone_is_refused(site, zone):
    with pytest.raises(ValidationError, match="no such time zone"):
        LogSource(site=site, name="x", time_zone=zone).full_clean()


def test_a_file_that_cannot_be_read_is_named_and_holds_up_no_other(api, source, logs, run_tasks):
    (logs / "lsb.acct").write_text(JOB)
    (logs / os.fsdecode(b"\xff.gz")).write_bytes(b"\x1f\x8b" + b"junk" * 9)
    os.mkfifo(logs / "pipe")
    LogSource.objects.update(paths=f"{logs}/*\n{logs}/missing")

    api.post(f"{SOURCES}{source.pk}/read/")
    run = run_tasks()[-1]

    assert (run.status, Summary.objects.get().number_of_jobs) == ("failed", 1)
    assert LogSource.objects.get().last_error.replace(str(logs), "").splitlines() == [
        "/missing: There is no such file or folder, or it cannot be listed.",
        "/pipe: This is not an ordinary file.",
        "/\\udcff.gz: The file cannot be read: Unknown compression method.",
    ]


def test_every_record_of_a_file_is_accounted_for_and_a_rejected_one_has_its_line(source, logs):
    (logs / "lsb.acct").write_text(JOB + "\n" + JOB[:-1])
    read_source(source)
    (logs / "lsb.acct").write_text(JOB + "\n" + JOB + "junk\n" + JOB[:50])
    read_source(source)

    counts = LogFile.objects.values_list("read", "stored", "duplicates", "skipped", "rejected")
    assert counts.get() == (4, 1, 1, 1, 1)
    assert LogFile.objects.get().bytes_waiting == 50
    assert RejectedRecord.objects.values_list("line", "text").get() == (4, "junk")


def test_rejected_records_past_the_limit_are_counted_but_not_kept(source, logs, monkeypatch):
    for module in (chunks, checkpoints):
        monkeypatch.setattr(module, "MAX_REJECTIONS_KEPT", 3)
    for lines in (2, 9):
        (logs / "junk").write_text(JOB + "junk\n" * lines)
        read_source(source)
    assert (LogFile.objects.get().rejected, RejectedRecord.objects.count()) == (9, 3)


def test_a_rejected_record_is_stored_by_a_retry_once_it_can_be_read(api, source, logs, run_tasks):
    (logs / "mixed").write_text(JOB + LINES["pbs"] + "\n")
    read_source(source)
    retry = f"/api/v1/accounting/rejected-records/{RejectedRecord.objects.get().pk}/retry/"
    assert api.post(retry).data == {"passed": False}

    LogSource.objects.update(format="pbs")
    assert api.post(retry).data == {"passed": True}
    run_tasks()

    assert LogFile.objects.values_list("read", "stored", "rejected").get() == (2, 2, 0)
    assert sum(row.number_of_jobs for row in Summary.objects.all()) == 2
    assert api.post(retry).status_code == 404


def upload(api, source, content, name="lsb.acct"):
    body = {"file": SimpleUploadedFile(name, content)}
    return api.post(f"{SOURCES}{source.pk}/upload/", body, format="multipart")


def test_an_upload_counts_once_however_often_it_is_sent(
    api_as, make_user, source, run_tasks, data_dir, django_capture_on_commit_callbacks
):
    robot = api_as(make_user("log uploader"))
    grown = (JOB + lsf_line(one_job(id=2))).encode()
    for content in (JOB.encode(), JOB.encode(), gzip.compress(grown)):
        assert upload(robot, source, content, "../a b.log").status_code == 202
        with django_capture_on_commit_callbacks(execute=True):
            run_tasks()
    assert Job.objects.count() == 2
    assert LogFile.objects.values_list("path", "read").get() == ("upload/a_b.log", 2)
    assert uploads.waiting(source) == list((data_dir / "uploads").iterdir()) == []


def test_an_upload_of_another_format_or_past_the_limit_is_refused_and_not_kept(
    api, source, data_dir, monkeypatch
):
    assert "log of Slurm" in upload(api, source, LOGS["slurm"].read_bytes()).data["detail"]
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 100)
    assert upload(api, source, JOB.encode()).status_code == 400
    assert upload(api, source, JOB.encode() * 100).status_code == 413
    assert list((data_dir / "uploads").iterdir()) == []


def test_uploads_need_their_permission_and_the_sources_site(api_as, make_user, source):
    elsewhere = make_user("accountant", only=[Site.objects.create(name="OTHER")])
    assert upload(api_as(make_user("viewer")), source, JOB.encode()).status_code == 403
    assert upload(api_as(elsewhere), source, JOB.encode()).status_code == 404


def test_a_log_can_be_uploaded_in_the_admin(admin_client, source, run_tasks):
    page = reverse("admin:accounting_logsource_upload", args=[source.pk])
    log = SimpleUploadedFile("both", (JOB + ce_line(one_job(id=1))).encode())
    reply = admin_client.post(page, {"file": log})
    run = run_tasks()[-1]
    assert reply.url == reverse("admin:core_taskrun_change", args=[run.pk])
    assert Summary.objects.get().vo == "atlas"


def test_the_command_makes_the_site_and_keeps_one_benchmark_for_it(db, tmp_path):
    (tmp_path / "lsb.acct").write_text(JOB)
    ingest("--benchmark", "si2k", tmp_path)
    ingest("--benchmark", "hepscore23=12.5", tmp_path)
    ingest(tmp_path)
    assert str(Benchmark.objects.get()) == "HEPscore23 12.5"
    assert Summary.objects.values_list("benchmark_type", "benchmark_level").get() == (
        "HEPscore23",
        12.5,
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--benchmark", "flops=3"], "one of Si2k, HEPSPEC, HEPscore23"),
        (["--benchmark", "HEPSPEC=12,5"], "must be a decimal number"),
        (["--benchmark", "HEPSPEC=nan"], "must be a decimal number"),
        (["--benchmark", "HEPSPEC=0"], "greater than or equal to 0.001"),
        (["--time-zone", "CEST+"], "no such time zone"),
        (["/no/such/log"], "/no/such/log: No such file"),
        (["/dev/null"], "not an ordinary file"),
    ],
)
def test_the_command_refuses_a_bad_argument_and_stores_nothing(db, tmp_path, arguments, message):
    with pytest.raises(CommandError, match=message):
        ingest(*arguments, tmp_path)
    assert not Site.objects.exists()


def test_the_command_names_rejected_lines_and_with_no_path_reads_the_sources(source, logs, capsys):
    (logs / "lsb.acct").write_text(JOB + "junk\n" + JOB[:9])
    LogSource.objects.update(enabled=True)
    call_command("accounting_ingest")
    warnings = capsys.readouterr().err
    assert f"{logs}/lsb.acct, line 2: At character 1, expected the event type" in warnings
    assert f"{logs}/lsb.acct, line 3: It is unfinished" in warnings
    assert Job.objects.count() == 1
