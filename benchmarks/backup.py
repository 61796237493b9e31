"""How long a backup and a restore take, against the ingest that stored the same jobs.

With --database-url, which must name an empty PostgreSQL database, the site also moves there.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.processes import Portal
from tests.system.examples import SITE, stored_jobs, write_sample_logs


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(portal: Portal, *command: object) -> Cost:
    started = time.perf_counter()
    process = portal.spawn(*command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu_seconds, usage.ru_maxrss / 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--database-url")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        logs, file = write_sample_logs(folder / "logs", options.jobs), folder / "backup.zip"
        original = Portal(folder / "original")
        original.run("migrate")
        ingest = measure(original, "accounting_ingest", "--site", SITE, logs.folder)
        costs = {"ingest, SQLite": ingest, "backup, SQLite": measure(original, "backup", file)}
        targets = {"SQLite": Portal(folder / "sqlite")}
        if options.database_url:
            targets["PostgreSQL"] = Portal(folder / "postgres", DATABASE_URL=options.database_url)
        for database, portal in targets.items():
            costs[f"restore, {database}"] = measure(portal, "restore", file)
            if stored_jobs(portal) != options.jobs:
                raise SystemExit(f"The restore into {database} lost jobs.")
        if options.database_url:
            costs["backup, PostgreSQL"] = measure(targets["PostgreSQL"], "backup", file)
        print(f"{options.jobs:,} jobs; the backup has {file.stat().st_size / 1e6:.0f} MB")
    print(f"{'':20} {'seconds':>8} {'x ingest':>9} {'CPU s':>7} {'peak MB':>8}")
    for step, (seconds, cpu, peak) in costs.items():
        print(f"{step:20} {seconds:8.1f} {seconds / ingest.seconds:9.2f} {cpu:7.1f} {peak:8.0f}")


if __name__ == "__main__":
    main()
