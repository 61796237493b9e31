"""Early warning that a site's figures are low, weeks before a ticket would say so."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Sum

from accounting.domain import trends
from accounting.domain.attribution import LOCAL_SUBMIT_HOST, machine_of
from accounting.domain.periods import HOUR, add_months
from accounting.models import DailyUsage
from accounting.reported.comparing import compare
from accounting.reports.delivery import MonthlyWork, monthly_work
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


class _Day(NamedTuple):
    """The jobs that one submit host gave one cluster, and that ended on one day."""

    site_id: int
    day: date
    cluster: str
    submit_host: str
    jobs: int
    work: float
    core_seconds: int


def check_warnings(period: Period, now: datetime) -> Found:
    sites, today = Site.objects.in_bulk(), now.date()
    settled = min(period.end, today - LOG_DELAY)
    days = _days(sites, period.first - trends.HISTORY, min(period.end, today))
    for site_id, group in groupby(days, key=attrgetter("site_id")):
        site, rows = sites[site_id], list(group)
        settled_rows = [row for row in rows if row.day < settled]
        for seen in (*_quiet_ces(rows, period), *_drops(site, settled_rows, period.first, settled)):
            yield site, seen
    yield from _rising_unsent_shares(sites, period.first, settled)
    yield from _differences(sites, period, today)


def _days(sites: Sites, start: date, stop: date) -> Iterator[_Day]:
    rows = DailyUsage.objects.filter(site__in=sites, day__gte=start, day__lt=stop)
    groups = rows.values_list("site_id", "day", "cluster", "submit_host").order_by("site_id", "day")
    return map(_Day._make, groups.annotate(Sum("jobs"), Sum("work"), Sum("core_seconds")))


def _quiet_ces(rows: list[_Day], period: Period) -> Iterator[Observation]:
    """Find CEs that have gone quiet. It goes by their jobs, which every way in gives alike."""
    ce_days, cluster_days, cluster_of = defaultdict(set), defaultdict(set), {}
    for row in rows:
        cluster_days[row.cluster].add(row.day)
        if row.submit_host != LOCAL_SUBMIT_HOST:
            ce = machine_of(row.submit_host)
            ce_days[ce].add(row.day)
            cluster_of[ce] = row.cluster
    for ce, days in ce_days.items():
        quiet = trends.quiet_days(days, cluster_days[cluster_of[ce]])
        if quiet and quiet[-1] >= period.first:
            yield Observation(
                Rule.CE_QUIET,
                ce,
                f"CE {ce} has gone quiet, while its cluster's jobs go on ending.",
                f"Its last job ended on {max(days)}. Other jobs have ended on "
                f"{counted(len(quiet), 'day')} since.",
                "Check that its log is still written and read: without it, its jobs count as "
                "local. They are put right once it is. If the CE is out of service, retire it.",
                Fix(
                    "Check or retire it",
                    "accounting_submithostsettings_retire",
                    query={"site": rows[0].site_id, "ce": ce},
                ),
                within=str(max(days)),  # so that a silence does not hide the next time
            )


def _drops(site: Site, rows: list[_Day], first: date, stop: date) -> Iterator[Observation]:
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
        yield _drop(site, "has days with no jobs", evidence, gap.first, f"{gap.first}")
    for week in trends.low_weeks(amounts, first, stop):
        if not any(gap.first <= week.last and week.first <= gap.last for gap in gaps):
            evidence = (
                f"From {week.first} to {week.last} it did {week.work / HOUR:,.0f} "
                f"{'hours of work' if has_work else 'core-hours'}. "
                f"A usual week has {week.usual_work / HOUR:,.0f}."
            )
            what = "did under half of its usual work in a week"
            yield _drop(site, what, evidence, week.first, f"{week.last:%G-W%V}")


def _drop(site: Site, what: str, evidence: str, day: date, within: str) -> Observation:
    query = {"site": site.pk, "period": "day", "since": day - trends.HISTORY}
    return Observation(
        Rule.USAGE_DROP,
        site.name,
        f"{site} {what}.",
        evidence,
        "Look for a batch log that was not read, or a changed benchmark. "
        "Silence this if the site was down or idle.",
        Fix("See the usage", "accounting_dailyusage_report", query=query),
        within,
    )


def _rising_unsent_shares(sites: Sites, first: date, stop: date) -> Found:
    rows = monthly_work(sites.values(), add_months(first, -1), stop - timedelta(1), before=stop)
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
        if is_telling and round(row.unsent_share - earlier.unsent_share, 9) > MAX_RISE:
            yield sites[row.site_id], _unsent(row, earlier)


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
