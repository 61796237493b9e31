"""How fast, in how much memory and into how much space `accounting_ingest` reads logs.

    python -m benchmarks.ingest [--jobs 1000000] [--rounds 3] [--format lsf slurm ...]

It runs on SQLite and, with DATABASE_URL, also in a database of its own on that PostgreSQL server.
The baseline is a bare `csv` pass over the jobs' LSF and CE logs. It is the same for every format,
so their ratios can be compared. LSF's figures are taken at a tenth of the jobs too, to show what
grows with the table. Times of runs include Django's start-up. Each figure is the median of the
rounds, of which each starts with an empty database.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from accounting.domain.periods import DAY
from benchmarks.commands import MANAGE, Environment, run_command
from benchmarks.database import empty_database
from tests.sample_logs import SAMPLE_LOGS, Totals, draw_usual_jobs, write_logs

SITE = "EXAMPLE-SITE"
INGEST = ["accounting_ingest", "--site", SITE, "--benchmark", "HEPSPEC"]
DAYS, NEW_JOBS, REPEATS = 60, 1000, 3
RATIO = "ingest, x the csv pass"
PAGES = {
    "job list": "/admin/accounting/job/",
    "usage report": "/admin/accounting/dailyusage/report/",
    "API page": "/api/v1/accounting/jobs/",
}

Figures = dict[str, float]


class Logs(NamedTuple):
    """One format's logs of the made-up jobs."""

    name: str
    folder: Path
    baseline: Path  # the same jobs as LSF logs them
    jobs: int
    totals: Totals
    end: int


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def csv_pass(logs: Path) -> None:
    for path in logs.iterdir():
        with path.open(newline="") as log:
            for _ in csv.reader(log, delimiter=" "):
                pass


def ingest(
    environment: Environment, logs: Path, format_: str = "lsf", site: str = SITE
) -> tuple[float, float]:
    """The seconds taken, and the peak memory in MB of the largest process."""
    run = run_command(environment, *INGEST, "--site", site, "--format", format_, logs)
    return run.seconds, run.megabytes


def inspect() -> None:
    """Run inside the portal: print its totals, its size on PostgreSQL and its pages' times."""
    from django.db import connection
    from django.db.models import Sum
    from django.test import Client

    from accounting.models import Summary
    from portal.core.models import User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get_or_create(username="benchmark", is_superuser=True)[0])

    def show(url: str) -> None:
        if (status := client.get(url).status_code) != 200:
            sys.exit(f"{url} answered {status}")

    facts = Summary.objects.aggregate(
        jobs=Sum("number_of_jobs"), wall=Sum("wall_duration"), cpu=Sum("cpu_duration")
    )
    for name, url in PAGES.items():
        facts[name] = min(seconds(lambda url=url: show(url)) for _ in range(7))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            (facts["bytes"],) = cursor.fetchone()
    print(json.dumps(facts))


def facts_of(environment: Environment) -> Figures:
    command = [*MANAGE, "shell", "-v0", "-c", "from benchmarks.ingest import inspect; inspect()"]
    return json.loads(subprocess.check_output(command, env=environment))


@contextmanager
def empty_portal(server_url: str) -> Iterator[Environment]:
    with empty_database(server_url) as url, tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"PORTAL_DATA_DIR": data, "DATABASE_URL": url, "REDIS_URL": ""}
        subprocess.run([*MANAGE, "migrate", "-v0"], env=environment, check=True)
        yield environment


def measure(environment: Environment, logs: Logs) -> Figures:
    format_ = SAMPLE_LOGS[logs.name].format
    before = seconds(lambda: csv_pass(logs.baseline))
    taken, memory = ingest(environment, logs.folder, format_)
    baseline = (before + seconds(lambda: csv_pass(logs.baseline))) / 2
    files = Path(environment["PORTAL_DATA_DIR"]).rglob("*")
    in_folder = sum(path.stat().st_size for path in files if path.is_file())
    facts = facts_of(environment)
    for name in ("jobs", "wall", "cpu"):
        if facts[name] != sum(total[name] for total in logs.totals.values()):
            sys.exit(f"The summaries' {name} differ from what the logs hold.")
    figures = {
        RATIO: taken / baseline,
        "ingest, seconds": taken,
        "peak memory, MB": memory,
        "stored, bytes a job": facts.get("bytes", in_folder) / logs.jobs,
        "no new job, seconds": min(
            ingest(environment, logs.folder, format_)[0] for _ in range(REPEATS)
        ),
        f"{NEW_JOBS:,} new jobs, seconds": min(runs_with_new_jobs(environment, logs)),
    }
    return figures | {f"{name}, ms": facts[name] * 1000 for name in PAGES}


def runs_with_new_jobs(environment: Environment, logs: Logs, site: str = SITE) -> Iterator[float]:
    """The logs grow, and are then put back as they were."""
    log = SAMPLE_LOGS[logs.name]
    sizes = {path: path.stat().st_size for path in logs.folder.iterdir()}
    for run in range(REPEATS):
        span = range(logs.end + run * 600, logs.end + (run + 1) * 600)
        jobs = draw_usual_jobs(Random(run), NEW_JOBS, span, first_id=10**8 + run * NEW_JOBS)
        write_logs(logs.folder, jobs, log)
        yield ingest(environment, logs.folder, log.format, site)[0]
    for path in logs.folder.iterdir():
        os.truncate(path, sizes.get(path, 0))


def logs_of(names: list[str], jobs: int) -> Iterator[Logs]:
    """Only LSF's logs and those in use are on the disk at one time."""
    end = int(time.time()) - 3600

    def write(name: str, folder: str) -> Totals:
        drawn = draw_usual_jobs(Random(1), jobs, range(end - DAYS * DAY, end))
        return write_logs(Path(folder), drawn, SAMPLE_LOGS[name])

    with tempfile.TemporaryDirectory() as baseline:
        totals = write("lsf", baseline)
        for name in names:
            with tempfile.TemporaryDirectory() as folder:
                if name != "lsf":
                    write(name, folder)
                its_folder = Path(baseline if name == "lsf" else folder)
                yield Logs(name, its_folder, Path(baseline), jobs, totals, end)


def medians(server_url: str, logs: Logs, rounds: int) -> Figures:
    results = []
    for _ in range(rounds):
        with empty_portal(server_url) as environment:
            results.append(measure(environment, logs))
        print(f"{logs.name}, {logs.jobs:,} jobs: {results[-1][RATIO]:.2f}", file=sys.stderr)
    return {key: median(result[key] for result in results) for key in results[0]}


def print_table(title: str, columns: dict[str, Figures]) -> None:
    print(f"\n{title:26}", *(f"{name:>10}" for name in columns))
    for label in next(iter(columns.values())):
        print(f"{label:26}", *(f"{figures[label]:10.2f}" for figures in columns.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--format", nargs="+", choices=SAMPLE_LOGS, default=list(SAMPLE_LOGS))
    options = parser.parse_args()
    servers = {"SQLite": ""}
    if url := os.environ.get("DATABASE_URL"):
        servers["PostgreSQL"] = url
    runs = logs_of(options.format, options.jobs)
    if "lsf" in options.format:
        runs = chain(logs_of(["lsf"], options.jobs // 10), runs)
    tables: dict[str, dict[str, Figures]] = {server: {} for server in servers}
    for logs in runs:
        for server, server_url in servers.items():
            column = logs.name if logs.jobs == options.jobs else "lsf, 1/10"
            tables[server][column] = medians(server_url, logs, options.rounds)
    for server, columns in tables.items():
        print_table(f"{server}, {options.jobs:,} jobs", columns)
    print("\nGoals: at most 2 x the csv pass on SQLite and 2.5 x on PostgreSQL;")
    print("3 x for history and job records; 300 MB; 170 bytes an LSF job on SQLite.")
    print("From a tenth of the jobs, all but the ingest's seconds should grow less than twice.")


if __name__ == "__main__":
    main()
