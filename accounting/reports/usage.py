"""The usage report, with reported summaries counted where they stand in for the portal's own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain
from typing import Any

from django.db.models import F, QuerySet, Sum, TextField, Value
from django.utils import timezone

from accounting.apel.choices import SendingRules
from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.periods import EPOCH, add_months
from accounting.models import ReportedSummary
from accounting.reported import totals
from accounting.reported.totals import CeMonth, ce_month
from accounting.reports import measures
from accounting.reports.measures import DIMENSIONS, SUMS, Part, Row, matching, usage
from accounting.summaries.monthly import month_label
from portal.core.models import Site

LAST_DAY = date(9000, 1, 1)  # far enough from the calendar's end to add a month
NOT_IN_SUMMARIES = {
    **dict.fromkeys(("queue", "cluster", "node_kind"), Value("")),
    "role": Value(None, TextField()),
}
OF_REPORTED = DIMENSIONS | {"month": month_label("month")} | NOT_IN_SUMMARIES
REPORTED_SUMS = SUMS | {"reported": Sum("jobs")}


def usage_report(sites: Iterable[Site], by: Sequence[str], **filters: Any) -> list[Row]:
    """Give the rows of `usage`, with `reported_jobs` if reported summaries are among the jobs.

    They are left out of a report by day, of one that is narrowed by what a summary does not
    name, and of a month that `since` or `until` cuts. The portal's own jobs stand there.
    """
    sites = list(sites)
    summaries = _summaries_in_period(sites, by, filters)
    places = _reported_places(summaries)
    if not places:
        return usage(sites, by, **filters)
    replaced = totals.counted_as_reported(places, _own_places(places), SendingRules(sites))
    own = measures.own_parts(sites, _place_and(by, DIMENSIONS), filters)
    rows = _narrowed(summaries, filters)
    reported = measures.parts_of(rows, _place_and(by, OF_REPORTED), REPORTED_SUMS)
    counted = chain(
        (part for part in own if ce_month(*part.labels[:3]) not in replaced),
        (part for part in reported if ce_month(*part.labels[:3]) in replaced),
    )
    return measures.report_of(by, (Part(part.labels[3:], part.sums) for part in counted))


def usage_warnings(sites: Iterable[Site], by: Sequence[str], **filters: Any) -> list[str]:
    """Name the CEs whose reported jobs the same report may count again as local ones.

    That happens where a CE's log was not read, and its batch system's was.
    """
    by_id = {site.pk: site for site in sites}
    places = _reported_places(_narrowed(_summaries_in_period(by_id.values(), by, filters), filters))
    own = _own_places(places) if places else set()
    months = defaultdict(list)
    for place in sorted(places - own):
        if place.ce and place._replace(ce=LOCAL_SUBMIT_HOST) in own:
            months[by_id[place.site_id], place.ce].append(f"{place.month:%Y-%m}")
    return [
        f"In {', '.join(labels)}, {site} has local jobs, and {ce} has reported summaries but no "
        "jobs here. They may be the same jobs, counted twice. If they share a batch system, read "
        "the CE's log."
        for (site, ce), labels in months.items()
    ]


def _summaries_in_period(
    sites: Iterable[Site], by: Sequence[str], filters: Mapping[str, Any]
) -> QuerySet[ReportedSummary]:
    """Give those of the report's whole months, or none if it is finer than a summary."""
    if "day" in by or matching({name: filters.get(name) for name in NOT_IN_SUMMARIES}):
        return ReportedSummary.objects.none()
    months = _whole_months(filters.get("since"), filters.get("until"))
    return totals.reported_summaries([site.pk for site in sites], *months)


def _narrowed(
    summaries: QuerySet[ReportedSummary], filters: Mapping[str, Any]
) -> QuerySet[ReportedSummary]:
    unknown = ("since", "until", *NOT_IN_SUMMARIES)
    return summaries.filter(matching({k: v for k, v in filters.items() if k not in unknown}))


def _place_and(by: Sequence[str], dimensions: Mapping[str, Any]) -> list[Any]:
    return [F("site"), *(dimensions[name] for name in ("month", "submit_host", *by))]


def _whole_months(since: date | None, until: date | None) -> tuple[date, date]:
    """Give a day each of the first and the last month that the days cover, up to today."""
    today = timezone.now().date()
    since, until = (min(max(day, EPOCH), LAST_DAY) for day in (since or EPOCH, until or LAST_DAY))
    last = until if until >= today else add_months(until + timedelta(1), -1)
    return add_months(since - timedelta(1), 1), last


def _reported_places(summaries: QuerySet[ReportedSummary]) -> set[CeMonth]:
    return set(map(CeMonth._make, summaries.values_list("site", "month", "ce").distinct()))


def _own_places(reported: set[CeMonth]) -> set[CeMonth]:
    """Give the CEs and months that have jobs, of the sites and the span of the reported ones."""
    ids, months = {place.site_id for place in reported}, {place.month for place in reported}
    own = totals.own_usage(ids, min(months), max(months))
    hosts = own.values_list("site", month_label("day"), "submit_host").distinct()
    return {ce_month(*row) for row in hosts}
