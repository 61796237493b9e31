"""A preview gives what its run then does, and leaves nothing behind."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction

from accounting.corrections import move_plans
from accounting.corrections.forgetting import forget_jobs
from accounting.ingest import dry_runs
from accounting.ingest.runs import read_source
from accounting.models import Job, LogFile, Month
from accounting.sql.rehearsal import rehearsal
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_logs import ce_line, write_logs
from portal.core.models import Site
from tests.accounting.corrections.helpers import add_source, command, freeze, page, sacct, submitted
from tests.accounting.ingest.helpers import one_job, some_jobs
from tests.accounting.sources.ads import write_job_files

pytestmark = pytest.mark.postgresql

API = "/api/v1/accounting"
END = "2025-10-09T12:00:00"
# Close to the ends of months, so that another time zone moves jobs across them.
ENDS = ["2025-09-20T12:00:00", "2025-09-30T23:00:00", "2025-10-01T01:00:00", END]


def all_rows():
    models = (model for model in apps.get_models() if model._meta.model_name != "token")
    return {model: list(model._base_manager.order_by("pk").values_list()) for model in models}


def as_previewed(*words):
    """Run a command, once its dry run is seen to store nothing. Gives what both have printed."""
    before = all_rows()
    planned, _ = command(*words, "--dry-run")
    assert all_rows() == before
    done, _ = command(*words)
    expected = done | {"saved_to": None} if "saved_to" in done else done
    if moved := done.get("ce_records_to_cluster"):
        expected = done | {"ce_records": moved}
    assert planned == expected
    return done


def write_overlapping_logs(rng, folder):
    folder.mkdir()
    for name in "abc":
        numbers = rng.sample(range(1, 25), 12)
        jobs = (sacct(n, ENDS[n % 4], cores=rng.choice([1, 1, 8])) for n in numbers)
        records = (submitted(n, ENDS[n % 4], rng.choice(["atlas", "cms"])) for n in numbers[:8])
        (folder / name).write_text("".join(jobs))
        (folder / f"{name}.ce").write_text("".join(records))
    return folder


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", [1, 2] if connection.vendor == "sqlite" else [1])
def test_every_dry_run_prints_what_its_run_then_does(site, tmp_path, seed):
    rng, done = Random(seed), []
    Site.objects.create(name="RIGHT")
    farm = ["--site", site.name, "--source", "farm"]

    def read(*words):
        logs = write_overlapping_logs(rng, tmp_path / str(len(done)))
        done.append(as_previewed("accounting_ingest", "--format", "slurm", *words, logs))

    read(*farm)
    read(*farm, "--replace")
    freeze(site, "2025-09")
    read("--site", site.name, "--source", "other", "--cluster", "b")
    steps = [["--replace"], ["--time-zone", "Europe/Zurich"], ["--cluster", "b"]]
    for step in rng.sample(steps, len(steps)):
        read(*farm, *step)
    done.append(as_previewed("accounting_forget", *farm, "--month", "2025-10"))
    done.append(as_previewed("accounting_ingest", *farm, done[-1]["saved_to"]))
    done.append(as_previewed("accounting_move", *farm, "--to-site", "RIGHT"))

    seen = {name for counts in done for name, count in counts.items() if count}
    assert seen >= {"replaced", "rematched", "duplicates", "frozen", "kept", "merged", "jobs"}


@pytest.mark.django_db(transaction=True)
def test_a_rehearsal_runs_no_work_that_waits_for_a_commit(site):
    done = []
    with rehearsal(site):
        Site.objects.create(name="OTHER")
        transaction.on_commit(lambda: done.append(True))
    assert (done, Site.objects.count()) == ([], 1)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has a single write lock.")
@pytest.mark.django_db(transaction=True)
def test_others_write_to_sqlite_during_a_rehearsal(site):
    other = sqlite3.connect(connection.settings_dict["NAME"], timeout=0, isolation_level=None)
    with closing(other), rehearsal(site):
        Site.objects.update(name="REHEARSED")
        other.execute("UPDATE core_site SET description = 'real'")
    assert Site.objects.values_list("name", "description").get() == (site.name, "real")


@pytest.fixture
def farm(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "log").write_text("".join(sacct(n, END) for n in (1, 2, 3)))
    (folder / "ce").write_text("".join(submitted(n, END) for n in (1, 2, 3)))
    read_source(source)
    return source


def previewed_upload(api, source, *texts):
    files = [SimpleUploadedFile(f"log-{n}", text.encode()) for n, text in enumerate(texts)]
    body = {"file": files, "replace": True, "dry_run": True}
    return api.post(f"{API}/log-sources/{source.pk}/upload/", body, format="multipart").json()


def test_the_preview_counts_jobs_that_change_vo_and_overlapping_files_once(farm, api):
    corrected, new = sacct(1, END, cores=8), sacct(4, END)
    records = submitted(2, END, "cms") + submitted(3, END, "cms")
    plan = previewed_upload(api, farm, corrected + new, new + corrected, records)
    counts = [plan[name] for name in ("added", "replaced", "rematched", "duplicates", "examples")]
    assert counts == [1, 1, 2, 2, ["1"]]
    assert "CE records will change the VO, user or CE of 2 jobs." in plan["sentences"]
    assert (Job.objects.count(), farm.uploads.count()) == (3, 0)


def test_a_preview_that_stops_early_says_so(farm, api, monkeypatch):
    monkeypatch.setattr(dry_runs, "RECORDS_FOR_A_PAGE", 1)
    whole = previewed_upload(api, farm, sacct(4, END))
    plan = previewed_upload(api, farm, sacct(4, END), sacct(5, END))
    assert (whole["is_partial"], plan["is_partial"], plan["added"]) == (False, True, 1)
    assert "only the first 1 record," in plan["sentences"][0]


def test_a_log_that_grows_while_its_preview_is_open_can_still_be_confirmed(farm, admin_client):
    file = farm.files.get(is_ce_log=False)
    preview = admin_client.get(url := page("logfile_replace", file.pk))
    with open(file.path, "a") as log:  # noqa: PTH123
        log.write(sacct(4, END))
    assert admin_client.post(url, {"previewed": preview.context["previewed"]}).status_code == 302


def test_a_shipped_log_has_no_counts_and_its_preview_says_why(farm, api, admin_client):
    file = farm.files.create(kind=LogFile.Kind.SHIPPED_FILE, path="batch:/var/log/sacct")
    plan = api.post(f"{API}/log-files/{file.pk}/reread/", {"replace": True, "dry_run": True}).json()
    assert [plan[name] for name in ("added", "replaced", "duplicates")] == [None] * 3
    assert (plan["examples"], plan["is_partial"]) == ([], True)
    assert "cannot say beforehand" in admin_client.get(page("logfile_replace", file.pk)).text


def test_the_zone_preview_leaves_out_the_jobs_that_a_frozen_month_keeps(site, api, monkeypatch):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "log").write_text(sacct(1, "2025-10-01T01:00:00") + sacct(2, END))
    read_source(source)
    Month.objects.create(site=site, month="2025-09-01", frozen=True)

    def previewed():
        body = {"time_zone": "Europe/Zurich", "dry_run": True}
        plan = api.post(f"{API}/log-sources/{source.pk}/move/", body).json()
        return plan["jobs_to_zone"], plan["kept"], plan["is_partial"]

    assert previewed() == (1, 1, False)
    monkeypatch.setattr(move_plans, "ROWS_FOR_A_PAGE", 1)
    assert previewed() == (2, None, True)


def test_the_cluster_preview_counts_the_jobs_that_lose_their_ce_records(site, api):
    for name, log in (("ce", submitted(1, END)), ("farm", sacct(1, END) + sacct(2, END))):
        source, folder = add_source(site, name, format="slurm")
        (folder / "log").write_text(log)
        read_source(source)
    plan = api.post(f"{API}/log-sources/{source.pk}/move/", {"cluster": "b", "dry_run": True})
    assert "1 grid job will become local." in plan.json()["sentences"]


@pytest.mark.parametrize("options", [[], ["--replace"]])
@pytest.mark.parametrize("kind", ["arc", "arc-ce", "htcondor", "copy"])
def test_every_kind_of_source_has_a_dry_run(site, kind, options):
    source, folder = add_source(site, "farm", format="lsf" if kind == "copy" else kind)
    jobs, paths = [one_job(id=number) for number in (1, 2, 3)], []
    if kind == "htcondor":
        write_job_files(folder, [1, 2, 3])
    elif kind == "copy":
        write_logs(folder, [replace(job, ce=None) for job in jobs])
        read_source(source)
        paths = [forget_jobs(site, source).copy]
    else:
        write_database(folder / "accounting_v2.db", jobs)
    done = as_previewed("accounting_ingest", "--source", "farm", *options, *paths)
    assert done["ce_records" if kind == "arc-ce" else "added"] == 3


def test_a_dry_run_makes_no_site_source_or_benchmark(db, tmp_path):
    write_logs(tmp_path, some_jobs(5))
    (tmp_path / "bad").write_text(ce_line(one_job()).replace("2025-", "never-"))
    done = as_previewed("accounting_ingest", "--site", "NEW", "--benchmark", "Si2k=9", tmp_path)
    assert (done["added"], done["rejected"]) == (5, 1)
