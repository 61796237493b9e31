"""Daily usage added up by the month. A process remembers the sums of months that have not changed.

A year of a varied site is 700,000 rows of usage, and the dashboard shows every site's.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

from django.core.cache import caches
from django.db.models import Count, Sum, TextField
from django.db.models.functions import Cast, Substr

from accounting.domain.periods import add_months
from accounting.domain.records import SENDING_KEY
from accounting.models import DailyUsage, Month
from accounting.summaries.remembering import SECONDS_REMEMBERED

AMOUNTS = [Sum("jobs"), Sum("wall_seconds"), Sum("core_seconds"), Sum("work")]
ROWS_WORTH_REMEMBERING = 10_000  # fewer are added up in a hundredth of a second

SiteMonth = tuple[int, date]
Sums = dict[SiteMonth, list[tuple[Any, ...]]]


def month_label(field: str) -> Substr:
    """Give a date's "YYYY-MM". On SQLite, TruncMonth would call Python for every row."""
    return Substr(Cast(field, TextField()), 1, 7)


def monthly_sums(site_ids: Collection[int], start: date, stop: date) -> Sums:
    """Give rows of the `SENDING_KEY` and the `AMOUNTS`, from the month of `start` up to `stop`."""
    cache, keys = caches["process"], _cache_keys(site_ids, list(_months(start, stop)), stop)
    remembered = cache.get_many(filter(None, keys.values()))
    sums = {place: remembered[key] for place, key in keys.items() if key in remembered}
    first_unknown: dict[int, date] = {}
    for site_id, month in sorted(keys.keys() - sums.keys()):
        first_unknown.setdefault(site_id, month)
    for first in set(first_unknown.values()):
        its_sites = [site_id for site_id, month in first_unknown.items() if month == first]
        found, rows_read = _added_up(its_sites, first, stop)
        sums |= found
        if rows_read >= ROWS_WORTH_REMEMBERING:
            new = {keys[place]: rows for place, rows in found.items() if keys[place]}
            cache.set_many(new, SECONDS_REMEMBERED)
    return sums


def _cache_keys(site_ids: Collection[int], months: list[date], stop: date) -> dict[SiteMonth, str]:
    """Give keys that change with the months' usage. One that is being summarised has none."""
    states: dict[SiteMonth, str] = defaultdict(lambda: "new")
    rows = Month.objects.filter(site__in=site_ids, month__in=months).order_by()
    for site_id, month, changes, digest, stale_days in rows.values_list(
        "site", "month", "change_count", "rules_digest", "stale_days"
    ):
        states[site_id, month] = digest and f"{changes}:{len(stale_days)}:{digest}"
    return {
        (site_id, month): states[site_id, month]
        and f"usage:{site_id}:{span}:{states[site_id, month]}"
        for month in months
        for span in [f"{month}:{min(stop, add_months(month, 1))}"]
        for site_id in site_ids
    }


def _added_up(site_ids: list[int], start: date, stop: date) -> tuple[Sums, int]:
    months = {f"{month:%Y-%m}": month for month in _months(start, stop)}
    sums: Sums = {(site_id, month): [] for site_id in site_ids for month in months.values()}
    usage = DailyUsage.objects.filter(site__in=site_ids, day__gte=start, day__lt=stop)
    groups, rows_read = usage.values_list("site", month_label("day"), *SENDING_KEY), 0
    for site_id, label, *row, count in groups.annotate(*AMOUNTS, Count("pk")):
        sums[site_id, months[label]].append(tuple(row))
        rows_read += count
    return sums, rows_read


def _months(start: date, stop: date) -> Iterator[date]:
    month = start.replace(day=1)
    while month < stop:
        yield month
        month = add_months(month, 1)
