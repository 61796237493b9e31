"""Do the logs that are read say what is so?"""

from datetime import date, datetime
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Sum

from accounting.domain.periods import HOUR, day_of
from accounting.domain.zones import Offset, fits, zone_that_fits
from accounting.models import ClockOffset, DailyUsage, LogSource
from portal.console.checks import Found
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.rules import Rule
from portal.core.text import counted

# A few jobs may well fail at once or only wait, so it takes either of these in a row.
JOBS_WITH_NO_CPU_TIME = 20
DAYS_WITH_NO_CPU_TIME = 3


class _Day(NamedTuple):
    source_id: int
    day: date
    jobs: int
    wall_seconds: int
    cpu_seconds: int


def check_figures(period: Period, now: datetime) -> Found:
    sources = LogSource.objects.select_related("site").in_bulk()
    for source_id, rows in groupby(_days(sources, period), attrgetter("source_id")):
        runs = groupby(rows, lambda row: not row.cpu_seconds)
        if without := [days for is_zero, run in runs if is_zero and _tell(days := list(run))]:
            yield sources[source_id].site, _no_cpu_time(sources[source_id], without[-1])
    seen = ClockOffset.objects.filter(source__in=sources).order_by("source", "time")
    for source_id, times in groupby(seen.values_list("source", *Offset._fields), itemgetter(0)):
        source, offsets = sources[source_id], [Offset(*row[1:]) for row in times]
        if wrong := [each for each in offsets if not fits(ZoneInfo(source.time_zone), each)]:
            zone = zone_that_fits(offsets) or zone_that_fits(wrong[-1:])
            yield source.site, _wrong_zone(source, wrong[-1], zone)


def _days(sources: dict[int, LogSource], period: Period) -> list[_Day]:
    sites = {source.site_id for source in sources.values()}
    rows = DailyUsage.objects.filter(site__in=sites, day__gte=period.first, day__lt=period.end)
    by_day = rows.filter(source_id__in=sources).values_list("source_id", "day")
    sums = by_day.annotate(Sum("jobs"), Sum("wall_seconds"), Sum("cpu_seconds"))
    return list(map(_Day._make, sums.order_by("source_id", "day")))


def _tell(days: list[_Day]) -> bool:
    """Tell whether so much work with no CPU time is more than chance."""
    are_many = sum(day.jobs for day in days) >= JOBS_WITH_NO_CPU_TIME
    have_run = sum(day.wall_seconds for day in days) >= HOUR
    return have_run and (are_many or len(days) >= DAYS_WITH_NO_CPU_TIME)


def _no_cpu_time(source: LogSource, days: list[_Day]) -> Observation:
    first, last = days[0].day, days[-1].day
    span = f"on {first}" if first == last else f"from {first} to {last}"
    return Observation(
        Rule.NO_CPU_TIME,
        source.name,
        f"The jobs of log source {source.name} have no CPU time.",
        f"It is 0 for all {counted(sum(day.jobs for day in days), 'job')} that ended {span}.",
        "Have the batch system measure it: Slurm needs a JobAcctGatherType. A later record that "
        "has the CPU time completes its job. Silence this if the time was never measured.",
        Fix("Open the source", "accounting_logsource_change", source.pk),
        within=f"{last:%Y-%m}",  # so that a silence does not hide the next time
    )


def _wrong_zone(source: LogSource, offset: Offset, zone: str) -> Observation:
    hours, minutes = divmod(abs(offset.seconds) // 60, 60)
    clock = f"UTC{'-' if offset.seconds < 0 else '+'}{hours:02}:{minutes:02}"
    return Observation(
        Rule.TIME_ZONE_WRONG,
        source.name,
        f"Log source {source.name} reads its times as {source.time_zone}, but {zone} fits them.",
        f"Jobs that also came with exact times show that its clock was at {clock} on "
        f"{day_of(offset.time)}.",
        "Those jobs count once. Give the source the zone that sacct ran in, so that its other "
        "jobs get their right times too.",
        Fix("Correct the zone", "accounting_logsource_move", source.pk),
    )
