"""Ending a thaw. A thawing month keeps its frozen summaries until its jobs are all back."""

from operator import ge
from typing import NamedTuple

from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from accounting.domain.periods import DAY, days_between, start_of
from accounting.domain.records import Infrastructure
from accounting.models import Month
from accounting.sql.locks import site_transaction
from accounting.summaries.tallies import jobs_between
from portal.core.models import Change, Site
from portal.core.text import counted


class Tallied(NamedTuple):
    jobs: int
    grid_jobs: int

    def __str__(self) -> str:
        return f"{counted(self.jobs, 'job')}, {self.grid_jobs:,} of them grid jobs"


def frozen_with(month: Month) -> Tallied:
    is_grid = Q(infrastructure=Infrastructure.GRID.value)
    return Tallied(
        **month.summaries.aggregate(
            jobs=Sum("number_of_jobs", default=0),
            grid_jobs=Sum("number_of_jobs", filter=is_grid, default=0),
        )
    )


def read_again(month: Month) -> Tallied:
    jobs = jobs_between(month.site, *month.span)
    return Tallied(**jobs.aggregate(jobs=Count("*"), grid_jobs=Count("identity")))


def unfreeze_complete_months(site: Site) -> list[Month]:
    """Grid jobs count apart, or a month whose CE logs are still to come would lose its VOs."""
    complete = [
        month
        for month in site.months.filter(frozen=True, thawed_at__isnull=False).order_by("month")
        if all(map(ge, read_again(month), frozen_with(month)))
    ]
    for month in complete:
        unfreeze(month)
    return complete


def unfreeze(month: Month) -> None:
    """Have a thawing month's summaries made anew from its stored jobs."""
    with site_transaction(month.site):
        if Month.objects.filter(pk=month.pk, frozen=True, thawed_at__isnull=False).update(
            frozen=False,
            thawed_at=timezone.now(),
            stale_days=[start_of(day) // DAY for day in days_between(*month.span)],
            basis="",
            revision=F("revision") + 1,
        ):
            Change.record(month, {"frozen": (True, False)})
    month.refresh_from_db()
