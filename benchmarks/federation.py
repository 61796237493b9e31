"""What the work that spans all sites costs, for 20 sites and for 200.

    python -m benchmarks.federation

Each site has the demo's CRR and a year of daily usage. None of this work reads a job, so there are
none. It runs on SQLite or, with DATABASE_URL, in a test database on that server.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from itertools import product

from benchmarks.database import scratch_database

SIZES = (20, 200)
DAYS, VOS, QUEUES = (
    365,
    ("atlas", "cms", "lhcb", "alice", "ops"),
    ("grid", "grid_mcore", "grid_long"),
)
RUNS = 3


def add_site(name: str) -> None:
    from django.utils import timezone

    from accounting.models import DailyUsage
    from portal.console.demo import crr
    from portal.core.models import Site

    site = Site.objects.create(name=name)
    crr.load(site)
    DailyUsage.objects.bulk_create(
        DailyUsage(
            site=site,
            day=timezone.now().date() - timedelta(days=age),
            vo=vo,
            queue=queue,
            submit_host="ce01.example.org",
            infrastructure="grid",
            benchmark_type="HEPSPEC",
            jobs=90,
            wall_seconds=900_000,
            core_seconds=7_200_000,
            cpu_seconds=6_000_000,
            work=86_400_000,
            longest_wall_seconds=50_000,
        )
        for age, vo, queue in product(range(DAYS), VOS, QUEUES)
    )


def best_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(RUNS))


def measure() -> None:
    from django.db import connection
    from django.test import Client

    from crr.services.publishing import publish
    from portal.console.services.findings import refresh_findings
    from portal.core.models import Site, User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("benchmark"))

    def show(url: str) -> None:
        if (status := client.get(url).status_code) != 200:
            raise SystemExit(f"{url} answered {status}")

    work = {
        "publish every CRR": lambda: [publish(site) for site in Site.objects.all()],
        "check for findings": refresh_findings,
        "dashboard": lambda: show("/admin/"),
        "/metrics": lambda: show("/metrics"),
    }
    times = []
    for size in SIZES:
        for number in range(Site.objects.count(), size):
            add_site(f"SITE-{number}")
        connection.cursor().execute("ANALYZE")
        times.append({name: best_seconds(run) for name, run in work.items()})
    small, large = times
    print(f"{'seconds':20} {SIZES[0]:3} sites {SIZES[1]:3} sites  growth")
    for name in work:
        print(f"{name:20} {small[name]:9.2f} {large[name]:9.2f} {large[name] / small[name]:7.1f}")


if __name__ == "__main__":
    with scratch_database():
        measure()
