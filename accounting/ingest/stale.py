"""Noting, in the transaction that changes jobs, which days must be summarised again."""

from collections import defaultdict

import numpy as np

from accounting.domain.columns import Column
from accounting.domain.corrections import Correction
from accounting.domain.periods import DAY, month_of
from accounting.models import Month
from portal.core.models import Change, Site


def mark_stale(site: Site, end_times: Column, correction: Correction | None) -> None:
    """Note the days of these jobs. With no `correction`, new records have changed them."""
    by_month = defaultdict(set)
    for day in _days(end_times):
        by_month[month_of(day * DAY)].add(day)
    for first_day, its_days in by_month.items():
        month, _ = Month.objects.get_or_create(site=site, month=first_day)
        month.stale_days = sorted(its_days.union(month.stale_days))
        month.change_count += 1
        if correction:
            _note(month, correction)
        month.save(update_fields=["stale_days", "change_count", "stale_correction"])


def _note(month: Month, correction: Correction) -> None:
    """Log it once too, since whoever approves the month will ask who did what."""
    if month.stale_correction != correction and month.publications.exists():
        Change.record(month, {"jobs": ("as published", str(correction))})
    month.stale_correction = correction


class FrozenMonths:
    """A site's months that take no jobs: those that are frozen, and not being thawed."""

    def __init__(self, site: Site) -> None:
        self.with_the_thawing = list(site.months.filter(frozen=True))
        self.months = {each.month for each in self.with_the_thawing if not each.is_thawing}

    def contain(self, times: Column) -> Column:
        """Tell of each time whether it lies in one of the months."""
        days = [day for day in _days(times) if month_of(day * DAY) in self.months]
        return np.isin(times // DAY, days)


def _days(times: Column) -> list[int]:
    return np.unique(times // DAY).tolist()
