"""After any sequence of events, APEL holds the stored jobs' totals or a finding says why not.

Without an approval, a closed month changes only by late records; `Watch` checks that at each step.
Each seed is one random walk. For a longer search, set PROOF_SEEDS to a range such as 100-400.
"""

import logging
import os
from collections import Counter, defaultdict
from random import Random

import pytest
from django.db.models import Count
from django.utils import timezone

from accounting.apel.approval import waits
from accounting.apel.publishing import publish_site
from accounting.apel.reconciliation import Reconciliation
from accounting.models import HeldMonth, Job, Month, OutboxMessage
from portal.console.checks.apel import check_apel
from portal.console.domain.facts import Period
from tests.accounting.proof.oracle import fates, goes_as, totals_of
from tests.accounting.proof.watch import Watch
from tests.accounting.proof.world import NAMES, STEPS, World

FIRST_SEED, LAST_SEED = map(int, os.environ.get("PROOF_SEEDS", "1-7").split("-"))
ROUNDS, STEPS_IN_A_ROUND = 3, 25
MONTHS = ["2025-08", "2025-09", "2025-10"]


@pytest.mark.parametrize(
    "seed",
    [pytest.param(FIRST_SEED, marks=pytest.mark.postgresql), *range(FIRST_SEED + 1, LAST_SEED + 1)],
)
def test_apel_ends_up_with_the_stored_jobs_or_the_month_is_held(
    seed, logs, monkeypatch, run_tasks, record_property
):
    rng = Random(seed)
    world = World(rng, logs, monkeypatch, run_tasks)
    watch = Watch(world)

    def happen(step, *sites):
        for site in sites:
            logging.getLogger("accounting").info("%s: %s", step.__name__, site)
            step(world, site)
            watch.look(step.__name__)

    for _ in range(ROUNDS):
        for drawn in rng.choices(list(STEPS), list(STEPS.values()), k=STEPS_IN_A_ROUND):
            (site,) = rng.choices(world.sites, [3, 1])
            for step in drawn if isinstance(drawn, tuple) else [drawn]:
                happen(step, site)
                world.tick(1)
        check_that_green_pages_are_true(world)
        send_everything(world, happen)
        check_that_waiting_months_stand(world, watch)
        happen(World.approve_all, *world.sites)
        send_everything(world, happen)
        check_apel_totals(world)

    happen(World.clear_and_release, *(held.month.site for held in HeldMonth.objects.all()))
    send_everything(world, happen)
    assert not HeldMonth.objects.exists()
    check_apel_totals(world)
    record_property("checked", dict(watch.counts))


def send_everything(world, happen):
    """Let things run with no fault. A lost message takes one more publication to make up for."""
    world.now = world.latest_now
    happen(World.work, world.sites[0])
    happen(World.resume, *world.sites)
    send = world.rng.choice([world.send, world.let_ssm_send])
    for _ in range(2):
        happen(World.publish, *world.sites)
        send(None)
    assert [publish_site(site) for site in world.sites] == [[], []]


def check_that_waiting_months_stand(world, watch):
    said = {(site, seen.within) for site, seen in findings() if seen.rule == "month_waiting"}
    for wait in waits(Month.objects.all()):
        month = wait.month
        assert (month.site, month.label) in said
        published = watch.histories[month.site_id, month.month].published
        if not (wait.standing.is_to_be_repeated or world.was_shared(published.name)):
            assert world.apel.totals(published.name, month.label) == totals_of(published.fates)
            watch.counts["waited"] += 1


def check_apel_totals(world):
    assert waits(Month.objects.all()) == []
    said = {(s, seen.within): seen.way_out for s, seen in findings() if seen.rule == "month_held"}
    right, excused = defaultdict(Counter), set()
    for month in Month.objects.all():
        name, its_fates = fates(world, month)
        right[name, month.label].update(totals_of(its_fates))
        waiting = OutboxMessage.objects.filter(publication__month=month, sent_at=None)
        if (month.site, month.label) in said or cannot_follow_a_restore(month):
            assert goes_as(world, month).startswith("jobs")
            names = [name for name, owner in world.owners.items() if owner == month.site]
            excused |= {(each, month.label) for each in names}
        else:
            assert not waiting.exists()
    for place in {(name, label) for name in NAMES for label in MONTHS} - excused:
        assert world.apel.totals(*place) == right[place], place
        assert world.apel.synced_jobs(*place) == right[place]["NumberOfJobs"], place
    assert not Job.objects.values("job_id").annotate(runs=Count("*")).filter(runs__gt=1)


def cannot_follow_a_restore(month):
    """It went as job records during a thaw that the restore undid. Its page asks for another."""
    books = Reconciliation(month)
    return month.frozen and books.standing.is_to_be_repeated and books.discrepancies


def check_that_green_pages_are_true(world):
    for month in Month.objects.filter(publications__isnull=False).distinct():
        books = Reconciliation(month)
        if not (books.discrepancies or books.standing.obstacle):
            name, its_fates = fates(world, month)
            if not world.was_shared(name):
                assert world.apel.totals(name, month.label) == totals_of(its_fates), month


def findings():
    now = timezone.now()
    return list(check_apel(Period.recent(now.date()), now))
