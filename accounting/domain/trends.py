"""What is unusual in a site's days, judged by the weeks before them.

Weekends are judged by weekends, so a site that rests then raises nothing.
"""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from itertools import groupby
from statistics import median
from typing import NamedTuple

from accounting.domain.periods import days_between

ONE_DAY, WEEK = timedelta(1), timedelta(7)
USUAL_WEEKS = 4
# How far before the first day that is judged these functions look.
HISTORY = (USUAL_WEEKS + 1) * WEEK
# With so many jobs on three days out of four, chance does not explain a day with none.
BUSY_DAY_JOBS = 5


class Gap(NamedTuple):
    first: date
    last: date
    usual_jobs: float  # on one day


class LowWeek(NamedTuple):
    first: date
    last: date
    work: float
    usual_work: float


def gaps(jobs: Mapping[date, int], stop: date) -> Iterator[Gap]:
    """The runs of days before `stop` that have no jobs, where such days usually have some."""
    start = min(jobs)
    for has_jobs, run in groupby(days_between(start, stop), key=jobs.__contains__):
        if has_jobs:
            continue
        days = list(run)
        before = days_between(max(start, days[0] - USUAL_WEEKS * WEEK), days[0])
        if len(before) < WEEK.days:
            continue
        for day in days[: WEEK.days]:
            counts = sorted(jobs.get(other, 0) for other in of_a_kind(day, before))
            if counts[len(counts) // 4] >= BUSY_DAY_JOBS or jobs.keys() >= {*before}:
                yield Gap(days[0], days[-1], median(counts))
                break


def low_weeks(work: Mapping[date, float], since: date, stop: date) -> Iterator[LowWeek]:
    """Of the weeks that end on a Sunday from `since` on, or just before `stop`, the low ones."""

    def total(last: date) -> float:
        return sum(work.get(last - back * ONE_DAY, 0) for back in range(WEEK.days))

    start = min(work)
    for last in days_between(since, stop):
        if last.isoweekday() == WEEK.days or last == stop - ONE_DAY:
            ends = (last - back * WEEK for back in range(1, USUAL_WEEKS + 1))
            earlier = [total(end) for end in ends if end - WEEK + ONE_DAY >= start]
            if len(earlier) > 1 and total(last) < (usual := median(earlier)) / 2:
                yield LowWeek(last - WEEK + ONE_DAY, last, total(last), usual)


def of_a_kind(day: date, others: list[date]) -> list[date]:
    """The weekend days among them for a weekend day, and else the weekdays."""
    return [other for other in others if (other.weekday() > 4) == (day.weekday() > 4)]
