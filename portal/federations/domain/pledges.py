"""Work against pledges. Work is in benchmark-hours: a power of 100 gives 2,400 in a day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from accounting.domain.periods import add_months, start_of

FIRST_YEAR, LAST_YEAR = 2000, 2200
WLCG_FIRST_MONTH = 4


class Promise(NamedTuple):
    """A pledge's terms."""

    vo: str  # in lower case
    year: int
    first_month: int
    power: int
    benchmark_type: str

    @property
    def start(self) -> date:
        return date(self.year, self.first_month, 1)

    @property
    def months(self) -> str:
        return f"{self.start:%B %Y} to {add_months(self.start, 11):%B %Y}"

    @property
    def unit(self) -> str:
        return "HS06" if self.benchmark_type == "HEPSPEC" else self.benchmark_type

    def covers(self, day: date) -> bool:
        return self.start <= day < add_months(self.start, 12)

    def is_under_way(self, now: datetime) -> bool:
        """Whether `now` is in the pledge's year. The midnight at which it ends still is."""
        return self.covers((now - timedelta(microseconds=1)).date())


class Work(NamedTuple):
    """What one site did for one VO in one month."""

    month: date
    vo: str  # in lower case
    delivered_hours: float
    reported_hours: float  # the part of the delivered work that reported summaries give
    unsent_hours: Mapping[str, float]  # by reason
    jobs_without_benchmark: int

    @property
    def label(self) -> str:
        return f"{self.month:%Y-%m}"


@dataclass
class Tally:
    pledged_hours: float = 0.0
    delivered_hours: float = 0.0
    reported_hours: float = 0.0
    unsent_by_reason: dict[str, float] = field(default_factory=dict)
    jobs_without_benchmark: int = 0

    @property
    def unsent_hours(self) -> float:
        return sum(self.unsent_by_reason.values(), 0.0)

    @property
    def percent(self) -> float | None:
        return 100 * self.delivered_hours / self.pledged_hours if self.pledged_hours else None

    @property
    def is_empty(self) -> bool:
        return not (self.delivered_hours or self.unsent_hours or self.jobs_without_benchmark)

    @property
    def reasons(self) -> list[tuple[str, float]]:
        """Why work is not sent, with the hours; the largest comes first."""
        return sorted(self.unsent_by_reason.items(), key=lambda reason: -reason[1])

    def add(self, work: "Work | Tally") -> None:
        self.delivered_hours += work.delivered_hours
        self.reported_hours += work.reported_hours
        self.jobs_without_benchmark += work.jobs_without_benchmark
        unsent = work.unsent_by_reason if isinstance(work, Tally) else work.unsent_hours
        for reason, hours in unsent.items():
            self.unsent_by_reason[reason] = self.unsent_by_reason.get(reason, 0) + hours


class VoMonth(NamedTuple):
    """A month or, from `VoYear.quarters`, those of a calendar quarter."""

    start: date
    hours: float  # those that have passed
    own: Tally
    running_pledged_hours: float
    running_delivered_hours: float
    length: int = 1  # in months

    @property
    def running_percent(self) -> float | None:
        return Tally(self.running_pledged_hours, self.running_delivered_hours).percent

    @property
    def is_over(self) -> bool:
        return self.hours == hours_between(self.start, add_months(self.start, self.length))

    @property
    def starts(self) -> set[date]:
        return {add_months(self.start, offset) for offset in range(self.length)}

    @property
    def month(self) -> str:
        return f"{self.start:%Y-%m}"

    @property
    def quarter(self) -> str:
        return quarter_of(self.start)


@dataclass(frozen=True)
class VoYear:
    """One VO's twelve months. `months` has those that have begun."""

    vo: str
    start: date
    promise: Promise | None
    months: Sequence[VoMonth]
    total: Tally

    @property
    def power(self) -> int:
        return self.promise.power if self.promise else 0

    @property
    def quarters(self) -> list[VoMonth]:
        """Those that have begun. One that the year's start or end cuts has only its own months."""
        lengths = Counter(quarter_of(add_months(self.start, offset)) for offset in range(12))
        found = []
        for label, alike in groupby(self.months, lambda month: month.quarter):
            months = list(alike)
            own = Tally(sum(month.own.pledged_hours for month in months))
            for month in months:
                own.add(month.own)
            hours = sum(month.hours for month in months)
            found.append(
                months[-1]._replace(
                    start=months[0].start, hours=hours, own=own, length=lengths[label]
                )
            )
        return found

    @cached_property
    def hours_passed(self) -> float:
        return sum(month.hours for month in self.months)

    @property
    def hours_left(self) -> float:
        return hours_between(self.start, add_months(self.start, 12)) - self.hours_passed

    @property
    def average_power(self) -> float:
        return self.total.delivered_hours / self.hours_passed if self.hours_passed else 0

    @property
    def average_unsent_power(self) -> float:
        return self.total.unsent_hours / self.hours_passed if self.hours_passed else 0

    @property
    def year_pledged_hours(self) -> float:
        return self.power * (self.hours_passed + self.hours_left)

    @property
    def owed_hours(self) -> float:
        """What the whole year's pledge still lacks."""
        return max(0, self.year_pledged_hours - self.total.delivered_hours)

    @property
    def power_needed(self) -> float | None:
        """The average power that the rest of the year must have; None once the year is over."""
        return self.owed_hours / self.hours_left if self.hours_left else None


def quarter_of(month: date) -> str:
    return f"{month.year}-Q{(month.month + 2) // 3}"


def hours_between(start: date, end: date) -> float:
    return (end - start).days * 24.0


def hours_passed(month: date, now: datetime) -> float:
    since_start = (now.timestamp() - start_of(month)) / 3600
    return max(0, min(since_start, hours_between(month, add_months(month, 1))))


def start_of_year(year: int, promises: Iterable[Promise]) -> date:
    """Where the year begins for a VO with no pledge: with the pledges of the nearest year."""
    nearest = min(promises, key=lambda each: (abs(each.year - year), each.start), default=None)
    return date(year, nearest.first_month if nearest else WLCG_FIRST_MONTH, 1)


def months_of_year(year: int, promises: Sequence[Promise]) -> tuple[date, date]:
    """The first and the last month that any VO's year has."""
    starts = [start_of_year(year, promises), *(p.start for p in promises if p.year == year)]
    return min(starts), add_months(max(starts), 11)


def year_under_way(promises: Sequence[Promise], today: date) -> int:
    """The latest pledge year that has begun."""
    has_begun = start_of_year(today.year, promises) <= today
    return today.year if has_begun else today.year - 1


def pledge_year(
    year: int, promises: Sequence[Promise], work: Iterable[Work], now: datetime
) -> list[VoYear]:
    """The VOs with a pledge for this year, then the others that had work in it."""
    pledged = {promise.vo: promise for promise in promises if promise.year == year}
    by_vo: dict[str, list[Work]] = defaultdict(list)
    for row in work:
        by_vo[row.vo].append(row)
    start = start_of_year(year, promises)
    others = [
        vo
        for vo in by_vo.keys() - pledged.keys()
        if any(start <= row.month < add_months(start, 12) for row in by_vo[vo])
    ]
    return [
        *(_vo_year(vo, pledged[vo].start, pledged[vo], by_vo[vo], now) for vo in sorted(pledged)),
        *(_vo_year(vo, start, None, by_vo[vo], now) for vo in sorted(others)),
    ]


def under_way(promises: Iterable[Promise], work: Sequence[Work], now: datetime) -> list[VoYear]:
    """How the pledges that are under way stand at `now`."""
    return [
        _vo_year(each.vo, each.start, each, (row for row in work if row.vo == each.vo), now)
        for each in promises
        if each.is_under_way(now)
    ]


def _vo_year(
    vo: str, start: date, promise: Promise | None, work: Iterable[Work], now: datetime
) -> VoYear:
    """Add up one VO's work by month, and leave out what lies outside the year."""
    power = promise.power if promise else 0
    starts = (add_months(start, offset) for offset in range(12))
    hours = {month: passed for month in starts if (passed := hours_passed(month, now))}
    tallies = {month: Tally(power * passed) for month, passed in hours.items()}
    total = Tally(power * sum(hours.values()))
    for row in work:
        if row.month in tallies:
            tallies[row.month].add(row)
            total.add(row)
    months, pledged, delivered = [], 0.0, 0.0
    for month, tally in tallies.items():
        pledged += tally.pledged_hours
        delivered += tally.delivered_hours
        months.append(VoMonth(month, hours[month], tally, pledged, delivered))
    return VoYear(vo, start, promise, months, total)
