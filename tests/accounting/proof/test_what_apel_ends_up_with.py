"""After any sequence of events, APEL holds the stored jobs' totals or a finding says why not.

Each seed is one random walk. For a longer search, set PROOF_SEEDS to a range such as 100-400.
"""

import logging
import os
from collections import Counter, defaultdict
from random import Random

import pytest
from django.db.models import Count
from django.utils import timezone

from accounting.apel.publishing import publish_site
from accounting.apel.reconciliation import Reconciliation
from accounting.models import HeldMonth, Job, Month, OutboxMessage
from accounting.summaries.records import job_records
from portal.console.checks.apel import check_apel
from portal.console.domain.facts import Period
from tests.accounting.proof.world import DAY, NAMES, STEPS, World

FIRST_SEED, LAST_SEED = map(int, os.environ.get("PROOF_SEEDS", "1-7").split("-"))
ROUNDS, STEPS_IN_A_ROUND = 3, 20
MONTHS = ["2025-08", "2025-09", "2025-10"]


@pytest.mark.parametrize(
    "seed",
    [pytest.param(FIRST_SEED, marks=pytest.mark.postgresql), *range(FIRST_SEED + 1, LAST_SEED + 1)],
)
def test_apel_ends_up_with_the_stored_jobs_or_the_month_is_held(seed, logs, monkeypatch, run_tasks):
    rng = Random(seed)
    world = World(rng, logs, monkeypatch, run_tasks)
    for _ in range(ROUNDS):
        for step in rng.choices(list(STEPS), list(STEPS.values()), k=STEPS_IN_A_ROUND):
            (site,) = rng.choices(world.sites, [3, 1])
            logging.getLogger("accounting").info("%s: %s", step.__name__, site)
            step(world, site)
            world.tick(1)
        check_that_green_pages_are_true(world)
        send_everything(world)
        check_apel_totals(world)

    for held in HeldMonth.objects.all():
        world.clear_and_release(held.month.site)
    send_everything(world)
    assert not HeldMonth.objects.exists()
    check_apel_totals(world)


def send_everything(world):
    """Let things run with no fault. A lost message takes one more publication to make up for."""
    world.now = world.latest_now
    world.work(None)
    send = world.rng.choice([world.send, world.let_ssm_send])
    for _ in range(2):
        for site in world.sites:
            publish_site(site)
        send(None)
    assert [publish_site(site) for site in world.sites] == [[], []]
    assert not OutboxMessage.objects.filter(sent_at=None).exists()


def check_apel_totals(world):
    now = timezone.now()
    found = check_apel(Period.recent(now.date()), now)
    said = {(site, seen.within): seen.way_out for site, seen in found if seen.rule == "month_held"}
    right, excused = defaultdict(Counter), set()
    for month in Month.objects.all():
        name, totals = right_totals(world, month)
        right[name, month.label].update(totals)
        if ticket := said.get((month.site, month.label)):
            assert goes_as(world, month).startswith("jobs")
            excused |= {(each, month.label) for each in NAMES if each == name or each in ticket}
    for place in {(name, label) for name in NAMES for label in MONTHS} - excused:
        assert world.apel.totals(*place) == right[place], place
        assert world.apel.synced_jobs(*place) == right[place]["NumberOfJobs"], place
    assert not Job.objects.values("job_id").annotate(runs=Count("*")).filter(runs__gt=1)


def check_that_green_pages_are_true(world):
    for month in Month.objects.filter(publications__isnull=False).distinct():
        books = Reconciliation(month)
        is_inherited = any(month.site.name in site.former_names for site in world.sites)
        if not (books.discrepancies or books.standing.obstacle or is_inherited):
            name, totals = right_totals(world, month)
            assert world.apel.totals(name, month.label) == totals, month


def right_totals(world, month):
    """The name under which APEL should have a month, and its totals, added up job by job."""
    settings, message_format = world.settings_of(month.site), goes_as(world, month)
    jobs = job_records(month)
    if month.frozen:
        settings_then, jobs = world.frozen[month.pk]
        if message_format.startswith("jobs") and not month.publications.exists():
            jobs = []
        elif message_format.startswith("jobs"):
            settings = settings_then
    totals = Counter()
    for job in jobs:
        is_young = job.end_time >= world.now - DAY and not month.frozen
        if is_sent(job, settings, message_format, month.month, is_young):
            kind, level = job.service_level
            work = job.wall_duration * level / (250 if kind == "Si2k" else 1)
            totals.update(
                NumberOfJobs=1, WallDuration=job.wall_duration, NormalisedWallDuration=work
            )
    return settings.name, totals


def is_sent(job, settings, message_format, month, is_young):
    host = settings.host
    is_its_host = host and job.submit_host.startswith(host.submit_host)
    return not (
        (job.infrastructure == "local" and (is_young or not settings.local))
        or (settings.excluded and job.vo == settings.excluded)
        or (is_its_host and (host.held_back or month < host.first_month))
        or job.service_level is None
        or (message_format == "normalised-v0.3" and job.service_level.type == "HEPscore23")
    )


def goes_as(world, month):
    first = month.publications.last()
    return first.message_format if first else world.settings_of(month.site).format
