"""How long the six views and the plan take together, from the database, as the site grows.

    python -m benchmarks.cloud_views

It runs on SQLite in a folder of its own or, with DATABASE_URL, in a test database on that server.
The baseline is the database driver alone, fetching the same tables.
"""

import io
import json
import random
import time
from collections.abc import Callable
from typing import Any

from benchmarks.database import scratch_database

NOW = 1_800_000_000
GROUPS = 20
CLOUDS, FLAVORS, VMS = 5, 100, 200  # clouds in a group; flavors and VMs on each
JOB_ROWS, JOBS_IN_ROW = 25, 200  # in a group
STATES = ["running"] * 190 + ["idle"] * 4 + ["starting", "retiring", "manual", "error"]
RUNS = 8


def make_group(number: int) -> dict[str, Any]:
    """Groups share their projects in pairs. Some clouds are full, and some jobs fit nothing."""
    rng = random.Random(number)
    flavors = [
        {"id": str(n), "name": f"f{n}", "cores": 1 + n // 4, "ram": 2048 * (1 + n // 2), "disk": 40}
        for n in range(FLAVORS)
    ]
    clouds = [
        {
            "name": f"cloud-{c}",
            "authurl": f"http://127.0.0.1:{5000 + number // 2}/v{c}",
            "project": f"project-{c}",
            "quota": {"cores": 6000 if c else 1900, "ram": 20_000_000, "instances": 1000},
            "flavors": flavors,
            "metadata": [{"name": "local.yaml"}],
            "vms": [
                {
                    "id": f"{number}-{c}-{n}",
                    "name": f"group-{number}--cloud-{c}--1--{n}",
                    "flavor": f"f{rng.randrange(32)}",
                    "state": rng.choice(STATES),
                    "foreign": n % 20 == 0,
                    "since": NOW - rng.randrange(3600),
                }
                for n in range(VMS)
            ],
        }
        for c in range(CLOUDS)
    ]
    jobs = [
        {"count": JOBS_IN_ROW, "request_cpus": 2 + n, "request_ram": 4000 * n}
        for n in range(JOB_ROWS)
    ]
    return {"name": f"group-{number}", "clouds": clouds, "jobs": jobs}


def add_groups(numbers: range) -> None:
    from cloudsched.snapshots.importing import import_snapshot

    snapshot = {"now": NOW, "groups": [make_group(number) for number in numbers]}
    import_snapshot(io.BytesIO(json.dumps(snapshot).encode()), "benchmark")


def views_and_plan() -> int:
    from cloudsched.scheduling.domain.plan import plan
    from cloudsched.snapshots.loading import load_survey
    from cloudsched.views.domain.views import VIEWS

    survey = load_survey(NOW)
    return sum(len(view.compute(survey)) for view in VIEWS.values()) + len(plan(survey))


def bare_fetch() -> int:
    from django.db import connection

    rows = 0
    with connection.cursor() as cursor:
        for table in ("group", "cloud", "flavor", "vm", "jobrow", "metadatafile"):
            cursor.execute(f"SELECT * FROM cloudsched_{table}")
            rows += len(cursor.fetchall())
    return rows


def mean_seconds(work: Callable[[], object]) -> float:
    """Not the best run: at the small size, that would be one with no full garbage collection."""
    work()
    began = time.perf_counter()
    for _ in range(RUNS):
        work()
    return (time.perf_counter() - began) / RUNS


def measure() -> None:
    print("groups      VMs  rows out  seconds  x bare fetch  x smallest")
    stored, smallest = 0, 0.0
    for groups in (GROUPS, 10 * GROUPS):
        for first in range(stored, groups, GROUPS):
            add_groups(range(first, first + GROUPS))
        stored = groups
        seconds, baseline = mean_seconds(views_and_plan), mean_seconds(bare_fetch)
        smallest = smallest or seconds
        print(
            f"{groups:6} {groups * CLOUDS * VMS:8,} {views_and_plan():9,} {seconds:8.3f} "
            f"{seconds / baseline:13.1f} {seconds / smallest:11.1f}"
        )
    print("Goals: under 1 second for the first line, and at most 12 x that for the second.")


if __name__ == "__main__":
    with scratch_database():
        measure()
