"""Delivered work as average power, the unit in which capacity and pledges are given."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from accounting.domain.periods import add_months
from portal.console.domain.amount_checks import ONE_TO_ONE
from portal.console.domain.facts import Period

MONTHS_SHOWN = 12
VOS_SHOWN = 7  # as many as the palette tells apart, with one colour for the rest


class Work(NamedTuple):
    month: date
    vo: str
    benchmark_type: str
    amount: float  # core-seconds times the benchmark's level


@dataclass(frozen=True)
class Fulfilment:
    """A pledge so far, as average power."""

    vo: str
    pledged: float
    delivered: float
    unsent: float = 0
    site: str = ""
    site_id: int | None = None
    since: date | None = None

    @property
    def percent(self) -> float | None:
        return 100 * self.delivered / self.pledged if self.pledged else None


def last_months(today: date) -> list[date]:
    return [add_months(today, offset) for offset in range(1 - MONTHS_SHOWN, 1)]


def power_by_vo(
    work: Sequence[Work], months: Sequence[date], now: datetime
) -> dict[str, list[float]]:
    """For each month, the work of the largest VOs divided by the seconds that have passed."""
    largest = [vo for vo, _ in _total_by_vo(work).most_common(VOS_SHOWN)]
    totals: dict[str, Counter[date]] = defaultdict(Counter)
    for row in work:
        totals[row.vo if row.vo in largest else "others"][row.month] += round(row.amount)
    seconds = [Period.month_of(month).seconds_until(now) or 1 for month in months]
    return {
        vo or "no VO": [round(totals[vo][m] / s, 1) for m, s in zip(months, seconds, strict=True)]
        for vo in dict.fromkeys([*largest, *totals])
    }


def fulfilment(
    work: Iterable[Work], pledges: Mapping[str, float], period: Period, now: datetime
) -> list[Fulfilment]:
    """For one site's work and pledges in a calendar year."""
    delivered = _total_by_vo(row for row in work if row.month.year == period.first.year)
    seconds = period.seconds_until(now) or 1
    return [Fulfilment(vo, power, delivered[vo] / seconds) for vo, power in sorted(pledges.items())]


def unit_and_note(benchmark_types: set[str]) -> tuple[str, str]:
    """The name of the unit, and how figures in different benchmarks came to share it."""
    note = "Si2k figures are divided by 250 and count as HS06."
    if "HEPscore23" not in benchmark_types:
        return "HS06", note
    unit = "HS06 or HEPscore23" if "HEPSPEC" in benchmark_types else "HEPscore23"
    return unit, f"{ONE_TO_ONE} {note}"


def _total_by_vo(work: Iterable[Work]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for row in work:
        totals[row.vo] += round(row.amount)
    return totals
