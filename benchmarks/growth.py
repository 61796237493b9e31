"""What slows down as a federation's database grows from one million jobs to ten.

    DATABASE_URL=postgres://... python -m benchmarks.growth [--sites 10] [--jobs 1000000]

Each site reads the same logs, so all their job ids interleave in the index. That is the hardest
case for it. The baseline is the first site, measured while it is alone.
"""

import argparse
import os
import subprocess
import sys

from accounting.domain.periods import DAY, month_of
from benchmarks.commands import MANAGE, Environment
from benchmarks.ingest import (
    NEW_JOBS,
    PAGES,
    REPEATS,
    Figures,
    Logs,
    empty_portal,
    facts_of,
    ingest,
    logs_of,
    runs_with_new_jobs,
    seconds,
)


def measure(environment: Environment, logs: Logs, site: str, jobs_before: int) -> Figures:
    taken, _ = ingest(environment, logs.folder, site=site)
    facts = facts_of(environment)
    if facts["jobs"] != jobs_before + logs.jobs:
        sys.exit("The summaries differ from what the logs hold.")
    month = f"{month_of(logs.end - 30 * DAY):%Y-%m}"
    first_month = "PublishingSettings.objects.create(site=site, first_month='2000-01-01')"
    start = f"site = Site.objects.get(name={site!r}); {first_month}"
    subprocess.check_call([*MANAGE, "shell", "-v0", "-c", start], env=environment)
    publish = [*MANAGE, "accounting_publish", "--site", site, "--month", month]
    return {
        "ingest, seconds": taken,
        **{f"{name}, ms": facts[name] * 1000 for name in PAGES},
        "a month's publication, seconds": seconds(
            lambda: subprocess.check_output(publish, env=environment)
        ),
        f"{NEW_JOBS:,} new jobs, seconds": min(runs_with_new_jobs(environment, logs, site)),
        "stored, bytes a job": facts.get("bytes", 0) / facts["jobs"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1_000_000, help="of each site")
    options = parser.parse_args()
    names = [f"SITE-{number}" for number in range(1, options.sites + 1)]
    for logs in logs_of(["lsf"], options.jobs):
        with empty_portal(os.environ["DATABASE_URL"]) as environment:
            first = measure(environment, logs, names[0], 0)
            for name in names[1:-1]:
                taken, _ = ingest(environment, logs.folder, site=name)
                print(f"{name}: {taken:.1f} s", file=sys.stderr)
            stored = (len(names) - 1) * logs.jobs + REPEATS * NEW_JOBS
            last = measure(environment, logs, names[-1], stored)
    for name, figure in first.items():
        print(f"{name:32}{figure:10.1f}{last[name]:10.1f}{last[name] / figure:8.2f} x")


if __name__ == "__main__":
    main()
