"""How `accounting_forget` compares with reading the same jobs, and how long others wait for it.

    python -m benchmarks.forget [--jobs 1000000]

It runs on SQLite and, with DATABASE_URL, also in a database of its own on that PostgreSQL server.
On SQLite, another writer asks for the write lock all the while. The saved copy is then read back,
and must give every job.
"""

import argparse
import os
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from threading import Event

from accounting.domain.periods import DAY
from benchmarks.commands import Environment, run_command
from benchmarks.ingest import DAYS, Figures, empty_portal, seconds
from portal.console.demo.sample_logs import write_logs
from tests.sample_logs import draw_usual_jobs

SOURCE = ["--site", "EXAMPLE-SITE", "--source", "farm"]


def longest_wait(database: Path, is_over: Event) -> float:
    longest = 0.0
    with closing(sqlite3.connect(database, timeout=600)) as writer:
        while not is_over.wait(0.02):
            longest = max(longest, seconds(lambda: writer.executescript("BEGIN IMMEDIATE; END")))
    return longest


def measure(environment: Environment, logs: Path, jobs: int) -> Figures:
    reading, is_over = run_command(environment, "accounting_ingest", *SOURCE, logs), Event()
    database = Path(environment["PORTAL_DATA_DIR"]) / "portal.sqlite3"
    with ThreadPoolExecutor(1) as thread:
        wait = database.exists() and thread.submit(longest_wait, database, is_over)
        try:
            forgetting = run_command(environment, "accounting_forget", *SOURCE)
        finally:
            is_over.set()
    copy = Path(forgetting.result["saved_to"])
    reading_back = run_command(environment, "accounting_ingest", *SOURCE, copy)
    if {forgetting.result["jobs"], reading_back.result["added"]} != {jobs}:
        sys.exit("The jobs that were forgotten or read back are not those that the logs hold.")
    return {
        "forget, x the reading": forgetting.seconds / reading.seconds,
        "forget, x the reading's CPU": forgetting.cpu_seconds / reading.cpu_seconds,
        "forget, seconds": forgetting.seconds,
        "peak memory, MB": forgetting.megabytes,
        "copy, bytes a job": copy.stat().st_size / jobs,
        "read back, x the reading": reading_back.seconds / reading.seconds,
    } | ({"a writer's longest wait, s": wait.result()} if wait else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--jobs", type=int, default=1_000_000)
    jobs, end = parser.parse_args().jobs, int(time.time()) - 3600
    with tempfile.TemporaryDirectory() as folder:
        write_logs(Path(folder), draw_usual_jobs(Random(1), jobs, range(end - DAYS * DAY, end)))
        for server_url in dict.fromkeys(["", os.environ.get("DATABASE_URL", "")]):
            with empty_portal(server_url) as environment:
                figures = measure(environment, Path(folder), jobs)
            print(f"\n{'PostgreSQL' if server_url else 'SQLite':28} {jobs:10,}")
            for label, figure in figures.items():
                print(f"{label:28} {figure:10.2f}")
    print("\nGoals: at most 1 x the reading, 400 MB and a wait of 5 seconds.")


if __name__ == "__main__":
    main()
