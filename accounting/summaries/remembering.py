"""Slow answers about some months, which a process keeps for as long as those do not change."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from django.core.cache import caches

from accounting.domain.periods import add_months
from accounting.models import Month

Answer = TypeVar("Answer")

SECONDS_REMEMBERED = 86_400


def remembered(
    name: str, site_id: int, days: tuple[date, date], work: Callable[[], Answer], *others: object
) -> Answer:
    """Give what `work` gives. It may depend on the jobs and usage of the days, and on `others`."""
    first, stop = days
    months = Month.objects.filter(site=site_id, month__gte=add_months(first, 0), month__lt=stop)
    states = sorted(months.values_list("rules_digest", "pk", "change_count", "stale_days"))
    if not (states and all(digest for digest, *_ in states)):  # empty while being summarised
        return work()
    key, premises = f"{name}:{site_id}:{first}", (stop, states, others)
    kept = caches["process"].get(key)
    if not kept or kept[0] != premises:
        caches["process"].set(key, kept := (premises, work()), SECONDS_REMEMBERED)
    return kept[1]
