"""What the work that spans all sites costs, for 20 sites and for 200.

    python -m benchmarks.federation [--sizes 20 200] [--years 5]

Each site has the demo's CRR, daily usage and pledges, and all are one federation. None of this work
reads a job, so there are none. It runs on SQLite or, with DATABASE_URL, in a test database on that
server.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import product

from benchmarks.database import scratch_database

SIZES = (20, 200)
YEARS = 5
DAYS, VOS, QUEUES = (
    365,
    ("atlas", "cms", "lhcb", "alice", "ops"),
    ("grid", "grid_mcore", "grid_long"),
)
POWER = 3_000  # what each site gives each VO
RUNS = 3


def add_site(name: str, years: int = 1) -> None:
    from django.utils import timezone

    from portal.console.demo import crr
    from portal.core.models import VO, Site
    from portal.federations.models import Federation

    first_site = Site.objects.order_by("pk").first()
    site = Site.objects.create(name=name)
    crr.load(site)
    if first_site:
        _copy_usage(first_site.pk, site.pk)
    else:
        _make_usage(site.pk, years)
    federation, _ = Federation.objects.get_or_create(name="XX-T2")
    federation.sites.add(site)
    for vo_name, age in product(VOS[:4], range(years + 1)):
        vo, _ = VO.objects.get_or_create(name=vo_name)
        terms = {"vo": vo, "year": timezone.now().year - age, "first_month": 4}
        site.pledges.create(**terms, power=POWER)
        federation.pledges.get_or_create(**terms, power=POWER * SIZES[-1])


def _make_usage(site_id: int, years: int) -> None:
    from django.utils import timezone

    from accounting.models import DailyUsage

    DailyUsage.objects.bulk_create(
        DailyUsage(
            site_id=site_id,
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
        for age, vo, queue in product(range(DAYS * years), VOS, QUEUES)
    )


def _copy_usage(from_site: int, to_site: int) -> None:
    """Millions of rows would take the ORM many minutes."""
    from django.db import connection

    from accounting.models import DailyUsage

    table, fields = DailyUsage._meta.db_table, DailyUsage._meta.concrete_fields
    columns = ", ".join(f'"{each.column}"' for each in fields if each.name not in ("id", "site"))
    connection.cursor().execute(
        f"INSERT INTO {table} (site_id, {columns}) SELECT %s, {columns} FROM {table} "
        "WHERE site_id = %s",
        [to_site, from_site],
    )


def best_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(RUNS))


def count_queries(work: Callable[[], object]) -> int:
    from django.db import connection

    statements = []

    def note(execute: Callable[..., object], statement: str, *rest: object) -> object:
        statements.append(statement)
        return execute(statement, *rest)

    with connection.execute_wrapper(note):
        work()
    return len(statements)


def measure(sizes: Sequence[int] = SIZES, years: int = YEARS) -> None:
    from django.db import connection
    from django.test import Client
    from django.utils import timezone

    from crr.services.publishing import publish
    from portal.console.services.findings import refresh_findings
    from portal.core.models import Site, User
    from portal.core.signals import operator_acted

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("benchmark"))

    def show(url: str) -> None:
        if (status := client.get(url).status_code) != 200:
            raise SystemExit(f"{url} answered {status}")

    last_year = timezone.now().year - 1
    work = {
        "publish every CRR": lambda: [publish(site) for site in Site.objects.all()],
        "check for findings": lambda: refresh_findings(in_full=True),
        "dashboard": lambda: show("/admin/"),
        "after an edit": lambda: [operator_acted.send(None), show("/admin/")],
        "federation page": lambda: show("/admin/federations/federation/1/overview/"),
        "a year's report": lambda: show(f"/admin/federations/pledge/report/?year={last_year}"),
        "/metrics": lambda: show("/metrics"),
    }
    print(f"{'':20} sites  seconds  of the dashboard's  queries")
    for size in sizes:
        for number in range(Site.objects.count(), size):
            add_site(f"SITE-{number}", years)
        connection.cursor().execute("ANALYZE")
        seconds = {name: best_seconds(run) for name, run in work.items()}
        for name, run in work.items():
            ratio = seconds[name] / seconds["dashboard"]
            print(f"{name:20} {size:5} {seconds[name]:8.2f} {ratio:19.2f} {count_queries(run):8}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="numbers of sites")
    parser.add_argument("--years", type=int, default=YEARS, help="of daily usage")
    arguments = parser.parse_args()
    with scratch_database():
        measure(arguments.sizes, arguments.years)
