import csv
import io
import json
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError

from tests.accounting.ingest.helpers import OCTOBER, one_job, some_jobs
from tests.accounting.publishing.helpers import Server, choose, load, run


def export(*arguments):
    return run("accounting_export", *arguments)


@pytest.mark.parametrize("kind", ["jobs", "summaries", "normalised", "sync"])
def test_every_format_holds_every_job_whatever_the_settings(site, kind):
    choose(site, include_vos="ops")
    load(*some_jobs(100))
    as_json = json.loads(export(kind, "--format", "json"))
    as_csv = list(csv.DictReader(io.StringIO(export(kind, "--format", "csv"))))
    server = Server()
    server.load(export(kind))
    for rows in as_json, as_csv, server.records(sync=kind == "sync"):
        assert sum(int(row.get("NumberOfJobs", 1)) for row in rows) == 100


def test_one_month_can_be_chosen(site):
    load(one_job(id=1, ended=OCTOBER - 1), one_job(id=2, ended=OCTOBER))
    [job] = json.loads(export("jobs", "--month", "2025-10", "--format", "json"))
    assert (job["LocalJobId"], job["EndTime"], job["ServiceLevel"]) == ("2", OCTOBER, 10)
    assert json.loads(export("jobs", "--month", "2020-01", "--format", "json")) == []


def test_no_level_is_invented(site, caplog):
    load(one_job(), benchmark=None)
    [row] = json.loads(export("normalised", "--format", "json"))
    assert (row["WallDuration"], row["NormalisedWallDuration"]) == (3600, None)
    assert "ServiceLevel" not in export("summaries") + export("jobs")
    assert export("normalised") == ""
    assert "left out 1 jobs" in caplog.text


def test_another_version_can_be_chosen(site):
    load(one_job())
    assert len(ElementTree.fromstring(export("jobs", "--message-version", "car"))) == 1
    with pytest.raises(CommandError, match=r"no version car of summaries\. Use v0\.4 or v0\.2"):
        export("summaries", "--message-version", "car")


def test_a_month_in_another_spelling_is_refused(site):
    with pytest.raises(CommandError, match="write it as YYYY-MM"):
        export("jobs", "--month", "10/2025")


def test_exported_jobs_can_be_read_by_another_portal(site, tmp_path):
    def exported(name, kind):
        rows = json.loads(run("accounting_export", kind, "--site", name, "--format", "json"))
        return sorted(repr(row | {"Site": None, "SubmitHostType": None}) for row in rows)

    load(*some_jobs(200))
    path = tmp_path / "jobs.json"
    jobs = run("accounting_export", "jobs", "--format", "json")
    path.write_text(jobs.replace(f'"Site": "{site.name}"', '"Site": "COPY"'))
    run("accounting_ingest", "--site", "COPY", "--format", "records", str(path))
    for kind in "jobs", "normalised":
        assert exported("COPY", kind) == exported(site.name, kind) != []


def test_an_edited_benchmark_shows_with_no_worker_running(site):
    load(one_job())
    site.benchmarks.update(level=11)
    assert json.loads(export("summaries", "--format", "json"))[0]["ServiceLevel"] == 11
