"""Early warning that a site's figures are low, weeks before a ticket would say so."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from accounting.domain import trends
from accounting.domain.periods import HOUR, add_months
from accounting.reported.comparing import compare
from accounting.reported.totals import CeMonth
from accounting.reports.delivery import MonthlyWork, monthly_work
from accounting.summaries.quiet_ces import (
    HostDay,
    LastMonths,
    QuietCe,
    host_days,
    quiet_ces,
    retired_ces,
)
from portal.console.checks import Found
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.rules import Rule
from portal.core.models import Site
from portal.core.text import counted

LOG_DELAY = timedelta(days=1)  # many sites' logs arrive once a day
MAX_RISE = 0.10
# A month's share says little until it has a fifth of the work of the month before.
ENOUGH_OF_A_MONTH = 0.2
# Test jobs are a sliver of a site's work, and their share swings by chance.
SMALLEST_VO = 0.001
MONTHS_COMPARED = 3

Sites = Mapping[int, Site]


class _Drop(NamedTuple):
    what: str  # reads on from the site's name
    first: date
    last: date
    evidence: str
    within: str

    def overlaps(self, other: "_Drop") -> bool:
        return self.first <= other.last and other.first <= self.last


def check_warnings(period: Period, now: datetime) -> Found:
    sites, today = Site.objects.in_bulk(), now.date()
    settled = min(period.end, today - LOG_DELAY)
    days, retired = (
        host_days(sites, period.first, period.end, today),
        retired_ces(sites, period.end),
    )
    is_recent = period == Period.recent(today)
    for quiet in quiet_ces(days, retired, period.first, period.end, today):
        # When a whole cluster falls silent, `source_silent` and `usage_drop` raise the alarm.
        if quiet.cluster_went_on or not is_recent:
            yield sites[quiet.site_id], _quiet(quiet, is_recent and not quiet.absence.is_over)
    settled_days = (row for row in days if period.first - trends.HISTORY <= row.day < settled)
    for site_id, rows in groupby(settled_days, key=attrgetter("site_id")):
        for drop in _unexplained_drops(list(rows), retired, period.first, settled):
            yield sites[site_id], _drop(sites[site_id], drop)
    yield from _rising_unsent_shares(sites, retired, period.first, settled)
    yield from _differences(sites, period, today)


def _quiet(quiet: QuietCe, goes_on: bool) -> Observation:
    absence = quiet.absence
    last_seen = absence.first - trends.ONE_DAY
    if goes_on:
        message = f"CE {quiet.ce} has gone quiet, while its cluster's jobs go on ending."
        evidence = (
            f"Its last job ended on {last_seen}. Other jobs have ended on "
            f"{counted(absence.days_of_other_jobs, 'day')} since."
        )
    else:
        message = str(quiet)
        evidence = (
            f"None of its jobs ended from {absence.first} to {absence.last}. Other jobs ended on "
            f"{counted(absence.days_of_other_jobs, 'day')} of those."
        )
    if absence.is_over:
        fix = Fix("See the sources", "accounting_logsource_changelist", None, _of(quiet.site_id))
    else:
        query = {"site": quiet.site_id, "ce": quiet.ce}
        fix = Fix("Check or retire it", "accounting_submithostsettings_retire", query=query)
    return Observation(
        Rule.CE_QUIET,
        quiet.ce,
        message,
        evidence,
        "Check that its log of those days was written and read: without it, its jobs count as "
        "local or are missing. They are put right once it is. Silence this if the CE was down, "
        "and retire it if it is out of service.",
        fix,
        within=str(last_seen),  # so that a silence does not hide the next time
        is_mild=absence.is_over and len(absence.missed) < trends.WEEK.days,
    )


def _unexplained_drops(
    rows: list[HostDay], retired: LastMonths, first: date, stop: date
) -> Iterator[_Drop]:
    """Leave out the drops that are only the silence of CEs that had retired by then."""
    last_days = {row.ce: row.day for row in rows if (row.site_id, row.ce) in retired}
    for drop in _drops(rows, first, stop):
        gone = {ce for ce, day in last_days.items() if day < drop.last}
        others = [row for row in rows if row.ce not in gone]
        if not gone or any(map(drop.overlaps, _drops(others, first, stop))):
            yield drop


def _drops(rows: list[HostDay], first: date, stop: date) -> Iterator[_Drop]:
    if not rows:
        return
    has_work = any(row.work for row in rows)
    jobs: Counter[date] = Counter()
    amounts: dict[date, float] = defaultdict(float)
    for row in rows:
        jobs[row.day] += row.jobs
        amounts[row.day] += row.work if has_work else row.core_seconds
    gaps = list(trends.gaps(jobs, stop))
    for gap in (gap for gap in gaps if gap.last >= first):
        span = f"on {gap.first}" if gap.first == gap.last else f"from {gap.first} to {gap.last}"
        evidence = f"No job ended {span}. A usual day has {gap.usual_jobs:,.0f}."
        yield _Drop("has days with no jobs", gap.first, gap.last, evidence, f"{gap.first}")
    for week in trends.low_weeks(amounts, first, stop):
        if not any(gap.first <= week.last and week.first <= gap.last for gap in gaps):
            evidence = (
                f"From {week.first} to {week.last} it did {week.work / HOUR:,.0f} "
                f"{'hours of work' if has_work else 'core-hours'}. "
                f"A usual week has {week.usual_work / HOUR:,.0f}."
            )
            what = "did under half of its usual work in a week"
            yield _Drop(what, week.first, week.last, evidence, f"{week.last:%G-W%V}")


def _drop(site: Site, drop: _Drop) -> Observation:
    query = {"site": site.pk, "period": "day", "since": drop.first - trends.HISTORY}
    return Observation(
        Rule.USAGE_DROP,
        site.name,
        f"{site} {drop.what}.",
        drop.evidence,
        "Look for a batch log that was not read, or a changed benchmark. "
        "Silence this if the site was down or idle.",
        Fix("See the usage", "accounting_dailyusage_report", query=query),
        drop.within,
    )


def _rising_unsent_shares(sites: Sites, retired: LastMonths, first: date, stop: date) -> Found:
    rows = monthly_work(sites.values(), add_months(first, -1), stop - timedelta(1), before=stop)
    retired_hours = _hours_of_retired_ces(sites, retired, add_months(first, -1), stop)
    by_key = {(row.site_id, row.month, row.vo): row for row in rows}
    site_hours: dict[tuple[int, date], float] = defaultdict(float)
    for row in rows:
        site_hours[row.site_id, row.month] += row.all_hours
    for row in rows:
        earlier = by_key.get((row.site_id, add_months(row.month, -1), row.vo))
        if not (earlier and earlier.all_hours):
            continue
        least = ENOUGH_OF_A_MONTH * site_hours[row.site_id, earlier.month]
        hours = site_hours[row.site_id, row.month]
        is_telling = hours >= least and row.all_hours >= SMALLEST_VO * hours
        gone = retired_hours.get((row.site_id, earlier.month, row.vo), 0)
        if (
            is_telling
            and round(_share(row, earlier, gone, stop) - earlier.unsent_share, 9) > MAX_RISE
        ):
            yield sites[row.site_id], _unsent(row, earlier)


def _hours_of_retired_ces(
    sites: Sites, retired: LastMonths, since: date, stop: date
) -> dict[tuple[int, date, str], float]:
    """Give, by site, month and VO, the work of the CEs that retire in the next month or sooner."""
    if not retired:
        return {}

    def is_retiring(place: CeMonth) -> bool:
        return retired.get((place.site_id, place.ce), date.max) <= add_months(place.month, 1)

    rows = monthly_work({sites[pk] for pk, _ in retired}, since, stop, only=is_retiring)
    return {(row.site_id, row.month, row.vo): row.all_hours for row in rows}


def _share(row: MonthlyWork, earlier: MonthlyWork, retired_hours: float, stop: date) -> float:
    """Give the share that is not sent, had the work that left with retired CEs gone on.

    The same local jobs are a larger share of less work, and that is no fault.
    """
    month_end = add_months(row.month, 1)
    passed = (min(stop, month_end) - row.month) / (month_end - row.month)
    fall = max(0.0, earlier.all_hours * passed - row.all_hours)
    hours = row.all_hours + min(retired_hours * passed, fall)
    return sum(row.unsent_hours.values()) / hours if hours else 0.0


def _unsent(row: MonthlyWork, earlier: MonthlyWork) -> Observation:
    vo, month = row.vo or "(no VO)", f"{row.month:%Y-%m}"
    reason = max(row.unsent_hours, key=row.unsent_hours.__getitem__)
    return Observation(
        Rule.UNSENT_SHARE,
        vo,
        f"More of the work for {vo} is not sent to APEL.",
        f"{row.unsent_share:.0%} in {month}, after {earlier.unsent_share:.0%} in "
        f"{earlier.month:%Y-%m}. The main reason: {reason}.",
        "If grid jobs count as local, read the CE logs that are missing. "
        "Otherwise check the publishing settings.",
        Fix("See the month", "accounting_month_changelist", query=_of(row.site_id) | {"q": month}),
        within=month,
    )


def _differences(sites: Sites, period: Period, today: date) -> Found:
    """Find months that differ from their reported summaries, which are often imported late."""
    is_current = today < period.end
    since = add_months(today, -MONTHS_COMPARED) if is_current else period.first
    rows = compare(sites.values(), since, add_months(min(period.end, today), -1))
    differing = (row for row in rows if not row.agrees)
    for (site_id, month, ce), group in groupby(differing, lambda r: (r.site_id, r.month, r.ce)):
        vos, ce = list(group), ce or "(no CE)"
        worst = max(vos, key=lambda row: abs(row.work_hours - row.reported_work_hours))
        seen = Observation(
            Rule.REPORTED_DIFFERS,
            ce,
            f"The portal's figures for {ce} in {month} differ from the reported ones.",
            f"For {counted(len(vos), 'VO')}. {worst.vo or '(no VO)'} has "
            f"{counted(worst.jobs, 'job')} and {worst.work_hours:,.0f} hours of work here, and "
            f"{worst.reported_jobs:,} and {worst.reported_work_hours:,.0f} reported.",
            worst.causes[0],
            Fix("See the comparison", "accounting_reportedsummary_compare"),
            within=month,
        )
        yield sites[site_id], seen


def _of(site_id: int) -> dict[str, object]:
    return {"site__id__exact": site_id}
