from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounting.domain.columns import columns_of
from accounting.domain.entries import LoggedJob, LoggedSubmission, OwnIdentity, batch_account
from accounting.ingest.runs import read_source
from accounting.ingest.storing import Store
from accounting.models import CeRecord, Job, LogFile, Summary
from accounting.sources.files import parallel, uploads
from accounting.sources.readers.chunks import Parsed
from accounting.summaries.summarise import summarise
from portal.console.demo.sample_logs import ce_line, write_logs
from tests.accounting.corrections.helpers import add_source, command, everything, sacct
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs, summarised_totals

pytestmark = pytest.mark.postgresql

END = "2025-10-09T12:00:00"


def outcome(*words):
    counts, _ = command("accounting_ingest", *words)
    return counts["added"], counts["replaced"], counts["duplicates"]


def test_only_the_records_that_differ_replace_and_only_when_asked(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "a").write_text(sacct(1, END) + sacct(2, END) + sacct(3, END))
    read_source(source)
    first = Job.objects.get(job_id="1")
    (folder / "a").write_text(
        sacct(1, END, cores=8) + sacct(2, END, user="cms1") + sacct(3, END) + sacct(4, END)
    )

    assert outcome("--source", "farm") == (1, 0, 3)
    assert outcome("--source", "farm", "--replace") == (0, 2, 2)
    assert outcome("--source", "farm", "--replace") == (0, 0, 4)

    first.refresh_from_db()
    assert first.processors == 8
    assert summarised_totals()["2025-10 local"]["core_seconds"] == 11 * 3600
    assert Summary.objects.get(global_user_name="cms1").number_of_jobs == 1
    assert LogFile.objects.first().read == 4


def test_the_last_of_several_records_of_one_key_counts(site, tmp_path):
    (tmp_path / "a").write_text(sacct(1, END, cores=2) + sacct(1, END, cores=4))
    assert outcome("--format", "slurm", "--replace", tmp_path) == (1, 0, 1)
    assert Job.objects.get().processors == 4


def test_the_same_logs_in_another_source_replace_nothing(site, tmp_path):
    write_logs(tmp_path, some_jobs(30))
    outcome("--source", "a", tmp_path)
    before = everything()
    assert outcome("--source", "b", "--replace", tmp_path)[:2] == (0, 0)
    assert everything() == before


def test_a_corrected_ce_record_takes_the_place_of_the_old_one(site, tmp_path):
    write_logs(tmp_path / "logs", [job := one_job()])
    (tmp_path / "corrected").write_text(ce_line(replace(job, role="zzz")))
    outcome(tmp_path / "logs")
    outcome("--replace", tmp_path / "corrected")
    assert (CeRecord.objects.count(), Summary.objects.get().vo_role) == (1, "Role=zzz")


def row(job_id, end, **fields):
    job = LoggedJob(job_id, 0, end - 9, end - 9, end, 9, 9, 1, 1, 0, 0, batch_account("u", "q"))
    return job._replace(**fields)


def parsed(jobs):
    columns = columns_of(LoggedJob, list(jobs))
    whole = {name: c if c.dtype == object else c.astype(np.int64) for name, c in columns.items()}
    return Parsed(whole, columns_of(LoggedSubmission, []), [], 0, 0, 0)


def test_a_job_with_an_origin_replaces_its_earlier_self_whatever_its_key(source):
    def store(**rows_by_origin):
        batch = parsed(rows_by_origin.values())
        batch.jobs["origin"] = np.array(list(map(ord, rows_by_origin)))
        counts = Store(source).add(batch)
        summarise(source.site)
        return counts.added, counts.replaced, counts.duplicates

    assert store(a=row("1", OCTOBER - DAY), b=row("2", OCTOBER)) == (2, 0, 0)
    assert store(a=row("9", OCTOBER + DAY), b=row("2", OCTOBER)) == (0, 1, 1)
    assert store(b=row("3", OCTOBER), c=row("2", OCTOBER)) == (1, 1, 0)
    assert {key: sums["jobs"] for key, sums in summarised_totals().items()} == {"2025-10 local": 3}


def test_a_job_that_has_its_own_identity_keeps_it_through_every_correction(site):
    source, folder = add_source(site, "farm")
    own = OwnIdentity("ce.example.org", "/CN=Own", "/cms", "https://issuer.example.org")
    Store(source).add(parsed([row("1", OCTOBER + DAY, identity=own)]))
    (folder / "ce").write_text(ce_line(one_job(id=1)).replace("20001", "u"))
    read_source(source)
    outcome("--source", "farm", "--cluster", "a")
    outcome("--source", "farm", command("accounting_forget", "--source", "farm")[0]["saved_to"])
    assert Job.objects.get().identity.logged == own


def test_a_log_that_is_read_and_uploaded_to_replace_in_one_run_counts_once(site, monkeypatch):
    monkeypatch.setattr(parallel, "SMALL_CHUNK_BYTES", 0)  # so that reading runs ahead of storing
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "a").write_text(log := sacct(1, END))
    read_source(source)
    (folder / "a").write_text(log := log + sacct(2, END))
    uploads.confirm(
        source, uploads.keep(source, [SimpleUploadedFile("a", log.encode())]), replace=True
    )
    assert read_source(source).counts.added == 1
    assert LogFile.objects.get().read == 2
