"""What changes cost a site whose every job has a user of its own, on SQLite.

    python -m benchmarks.accounts [--accounts 100000]

Times leave out the start of a command, and are given against the ingest of the same jobs.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from accounting.domain.periods import DAY
from benchmarks.backup import measure
from benchmarks.waiting import measure_beside_a_writer
from portal.console.demo.sample_logs import write_logs
from tests.processes import Portal
from tests.sample_logs import draw_usual_jobs
from tests.system.examples import SITE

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
        print(f"\n{title:36} seconds  x ingest   CPU s  peak MB  longest wait s")

    def run(self, name: str, *command: object) -> None:
        cost, lock = measure_beside_a_writer(self.portal, *command)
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
    parser.add_argument("--accounts", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        many_accounts(Path(folder), parser.parse_args().accounts)


if __name__ == "__main__":
    main()
