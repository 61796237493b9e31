"""The usage report, with reported summaries counted where they stand in for the portal's own."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain
from typing import Any

from django.db.models import F, Sum, Value
from django.utils import timezone

from accounting.apel.choices import SendingRules
from accounting.domain.periods import EPOCH, add_months
from accounting.reported import totals
from accounting.reported.totals import CeMonth, ce_month, month_label
from accounting.reports import measures
from accounting.reports.measures import DIMENSIONS, SUMS, Part, Row, matching, usage
from portal.core.models import Site

LAST_DAY = date(9000, 1, 1)  # far enough from the calendar's end to add a month
# A summary names no day, queue or cluster.
OF_REPORTED = DIMENSIONS | {"month": month_label("month"), "queue": Value(""), "cluster": Value("")}
REPORTED_SUMS = SUMS | {"reported": Sum("jobs")}


def usage_report(sites: Iterable[Site], by: Sequence[str], **filters: Any) -> list[Row]:
    """Give the rows of `usage`, with `reported_jobs` if reported summaries are among the jobs.

    They are left out of a report by day, of one that is narrowed to queues or clusters, and of a
    month that `since` or `until` cuts. The portal's own jobs stand there.
    """
    sites = list(sites)
    months = _whole_months(filters.get("since"), filters.get("until"))
    if "day" in by or matching({name: filters.get(name) for name in ("queue", "cluster")}):
        return usage(sites, by, **filters)
    if not (replaced := _replaced(sites, *months)):
        return usage(sites, by, **filters)
    own = measures.own_parts(sites, _place_and(by, DIMENSIONS), filters)
    undated = {name: value for name, value in filters.items() if name not in ("since", "until")}
    rows = totals.reported_summaries([site.pk for site in sites], *months).filter(matching(undated))
    reported = measures.parts_of(rows, _place_and(by, OF_REPORTED), REPORTED_SUMS)
    counted = chain(
        (part for part in own if ce_month(*part.labels[:3]) not in replaced),
        (part for part in reported if ce_month(*part.labels[:3]) in replaced),
    )
    return measures.report_of(by, (Part(part.labels[3:], part.sums) for part in counted))


def _place_and(by: Sequence[str], dimensions: Mapping[str, Any]) -> list[Any]:
    return [F("site"), *(dimensions[name] for name in ("month", "submit_host", *by))]


def _whole_months(since: date | None, until: date | None) -> tuple[date, date]:
    """Give a day each of the first and the last month that the days cover, up to today."""
    today = timezone.now().date()
    since, until = (min(max(day, EPOCH), LAST_DAY) for day in (since or EPOCH, until or LAST_DAY))
    last = until if until >= today else add_months(until + timedelta(1), -1)
    return add_months(since - timedelta(1), 1), last


def _replaced(sites: list[Site], since: date, until: date) -> set[CeMonth]:
    rows = totals.reported_summaries([site.pk for site in sites], since, until)
    reported = set(map(CeMonth._make, rows.values_list("site", "month", "ce").distinct()))
    if not reported:
        return set()
    ids, months = {place.site_id for place in reported}, {place.month for place in reported}
    own = totals.own_usage(ids, min(months), max(months))
    hosts = own.values_list("site", month_label("day"), "submit_host").distinct()
    places = {ce_month(*row) for row in hosts}
    return totals.counted_as_reported(reported, places, SendingRules(sites))
