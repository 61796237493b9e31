"""How fast, in how much memory and into how much space `accounting_ingest` reads logs.

    python -m benchmarks.ingest [--jobs 1000000] [--rounds 3]

It runs on SQLite and, with DATABASE_URL, also in a database of its own on that PostgreSQL server.
The baseline is a bare `csv` pass over the same logs. Every figure is taken at a tenth of the jobs
too, to show what grows with the table. Times of runs include Django's start-up. Each figure is
the median of the rounds, of which each starts with an empty database.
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
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlsplit

import psycopg2

from accounting.domain.periods import DAY
from accounting.domain.sample_logs import Totals, draw_jobs, write_logs

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
INGEST = ["accounting_ingest", "--site", "EXAMPLE-SITE", "--benchmark", "HEPSPEC"]
DATABASE = "site_portal_ingest_benchmark"
DAYS, NEW_JOBS, REPEATS = 60, 1000, 3
RATIO = "ingest, x the csv pass"
PAGES = {
    "job list": "/admin/accounting/job/",
    "usage report": "/admin/accounting/dailyusage/report/",
    "API page": "/api/v1/accounting/jobs/",
}

Environment = dict[str, str]
Figures = dict[str, float]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def csv_pass(logs: Path) -> None:
    for path in logs.iterdir():
        with path.open(newline="") as log:
            for _ in csv.reader(log, delimiter=" "):
                pass


def ingest(environment: Environment, logs: Path) -> tuple[float, float]:
    """The seconds taken, and the peak memory in MB of the largest process."""
    began = time.perf_counter()
    run = subprocess.Popen([*MANAGE, *INGEST, logs], env=environment, stdout=subprocess.DEVNULL)
    _, run.returncode, usage = os.wait4(run.pid, 0)
    if run.returncode:
        sys.exit("accounting_ingest failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def inspect() -> None:
    """Run inside the portal: print its totals, its size on PostgreSQL and its pages' times."""
    from django.db import connection
    from django.db.models import Sum
    from django.test import Client

    from accounting.models import Summary
    from portal.core.models import User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("benchmark"))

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


@contextmanager
def empty_portal(server_url: str) -> Iterator[Environment]:
    def on_server(statement: str) -> None:
        if server_url:
            with closing(psycopg2.connect(server_url)) as server:
                server.autocommit = True
                server.cursor().execute(statement)

    url = server_url and urlsplit(server_url)._replace(path=DATABASE).geturl()
    on_server(f"CREATE DATABASE {DATABASE}")
    try:
        with tempfile.TemporaryDirectory() as data:
            environment = os.environ | {
                "PORTAL_DATA_DIR": data,
                "DATABASE_URL": url,
                "REDIS_URL": "",
            }
            subprocess.run([*MANAGE, "migrate", "-v0"], env=environment, check=True)
            yield environment
    finally:
        on_server(f"DROP DATABASE {DATABASE} WITH (FORCE)")


def measure(environment: Environment, logs: Path, jobs: int, totals: Totals, end: int) -> Figures:
    before = seconds(lambda: csv_pass(logs))
    taken, memory = ingest(environment, logs)
    baseline = (before + seconds(lambda: csv_pass(logs))) / 2
    files = Path(environment["PORTAL_DATA_DIR"]).rglob("*")
    in_folder = sum(path.stat().st_size for path in files if path.is_file())
    command = [*MANAGE, "shell", "-v0", "-c", "from benchmarks.ingest import inspect; inspect()"]
    facts = json.loads(subprocess.check_output(command, env=environment))
    for name in ("jobs", "wall", "cpu"):
        if facts[name] != sum(total[name] for total in totals.values()):
            sys.exit(f"The summaries' {name} differ from what the logs hold.")
    figures = {
        RATIO: taken / baseline,
        "ingest, seconds": taken,
        "peak memory, MB": memory,
        "stored, bytes a job": facts.get("bytes", in_folder) / jobs,
        "no new job, seconds": min(ingest(environment, logs)[0] for _ in range(REPEATS)),
        f"{NEW_JOBS:,} new jobs, seconds": min(runs_with_new_jobs(environment, logs, end)),
    }
    return figures | {f"{name}, ms": facts[name] * 1000 for name in PAGES}


def runs_with_new_jobs(environment: Environment, logs: Path, end: int) -> Iterator[float]:
    """The logs grow, and are then put back as they were."""
    sizes = {path: path.stat().st_size for path in logs.iterdir()}
    for run in range(REPEATS):
        span = range(end + run * 600, end + (run + 1) * 600)
        write_logs(logs, draw_jobs(Random(run), NEW_JOBS, span, first_id=10**7 + run * NEW_JOBS))
        yield ingest(environment, logs)[0]
    for path in logs.iterdir():
        os.truncate(path, sizes.get(path, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    most = options.jobs
    servers = {"SQLite": ""}
    if url := os.environ.get("DATABASE_URL"):
        servers["PostgreSQL"] = url
    end = int(time.time()) - 3600
    results: dict[str, list[Figures]] = {name: [] for name in servers}
    for jobs in (most // 10, most):
        with tempfile.TemporaryDirectory() as folder:
            logs = Path(folder)
            totals = write_logs(logs, draw_jobs(Random(1), jobs, range(end - DAYS * DAY, end)))
            for name, server_url in servers.items():
                rounds = []
                for _ in range(options.rounds):
                    with empty_portal(server_url) as environment:
                        rounds.append(measure(environment, logs, jobs, totals, end))
                    print(f"{name}, {jobs:,} jobs: {rounds[-1][RATIO]:.2f}", file=sys.stderr)
                results[name].append({key: median(r[key] for r in rounds) for key in rounds[0]})
    for name, (small, large) in results.items():
        print(f"\n{name:26} {most // 10:10,} {most:10,}  growth")
        for label, figure in large.items():
            print(f"{label:26} {small[label]:10.2f} {figure:10.2f} {figure / small[label]:7.2f}")
    print("\nGoals: at most 2 x the csv pass, 400 MB and, on SQLite, 300 bytes a job.")
    print("All but the ingest's seconds should grow less than twice.")


if __name__ == "__main__":
    main()
