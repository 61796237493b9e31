"""The usage report, with reported summaries counted where they stand in for the portal's own."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain
from typing import Any

from django.db.models import F, Sum, Value
from django.utils import timezone

from accounting.apel.choices import SendingRules
from accounting.domain.periods import EPOCH, add_months
from accounting.reported.totals import (
    CeMonth,
    ce_month,
    counted_as_reported,
    own_usage,
    reported_summaries,
)
from accounting.summaries.usage import (
    DIMENSIONS,
    SUMS,
    Part,
    Row,
    matching,
    month_label,
    own_parts,
    parts_of,
    report_of,
    usage,
)
from portal.core.models import Site

LAST_DAY = date(9000, 1, 1)  # far enough from the calendar's end to add a month
# A summary names no day, queue or cluster.
OF_REPORTED = DIMENSIONS | {"month": month_label("month"), "queue": Value(""), "cluster": Value("")}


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
    own = own_parts(sites, _place_and(by, DIMENSIONS), filters)
    undated = {name: value for name, value in filters.items() if name not in ("since", "until")}
    rows = reported_summaries([site.pk for site in sites], *months).filter(matching(undated))
    reported = parts_of(rows, _place_and(by, OF_REPORTED), SUMS | {"reported": Sum("jobs")})
    counted = chain(
        (part for part in own if ce_month(*part.labels[:3]) not in replaced),
        (part for part in reported if ce_month(*part.labels[:3]) in replaced),
    )
    return report_of(by, (Part(part.labels[3:], part.sums) for part in counted))


def _place_and(by: Sequence[str], dimensions: Mapping[str, Any]) -> list[Any]:
    return [F("site"), *(dimensions[name] for name in ("month", "submit_host", *by))]


def _whole_months(since: date | None, until: date | None) -> tuple[date, date]:
    """A day of the first and one of the last month that the days cover, as far as it has gone."""
    today = timezone.now().date()
    since, until = (min(max(day, EPOCH), LAST_DAY) for day in (since or EPOCH, until or LAST_DAY))
    last = until if until >= today else add_months(until + timedelta(1), -1)
    return add_months(since - timedelta(1), 1), last


def _replaced(sites: list[Site], since: date, until: date) -> set[CeMonth]:
    rows = reported_summaries([site.pk for site in sites], since, until)
    if not (
        reported := set(map(CeMonth._make, rows.values_list("site", "month", "ce").distinct()))
    ):
        return set()
    ids, months = {place.site_id for place in reported}, {place.month for place in reported}
    own = own_usage(ids, min(months), max(months))
    hosts = own.values_list("site", month_label("day"), "submit_host").distinct()
    return counted_as_reported(reported, {ce_month(*row) for row in hosts}, SendingRules(sites))
