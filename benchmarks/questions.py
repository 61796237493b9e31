"""What a search for a node's jobs, a scrape of /metrics and an erasure cost.

    python -m benchmarks.questions [--jobs 1000000]

The search and the scrape are requests to a process that is running, and so leave out Django's
start-up. With DATABASE_URL, it also runs in a database of its own on that PostgreSQL server.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from accounting.domain.periods import DAY
from benchmarks.commands import Environment, run_command
from benchmarks.ingest import DAYS, Figures, csv_pass, empty_portal, seconds
from portal.console.demo.sample_logs import write_logs
from tests.sample_logs import draw_usual_jobs

SET_UP = """
from django.utils import timezone
from accounting.summaries.summarise import summarise
site = Site.objects.get()
site.power_ratings.create(watts_per_core=5)
site.energy_factors.create(pue=1.3, carbon_g_per_kwh=100)
atlas = VO.objects.create(name="atlas")
site.pledges.create(vo=atlas, year=timezone.now().year, power=1, first_month=1)
PublishingSettings.objects.create(site=site, first_month="2000-01-01")
summarise(site)
print("{}")
"""
ASK = """
import json, timeit
from django.test import Client
from accounting.domain.periods import day_of
client, job = Client(SERVER_NAME="localhost"), Job.objects.order_by("end_time")[1000]
client.force_login(User.objects.create(username="benchmark", is_superuser=True))
day = day_of(job.end_time)
search = f"/api/v1/accounting/jobs/?node={job.node}&running_from={day}&running_until={day}"
assert client.get(search).json()["results"] and b"usage_energy" in client.get("/metrics").content
best = lambda url: min(timeit.repeat(lambda: client.get(url), number=1, repeat=3))
dn = Identity.objects.first().dn
print(json.dumps({"search": best(search), "scrape": best("/metrics"), "dn": dn}))
"""


def measure(environment: Environment, logs: Path) -> Figures:
    site = "--site=EXAMPLE-SITE"
    before = seconds(lambda: csv_pass(logs))
    reading = run_command(environment, "accounting_ingest", site, "--benchmark=HEPscore23=10", logs)
    baseline = (before + seconds(lambda: csv_pass(logs))) / 2
    run_command(environment, "shell", "-v0", "-c", SET_UP)
    run_command(environment, "accounting_publish")
    asked = run_command(environment, "shell", "-v0", "-c", ASK).result
    erasing = run_command(environment, "accounting_erase", "--dn", asked["dn"])
    if not erasing.result["jobs"] or run_command(environment, "accounting_publish").result:
        sys.exit("The erasure found no job, or made a month due.")
    return {
        "ingest, x the baseline": reading.seconds / baseline,
        "search, x the baseline": asked["search"] / baseline,
        "scrape, x the baseline": asked["scrape"] / baseline,
        "erasure, x the ingest": erasing.seconds / reading.seconds,
        "erasure, MB": erasing.megabytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--jobs", type=int, default=1_000_000)
    jobs, end = parser.parse_args().jobs, int(time.time()) - 3600
    with tempfile.TemporaryDirectory() as name:
        write_logs(
            folder := Path(name), draw_usual_jobs(Random(1), jobs, range(end - DAYS * DAY, end))
        )
        for server_url in dict.fromkeys(["", os.environ.get("DATABASE_URL", "")]):
            with empty_portal(server_url) as environment:
                figures = measure(environment, folder)
            print(f"\n{'PostgreSQL' if server_url else 'SQLite':28} {jobs:10,}")
            for label, figure in figures.items():
                print(f"{label:28} {figure:10.3f}")
    print("\nGoals: 2, 0.1 and 0.1 x the baseline, and 1 x the ingest in 400 MB.")


if __name__ == "__main__":
    main()
