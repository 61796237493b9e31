"""A day's jobs as columns of numbers: read from their rows, stored, and read back.

A sheet holds nothing that a rule or a benchmark decides, so only a change of its jobs outdates it.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from django.db.models import F

from accounting.domain.columns import Column, Columns, only
from accounting.domain.grouping import numbered
from accounting.domain.packing import packed, unpacked
from accounting.domain.periods import DAY, day_of
from accounting.models import Month, StoredSheet, jobs_between
from accounting.sql.lookup import columns_where
from accounting.sql.reading_ahead import read_ahead
from portal.core.models import Site

AS_IN_A_JOB = (
    *("account_id", "identity_id", "node_count", "processors", "gpus"),
    *("end_time", "wall_duration", "cpu_duration", "memory_real"),
)
NO_WAIT = -1


class Sheet(NamedTuple):
    day: date
    jobs: Columns  # whose `node` and `cluster` are places in these lists
    nodes: list[str]
    clusters: list[str]

    @property
    def size(self) -> int:
        return len(self.jobs["end_time"])

    def only(self, wanted: Column) -> Self:
        return self._replace(jobs=only(self.jobs, wanted))


class NewSheet(NamedTuple):
    """A sheet that has been read with no lock, and is ready to be stored."""

    sheet: Sheet
    row: StoredSheet | None  # a day with no jobs has none
    change_count: int | None  # the month's, from before its jobs were read

    @classmethod
    def read(cls, month: Month, day: date) -> Self:
        change_count = (
            Month.objects.filter(pk=month.pk).values_list("change_count", flat=True).first()
        )
        sheet = sheet_from_jobs(month, day)
        if not sheet.size:
            return cls(sheet, None, change_count)
        row = StoredSheet(month_id=month.pk, **sheet._asdict() | {"jobs": packed(sheet.jobs)})
        return cls(sheet, row, change_count)

    def store(self, month: Month) -> Sheet:
        """Replace the day's sheet. Hold the site's lock, and give the month as it is now."""
        is_current = month.change_count == self.change_count
        new = self if is_current else self.read(month, self.sheet.day)
        month.sheets.filter(day=new.sheet.day).delete()
        if new.row:
            new.row.save()
        return new.sheet


def sheet_from_jobs(month: Month, day: date) -> Sheet:
    rows = jobs_between(month.site, day, day + timedelta(1))
    jobs = columns_where(rows, [*AS_IN_A_JOB, "submit_time", "start_time", "node", "cluster"])
    submit, start = jobs.pop("submit_time"), jobs.pop("start_time")
    jobs["wait"] = np.where((submit > 0) & (submit <= start), start - submit, NO_WAIT)
    nodes, jobs["node"] = numbered(jobs["node"].tolist())
    clusters, jobs["cluster"] = numbered(jobs["cluster"].tolist())
    by_owner = np.lexsort((jobs["identity_id"], jobs["account_id"]))  # which speeds up assessing
    return Sheet(day, only(jobs, by_owner), nodes, clusters)


def stored_sheet(month: Month, day: date) -> Sheet | None:
    row = month.sheets.filter(day=day).first()
    return Sheet(day, unpacked(row.jobs), row.nodes, row.clusters) if row else None


def stored_sheets(month: Month, days: Sequence[date]) -> Iterator[Sheet]:
    """Give those that these days have."""
    return filter(None, read_ahead(partial(stored_sheet, month), days))


def stored_days(month: Month) -> list[date]:
    return list(month.sheets.order_by("day").values_list("day", flat=True))


def sheets_of(month: Month, start: date = date.min, stop: date = date.max) -> Iterator[Sheet]:
    """Give the jobs that the month's summaries count, or will once they have been made."""
    if not (stored := stored_days(month)):
        unread = days_with_jobs(month)
    else:
        unread = [] if month.rules_digest else sorted(set(stale_days(month)) - set(stored))
    stored, unread = ([day for day in days if start <= day < stop] for days in (stored, unread))
    yield from stored_sheets(month, stored)
    yield from read_ahead(partial(sheet_from_jobs, month), unread)


def stale_sheets(site: Site) -> Iterator[Sheet]:
    """Give those that may name accounts and identities which no job has any more."""
    for month in site.months.exclude(stale_days=[]):
        yield from stored_sheets(month, stale_days(month))


def stale_days(month: Month) -> list[date]:
    return [day_of(number * DAY) for number in month.stale_days]


def days_with_jobs(month: Month) -> list[date]:
    numbers = jobs_between(month.site, *month.span).values_list(F("end_time") / DAY).distinct()
    return sorted(day_of(number * DAY) for (number,) in numbers)
