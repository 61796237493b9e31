"""What a varied site's everyday steps cost, against a bare `csv` pass over its logs.

    python -m benchmarks.changes [--jobs 500000] [--rounds 3] [--checkout FOLDER]

The site has 500 users, of whom a few run most jobs, 30 queues, 12 job sizes, job ids in no order,
and CE logs that all come late. It runs on SQLite or, with DATABASE_URL, on that PostgreSQL server.
Times include Django's start-up. Each is the median of the rounds.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from accounting.domain.periods import DAY
from benchmarks.database import empty_database
from benchmarks.ingest import csv_pass, seconds
from benchmarks.waiting import measure_beside_a_writer
from portal.console.demo.sample_logs import SampleJob
from tests.processes import ROOT, Portal
from tests.sample_logs import Totals, draw_usual_jobs, write_logs

SITE = "EXAMPLE-SITE"
TWO_MONTHS = range(1_756_684_800, 1_756_684_800 + 60 * DAY)  # from 1 September 2025
USERS_OF_A_VO, QUEUES_OF_A_VO = 85, 5
CORES = (1, 8, 1, 8, 2, 1, 4, 8, 6, 1, 12, 16, 24, 32, 48, 64, 128)
GOALS = {
    "the batch log": 2.0,
    "its CE logs, late": 2.0,
    "the first publication": 0.75,
    "publishing with nothing due": 0.25,
    "a new level": 0.75,
    "eight node benchmarks": 1.5,
}
SHOW_A_MONTH = """
import json, time, tracemalloc
from django.core.cache import caches
from django.db.models import Count
from django.test import Client
client = Client(headers={"Host": "localhost"})
client.force_login(User.objects.get_or_create(username="benchmark", is_superuser=True)[0])
from accounting.models import Month
month = Month.objects.annotate(size=Count("summaries")).latest("size")
def show():
    began = time.perf_counter()
    assert client.get(f"/admin/accounting/month/{month.pk}/change/").status_code == 200
    return time.perf_counter() - began
def show_afresh():
    for cache in caches.all():
        cache.clear()
    return show()
first = min(show_afresh(), show_afresh(), show_afresh())
again = min(show(), show(), show())
tracemalloc.start()
show_afresh()
print(json.dumps([first, again, tracemalloc.get_traced_memory()[1] / 1e6, month.size]))
"""

Figures = dict[str, tuple[float, float, float]]  # seconds, MB, and another writer's longest wait


def varied_jobs(count: int) -> Iterator[SampleJob]:
    rng, ranks = Random(1), range(USERS_OF_A_VO)
    weights = [1 / (rank + 1) for rank in ranks]
    ids = iter(rng.sample(range(100_000, 100_000 + 20 * count), 2 * count))
    for job in draw_usual_jobs(rng, count, TWO_MONTHS):
        [user] = rng.choices(ranks, weights)
        cores = CORES[(3 * user + rng.randrange(3)) % len(CORES)]  # each keeps to three sizes
        yield replace(
            job,
            id=next(ids),
            account=user,
            queue=f"{job.vo}_{(user + rng.randrange(2)) % QUEUES_OF_A_VO}",  # and two queues
            hosts=job.hosts[:1] * cores,
            user_cpu=job.user_cpu and job.wall * cores * 3 // 4,
        )


def configuration(portal: Portal, level: int, kinds_of_node: int = 0) -> tuple[object, ...]:
    of_nodes = [{"nodes": f"wn{kind:02}*", "level": 8.5 + kind} for kind in range(kinds_of_node)]
    site = {
        "name": SITE,
        "publishing_settings": {"first_month": "2025-01"},
        "benchmarks": [{"type": "HEPscore23", **each} for each in [{"level": level}, *of_nodes]],
    }
    (file := portal.folder / f"{level}-{kinds_of_node}.yaml").write_text(
        json.dumps({"sites": [site]})
    )
    return "config_apply", file


def one_round(portal: Portal, logs: Path, totals: Totals) -> Figures:
    portal.run("migrate")
    portal.run(*configuration(portal, level=10))
    commands = (
        ("accounting_ingest", logs / "lsb.acct"),
        ("accounting_ingest", *sorted(logs.glob("blahp*"))),
        ("accounting_publish",),
        ("accounting_publish",),
        configuration(portal, level=11),
        configuration(portal, level=11, kinds_of_node=8),
    )
    before, figures = seconds(lambda: csv_pass(logs)), Figures()
    for step, command in zip(GOALS, commands, strict=True):
        cost, wait = measure_beside_a_writer(portal, *command)
        figures[step] = cost.seconds, cost.peak_megabytes, wait
    figures["the csv pass"] = (before + seconds(lambda: csv_pass(logs))) / 2, 0, 0
    for name, column in (
        ("jobs", "number_of_jobs"),
        ("core_seconds", "wall_duration * processors"),
    ):
        stored = portal.sql(f"SELECT sum({column}) FROM accounting_summary")
        if stored != sum(total[name] for total in totals.values()):
            sys.exit(f"The summaries' {name} differ from what the logs hold.")
    for state in ("changed", "published"):
        first, again, megabytes, summaries = json.loads(portal.python(SHOW_A_MONTH))
        figures[f"a month's page, {summaries:,} summaries, {state}"] = first, megabytes, 0
        figures[f"  viewed again, {state}"] = again, 0, 0
        portal.run("accounting_publish")
    return figures


def report(rounds: list[Figures]) -> None:
    print(f"{'':46} seconds  x csv   goal  peak MB  longest wait s")
    for step in rounds[0]:
        times, megabytes, waits = zip(*(each[step] for each in rounds), strict=True)
        ratio = median(each[step][0] / each["the csv pass"][0] for each in rounds)
        print(
            f"{step:46} {median(times):7.2f} {ratio:6.2f} {GOALS.get(step, ''):6} "
            f"{max(megabytes):8.0f} {max(waits):15.2f}"
        )
    print("On PostgreSQL the goals are 1.25 times these. A page's memory is what Python allocates.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--jobs", type=int, default=500_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--checkout", type=Path, default=ROOT, help="of the version to measure")
    options, rounds = parser.parse_args(), []
    command = sys.executable, str(options.checkout.resolve() / "manage.py")
    with tempfile.TemporaryDirectory() as logs:
        totals = write_logs(Path(logs), varied_jobs(options.jobs))
        for _ in range(options.rounds):
            with (
                empty_database(os.environ.get("DATABASE_URL", "")) as url,
                tempfile.TemporaryDirectory() as folder,
            ):
                portal = Portal(Path(folder), command=command, DATABASE_URL=url)
                rounds.append(one_round(portal, Path(logs), totals))
    report(rounds)


if __name__ == "__main__":
    main()
