"""Monthly totals for each CE and VO, ours and reported, and which of the two count."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from accounting.apel.choices import SendingRules
from accounting.apel.domain.policy import Omission
from accounting.domain.attribution import machine_of
from accounting.domain.periods import add_months
from accounting.domain.records import Infrastructure
from accounting.models import DailyUsage, ReportedSummary
from accounting.reported.domain.sides import Amounts
from accounting.summaries.monthly import AMOUNTS, monthly_sums


class CeMonth(NamedTuple):
    """What our summaries and reported ones are matched by."""

    site_id: int
    month: date
    ce: str


class Total(NamedTuple):
    place: CeMonth
    vo: str  # in lower case
    benchmark_type: str
    is_local: bool
    amounts: Amounts
    omission: Omission | None = None  # why the portal does not send these jobs of its own


def ce_month(site_id: int, label: str, submit_host: str) -> CeMonth:
    """Give the place of a submit host's jobs in the month "YYYY-MM"."""
    return CeMonth(site_id, date.fromisoformat(f"{label}-01"), machine_of(submit_host))


def own_usage(site_ids: Collection[int], since: date, until: date) -> QuerySet[DailyUsage]:
    """Give the portal's daily usage, from the month of `since` to that of `until`."""
    days = {"day__gte": since.replace(day=1), "day__lt": add_months(until, 1)}
    return DailyUsage.objects.filter(site__in=site_ids, **days).order_by()


def own_totals(
    site_ids: Collection[int],
    since: date,
    until: date,
    rules: SendingRules,
    before: date = date.max,
) -> list[Total]:
    """Add up the same, as far as it is of the days before `before`."""
    sums, totals = monthly_sums(site_ids, since, min(add_months(until, 1), before)), []
    for (site_id, month), rows in sorted(sums.items()):
        for host, vo, infrastructure, benchmark, *amounts in rows:
            place = CeMonth(site_id, month, machine_of(host))
            omission = rules.omission(site_id, month, host, vo, infrastructure, benchmark)
            is_local = infrastructure == Infrastructure.LOCAL
            totals.append(
                Total(place, vo.lower(), benchmark, is_local, Amounts(*amounts), omission)
            )
    return totals


def reported_summaries(
    site_ids: Collection[int], since: date, until: date
) -> QuerySet[ReportedSummary]:
    """Give those of these months, less any of no jobs, which their publisher has withdrawn."""
    months = (since.replace(day=1), until)
    return ReportedSummary.objects.filter(site__in=site_ids, month__range=months, jobs__gt=0)


def reported_totals(site_ids: Collection[int], since: date, until: date) -> list[Total]:
    rows = reported_summaries(site_ids, since, until).order_by()
    groups = rows.values_list("site", "month", "ce", "vo", "infrastructure", "benchmark_type")
    totals = []
    for site_id, month, ce, vo, infrastructure, benchmark, *sums in groups.annotate(*AMOUNTS):
        place, is_local = CeMonth(site_id, month, ce), infrastructure == Infrastructure.LOCAL
        totals.append(Total(place, vo.lower(), benchmark, is_local, Amounts(*sums)))
    return totals


def counted_as_reported(
    reported: Iterable[CeMonth], own: Collection[CeMonth], rules: SendingRules
) -> set[CeMonth]:
    """Where reported summaries count in place of ours: we have none, or do not publish them.

    One that names no CE could be of any of ours, so it counts only if we have none that month.
    """
    own_months = {place[:2] for place in own}
    return {
        place
        for place in reported
        if (place.ce or place[:2] not in own_months)
        and (place not in own or not rules.publishes(*place))
    }
