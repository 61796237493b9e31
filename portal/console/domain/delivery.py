"""Delivered work as average power, the unit in which capacity and pledges are given."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime

from portal.console.domain.amount_checks import ONE_TO_ONE
from portal.federations.domain.pledges import Work, hours_passed

VOS_SHOWN = 7  # as many as the palette tells apart, with one colour for the rest


def power_by_vo(
    work: Sequence[Work], months: Sequence[date], now: datetime
) -> dict[str, list[float]]:
    """Give the average power of each of the largest VOs, and of the rest, in each month."""
    by_vo: dict[str, float] = defaultdict(float)
    for row in work:
        by_vo[row.vo] += row.delivered_hours
    largest = sorted(by_vo, key=lambda vo: -by_vo[vo])[:VOS_SHOWN]
    bars = {vo: dict.fromkeys(months, 0.0) for vo in largest}
    for row in work:
        bar = bars.setdefault(row.vo if row.vo in largest else "others", dict.fromkeys(months, 0.0))
        if hours := hours_passed(row.month, now):
            bar[row.month] += row.delivered_hours / hours
    return {vo or "no VO": [round(bar[month], 1) for month in months] for vo, bar in bars.items()}


def unit_and_note(benchmark_types: set[str]) -> tuple[str, str]:
    """The name of the unit, and how figures in different benchmarks came to share it."""
    note = "Si2k figures are divided by 250 and count as HS06."
    if "HEPscore23" not in benchmark_types:
        return "HS06", note
    unit = "HS06 or HEPscore23" if "HEPSPEC" in benchmark_types else "HEPscore23"
    return unit, f"{ONE_TO_ONE} {note}"
