"""The CEs that have no jobs on days when they usually have some, for pages and findings alike.

It goes by their jobs, which every way in gives alike.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Sum

from accounting.domain import absences
from accounting.domain.absences import Absence, CeDays
from accounting.domain.attribution import LOCAL_SUBMIT_HOST, machine_of
from accounting.domain.periods import add_months, days_between
from accounting.domain.trends import ONE_DAY
from accounting.models import DailyUsage, SubmitHostSettings
from accounting.summaries.remembering import remembered

QUIET_DAYS = 2
# Where the whole site has no jobs, anything shorter may be a downtime, and is no one CE's fault.
QUIET_DAYS_OF_A_SITE = 7

LastMonths = dict[tuple[int, str], date]  # by site and CE


class HostDay(NamedTuple):
    """The jobs that one submit host gave one cluster, and that ended on one day."""

    site_id: int
    day: date
    cluster: str
    submit_host: str
    jobs: int
    work: float
    core_seconds: int

    @property
    def ce(self) -> str:
        return machine_of(self.submit_host)


class QuietCe(NamedTuple):
    site_id: int
    ce: str
    # The stretch, cut to the period that was asked for.
    first: date
    last: date
    absence: Absence
    cluster_went_on: bool

    @property
    def span(self) -> str:
        return f"on {self.last}" if self.first == self.last else f"from {self.first} to {self.last}"

    def __str__(self) -> str:
        return f"CE {self.ce} has no jobs {self.span}, though it usually has some."


def host_days(site_ids: Collection[int], first: date, end: date, today: date) -> list[HostDay]:
    """Give the finished days by which those from `first` up to `end` are judged, in order."""
    start, stop = _days_to_judge_by(first, end, today)
    rows = DailyUsage.objects.filter(site__in=site_ids, day__gte=start, day__lt=stop)
    # SQLite groups soonest by a first column that tells most rows apart.
    groups = rows.values_list("submit_host", "day", "site_id", "cluster")
    sums = groups.annotate(Sum("jobs"), Sum("work"), Sum("core_seconds"))
    return sorted(
        HostDay(site, day, cluster, host, *its) for host, day, site, cluster, *its in sums
    )


def retired_ces(site_ids: Collection[int], end: date) -> LastMonths:
    """Give the CEs whose last month begins before `end`. They may stop on any day of it."""
    hosts = SubmitHostSettings.objects.filter(site__in=site_ids, last_month__lt=end)
    rows = hosts.values_list("site", "submit_host", "last_month")
    return {(site_id, ce): month for site_id, ce, month in rows if month}


def quiet_ces_of_month(site_id: int, month: date, today: date) -> list[QuietCe]:
    end = add_months(month, 1)
    retired, days = retired_ces([site_id], end), _days_to_judge_by(month, end, today)

    def find() -> list[QuietCe]:
        return list(quiet_ces(host_days([site_id], month, end, today), retired, month, end, today))

    return remembered("quiet_ces", site_id, days, find, retired)


def quiet_ces(
    rows: Iterable[HostDay], retired: LastMonths, first: date, end: date, today: date
) -> Iterator[QuietCe]:
    """Give each absence in the days from `first` up to `end`, but for a retired CE's last."""
    for site_id, group in groupby(rows, key=attrgetter("site_id")):
        site = _SiteDays(list(group), _stop(end, today))
        for ce in site.ces:
            last_month = retired.get((site_id, ce))
            for absence, cluster_went_on in site.absences(ce):
                is_in_period = any(first <= day < end for day in absence.missed)
                if is_in_period and not (last_month and _is_retirement(absence, last_month)):
                    span = max(first, absence.first), min(end - ONE_DAY, absence.last)
                    yield QuietCe(site_id, ce, *span, absence, cluster_went_on)


def _is_retirement(absence: Absence, last_month: date) -> bool:
    return not absence.is_over or absence.last + ONE_DAY >= add_months(last_month, 1)


def _days_to_judge_by(first: date, end: date, today: date) -> tuple[date, date]:
    return first - absences.BEFORE, _stop(end, today)


def _stop(end: date, today: date) -> date:
    return min(end + absences.AFTER, today)


class _SiteDays:
    def __init__(self, rows: list[HostDay], stop: date) -> None:
        self._all_days = days_between(rows[0].day, stop)
        self._jobs: Counter[date] = Counter()
        self._jobs_by_ce: dict[str, Counter[date]] = defaultdict(Counter)
        self._cluster_days: dict[str, set[date]] = defaultdict(set)
        self._cluster_of = {row.ce: row.cluster for row in rows}
        for row in rows:
            self._jobs[row.day] += row.jobs
            self._jobs_by_ce[row.ce][row.day] += row.jobs
            self._cluster_days[row.cluster].add(row.day)
        self._local_jobs = self._jobs_by_ce.pop(LOCAL_SUBMIT_HOST, Counter())
        self.ces = sorted(self._jobs_by_ce)

    def absences(self, ce: str) -> list[tuple[Absence, bool]]:
        """Judge a CE by its cluster's days, the site's and the calendar's. Say if by the first."""
        days = CeDays(self._jobs_by_ce[ce], self._jobs, self._local_jobs)
        cluster_days = sorted(self._cluster_days[self._cluster_of[ce]] | days.jobs.keys())
        in_cluster = {each.first: each for each in days.absences(cluster_days, QUIET_DAYS)}
        found = {each.first: each for each in days.absences(list(self._jobs), QUIET_DAYS)}
        if sum(days.jobs.values()) >= absences.ENOUGH_JOBS:
            found |= {e.first: e for e in days.absences(self._all_days, QUIET_DAYS_OF_A_SITE)}
        return [(each, day in in_cluster) for day, each in sorted((in_cluster | found).items())]
