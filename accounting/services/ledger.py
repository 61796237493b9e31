"""Reading a site's jobs in groups, with its rules and benchmarks applied."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from typing import Any

from django.db.models import Count, Max, Min, QuerySet, Sum

from accounting.domain.attribution import Owner
from accounting.domain.periods import start_of
from accounting.domain.totals import JobGroup
from accounting.models import Job, Tally, attribution_for
from portal.core.models import Site

GROUPED_BY = ("account_id", "identity_id", "node_count", "processors")
OF_JOBS = {
    "jobs": Count("*"),
    "wall": Sum("wall_duration"),
    "cpu": Sum("cpu_duration"),
    "longest_wall": Max("wall_duration"),
    "earliest_end": Min("end_time"),
    "latest_end": Max("end_time"),
}
OF_TALLIES = {
    "all_jobs": Sum("jobs"),
    "all_wall": Sum("wall"),
    "all_cpu": Sum("cpu"),
    "longest": Max("longest_wall"),
    "earliest": Min("earliest_end"),
    "latest": Max("latest_end"),
}


class Ledger:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.attribution = attribution_for(site)
        self.accounts = site.accounts.in_bulk()
        self.identities = site.identities.in_bulk()
        self._shared_by = cache(self._look_up)

    def catch_up(self, account_id: int, identity_id: int | None) -> None:
        """Load what an ingest has added since, if one of these is among it."""
        if account_id not in self.accounts:
            self.accounts |= self.site.accounts.in_bulk()
        if identity_id and identity_id not in self.identities:
            self.identities |= self.site.identities.in_bulk()

    def between(self, start: date, stop: date) -> Iterator[JobGroup]:
        """The groups of the days from `start` up to `stop`, from their tallies."""
        for first, after in self.attribution.steady_spans(start, stop):
            rows = tallies_between(self.site, first, after).values_list(*GROUPED_BY)
            yield from self._groups(first, rows.annotate(**OF_TALLIES))

    def of_day(self, day: date) -> Iterator[JobGroup]:
        rows = tallies_between(self.site, day, day + timedelta(1))
        return self._groups(day, rows.values_list(*GROUPED_BY, *OF_JOBS))

    def of_jobs(self, day: date, jobs: QuerySet[Job]) -> Iterator[JobGroup]:
        """The groups of some of one day's jobs."""
        return self._groups(day, jobs.values_list(*GROUPED_BY).annotate(**OF_JOBS))

    def _groups(self, day: date, rows: Iterable[Any]) -> Iterator[JobGroup]:
        level_of = self.attribution.level
        for row in rows:
            owner, host_factor, source_id, queue = self._shared_by(row[0], row[1])
            level = level_of(owner.submit_host, day, host_factor)
            yield JobGroup._make((owner, level, source_id, queue, *row[2:]))

    def _look_up(
        self, account_id: int, identity_id: int | None
    ) -> tuple[Owner, float, int | None, str]:
        self.catch_up(account_id, identity_id)
        account = self.accounts[account_id]
        identity = self.identities[identity_id].logged if identity_id else None
        owner = self.attribution.owner(account.logged, identity)
        return owner, account.host_factor, account.source_id, account.queue


def jobs_between(site: Site, start: date, stop: date) -> QuerySet[Job]:
    return Job.objects.filter(site=site, end_time__gte=start_of(start), end_time__lt=start_of(stop))


def tallies_between(site: Site, start: date, stop: date) -> QuerySet[Tally]:
    return Tally.objects.filter(
        site=site, latest_end__gte=start_of(start), latest_end__lt=start_of(stop)
    )
