"""What changes to summaries cost on SQLite, and how long each keeps other writers waiting.

    python -m benchmarks.summaries [--jobs 1000000] [--accounts 100000]

Times leave out the start of a command, and are given against the ingest of the same jobs.
"""

import argparse
import sqlite3
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

from accounting.domain.periods import DAY
from benchmarks.backup import Cost, measure
from portal.console.demo.sample_logs import write_logs
from tests.processes import Portal
from tests.sample_logs import draw_usual_jobs
from tests.system.examples import SITE, write_sample_logs

INGEST = ("accounting_ingest", "--site", SITE)
SUMMARISE = ("accounting_usage", "--by", "site")
ONE_MONTH = range(1_759_276_800, 1_759_276_800 + 30 * DAY)
REPORTED = 100_000


class Steps:
    """Runs commands on a new portal, and prints what each costs. The first is the baseline."""

    def __init__(self, folder: Path, title: str) -> None:
        self.portal = Portal(folder)
        self.portal.run("migrate")
        self._start = min(measure(self.portal, *SUMMARISE) for _ in range(3))
        self._first: float | None = None
        print(f"\n{title:36} seconds  x ingest   CPU s  peak MB  longest lock s")

    def run(self, name: str, *command: object) -> None:
        with ThreadPoolExecutor() as pool:
            running = pool.submit(measure, self.portal, *command)
            lock = self._longest_lock(running)
        cost = running.result()
        seconds, cpu = (
            cost.seconds - self._start.seconds,
            cost.cpu_seconds - self._start.cpu_seconds,
        )
        self._first = self._first or seconds
        print(
            f"{name:36} {seconds:7.2f} {seconds / self._first:9.2f} {cpu:7.2f} "
            f"{cost.peak_megabytes:8.0f} {lock:15.2f}"
        )

    def edit(self, name: str, benchmarks: str) -> None:
        self.portal.python(f"Site.objects.get().benchmarks.{benchmarks}")
        self.run(name, *SUMMARISE)

    def _longest_lock(self, running: Future[Cost]) -> float:
        """The longest time for which another writer could not begin."""
        [file] = self.portal.data_dir.glob("*.sqlite3")
        longest, free_at = 0.0, time.perf_counter()
        with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as database:
            while not running.done():
                try:
                    database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                    free_at = time.perf_counter()
                except sqlite3.OperationalError:
                    longest = max(longest, time.perf_counter() - free_at)
                time.sleep(0.01)
        return longest


def many_jobs(folder: Path, jobs: int) -> None:
    steps = Steps(folder, f"{jobs:,} jobs")
    logs = write_sample_logs(folder / "logs", jobs).folder
    steps.run("ingest", *INGEST, "--benchmark=HEPscore23=10", logs)
    steps.edit(
        "a benchmark for some nodes", "create(type='HEPSPEC', level=19, nodes='wn[0001-0400]')"
    )
    if not steps.portal.sql("SELECT count(*) FROM accounting_summary WHERE benchmark_level = 19"):
        raise SystemExit("The benchmark applied to no job.")
    steps.edit("its level corrected", "filter(level=19).update(level=21)")


def many_accounts(folder: Path, accounts: int) -> None:
    """Each job has a user of its own, and so a summary of its own."""
    steps = Steps(folder, f"{accounts:,} batch accounts")
    drawn = (job for job in draw_usual_jobs(Random(1), accounts + 1, ONE_MONTH) if job.started)
    *jobs, last = (replace(job, account=number, ce=None) for number, job in enumerate(drawn))
    write_logs(folder / "logs", jobs)
    steps.run("ingest", *INGEST, "--benchmark=HEPscore23=10", folder / "logs")
    steps.edit("a benchmark edited", "update(level=11)")
    write_logs(folder / "logs", [last])
    steps.run("one new job", *INGEST, folder / "logs")
    header = "Site,Month,Year,GlobalUserName,WallDuration,CpuDuration,NumberOfJobs\n"
    for jobs_each, name in enumerate(("imported", "replaced"), start=1):
        rows = (f"{SITE},9,2025,user{number},1,1,{jobs_each}\n" for number in range(REPORTED))
        (table := folder / "reported.csv").write_text(header + "".join(rows))
        steps.run(f"{REPORTED:,} reported summaries {name}", "accounting_import_summaries", table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000_000, help="0 leaves that part out")
    parser.add_argument("--accounts", type=int, default=100_000, help="0 leaves that part out")
    options = parser.parse_args()
    for scenario, size in ((many_jobs, options.jobs), (many_accounts, options.accounts)):
        if size:
            with tempfile.TemporaryDirectory() as folder:
                scenario(Path(folder), size)


if __name__ == "__main__":
    main()
