"""How fast `accounting_ingest` reads ARC's database, of each schema version.

    python -m benchmarks.arc [--jobs 1000000]

It runs on SQLite or, with DATABASE_URL, in a database of its own on that PostgreSQL server. The
baseline is a bare `csv` pass over the same jobs' LSF and CE logs.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from accounting.domain.periods import DAY
from benchmarks.commands import run_command
from benchmarks.ingest import csv_pass, empty_portal, seconds
from portal.console.demo.sample_logs import SampleJob, write_logs
from tests.sample_logs import draw_usual_jobs, write_arc_database

INGEST = ["accounting_ingest", "--site", "EXAMPLE-SITE", "--format", "arc"]
SPAN = range(int(time.time()) - 61 * DAY, int(time.time()) - DAY)


def grid_jobs(count: int) -> Iterator[SampleJob]:
    """Only these are in ARC's database, so give every job a CE and an id of its own."""
    ran = (job for job in draw_usual_jobs(Random(1), count, SPAN) if job.started)
    for number, job in enumerate(ran, 100_000):
        yield replace(job, id=number, ce=job.ce or "ce01.example.org")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--jobs", type=int, default=1_000_000)
    jobs = parser.parse_args().jobs
    with tempfile.TemporaryDirectory() as folder:
        logs = Path(folder, "logs")
        write_logs(logs, draw_usual_jobs(Random(1), jobs, SPAN))
        for version in (1, 2):
            database = Path(folder, f"{version}.db")
            write_arc_database(database, grid_jobs(jobs), version)
            with empty_portal(os.environ.get("DATABASE_URL", "")) as environment:
                before = seconds(lambda: csv_pass(logs))
                result, taken, cpu, memory = run_command(environment, *INGEST, database)
                baseline = (before + seconds(lambda: csv_pass(logs))) / 2
                again = run_command(environment, *INGEST, database).seconds
            database.unlink()
            if (added := result["added"]) != jobs:
                sys.exit(f"{added:,} of the {jobs:,} jobs were stored.")
            print(
                f"Schema {version}: {taken / baseline:.2f} x the csv pass ({taken:.1f} s, "
                f"{cpu:.1f} s of CPU), {memory:.0f} MB, {again:.1f} s with nothing new"
            )
    print("Goals: at most 3 x the csv pass, and 300 MB.")


if __name__ == "__main__":
    main()
