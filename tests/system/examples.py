"""An example site for whole portals, and what its figures must come to."""

import json
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

from accounting.domain.periods import DAY
from tests.crr.files import CASES, CONDOR
from tests.processes import ROOT, wait_until
from tests.sample_logs import draw_usual_jobs, write_logs

SITE = "EXAMPLE-SITE"
CRR_FILE = CASES / "clean" / "input.json"
CLOUD_FILE = ROOT / "tests" / "cloudsched" / "cases" / "every-column" / "input.json"


class Logs(NamedTuple):
    folder: Path
    totals: Counter
    grid_jobs: int


def write_sample_logs(folder, count, *, first_id=100_000):
    end = int(time.time()) - 3 * DAY
    jobs = draw_usual_jobs(Random(first_id), count, range(end - 60 * DAY, end), first_id=first_id)
    totals = write_logs(folder, jobs)
    grid_jobs = sum(figures["jobs"] for key, figures in totals.items() if "local" not in key)
    whole = Counter({k: sum(t[k] for t in totals.values()) for k in ("jobs", "wall", "cpu")})
    return Logs(folder, whole, grid_jobs)


def summarised(portal, *options):
    """The totals of the summaries, to compare with those of the logs."""
    rows = json.loads(portal.run("accounting_export", "summaries", "--format=json", *options))
    fields = {"jobs": "NumberOfJobs", "wall": "WallDuration", "cpu": "CpuDuration"}
    return Counter({key: sum(row[field] for row in rows) for key, field in fields.items()})


def set_up_site(portal, *logs):
    """A site with resources, a benchmark and a source for each of `logs`. No work is owed."""
    folders = [str(each.folder) for each in logs]
    portal.env["PORTAL_LOG_FOLDERS"] = ",".join(folders)
    portal.python(f"""
from decimal import Decimal
from django.core.management import call_command
from django.db import connection
if not connection.introspection.table_names():
    call_command("migrate", verbosity=0)
call_command("crr_import", {str(CRR_FILE)!r})
site = Site.objects.get()
PublishingSettings.objects.create(site=site, first_month="2000-01-01")
site.benchmarks.create(type="HEPscore23", level=Decimal(10))
for number, folder in enumerate({folders!r}):
    site.log_sources.create(name=f"farm {{number}}", paths=folder)
TaskRun.objects.all().delete()
Schedule.objects.update(next_run_at="2999-01-01T00:00Z")
""")


def start_publishing(portal, name):
    site = f"Site.objects.get(name={name!r})"
    portal.python(f"PublishingSettings.objects.create(site={site}, first_month='2000-01-01')")


def ingest(portal, logs):
    portal.run("accounting_ingest", "--site", SITE, "--benchmark=HEPscore23=10", logs.folder)


def make_due(portal, task):
    """Have beat start the task, just once."""
    times = "next_run_at = CURRENT_TIMESTAMP, interval_seconds = 86400"
    portal.sql(f"UPDATE core_schedule SET {times} WHERE task = '{task}'")


def runs(portal, task, status):
    where = f"task = '{task}' AND status = '{status}'"
    return portal.sql(f"SELECT count(*) FROM core_taskrun WHERE {where}")


def wait_for_success(portal, task, count=1):
    wait_until(lambda: runs(portal, task, "succeeded") >= count)


def stored_jobs(portal):
    return portal.sql("SELECT count(*) FROM accounting_job")


def resource_path(portal):
    pk = portal.sql(f"SELECT id FROM crr_resource WHERE name = '{CONDOR}'")
    return f"crr/resources/{pk}/"


def edit_cpus(portal, cpus, **fields):
    return portal.api("PATCH", resource_path(portal), json={"number_logical_cpus": cpus, **fields})


def published_cpus(portal):
    return portal.get("/crr.json").json()["computingresources"][CONDOR]["number_logical_cpus"]


def outbox(portal):
    """The text of each message, oldest first."""
    paths = (portal.data_dir / "apel" / "outgoing").glob("*/*")
    return [path.read_text() for path in sorted(paths)]


def jobs_at_apel(messages):
    """What APEL would hold after these messages: a later summary replaces one with its key."""
    figures = ("Earliest", "Latest", "Wall", "Cpu", "Normalised", "NumberOfJobs")
    held = {}
    for message in messages:
        header, _, body = message.partition("\n")
        assert body.endswith("%%\n"), "a message is cut short"
        for record in body.split("%%\n")[:-1] if "summary" in header else ():
            fields = dict(line.split(": ", 1) for line in record.splitlines())
            key = tuple(item for item in fields.items() if not item[0].startswith(figures))
            held[key] = int(fields["NumberOfJobs"])
    return sum(held.values())
