"""Usage reports. They read daily sums, so their time does not grow with the number of jobs."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from django.db.models import F, Min, Q, Sum, Value
from django.db.models.functions import Lower, TruncMonth
from django.http import HttpResponse

from accounting.domain.records import BenchmarkType
from accounting.models import DailyUsage
from portal.core.models import Site
from portal.core.tables import as_csv

HOUR = 3600

# For each dimension, what its rows are grouped by.
DIMENSIONS = {
    "site": F("site__name"),
    "month": TruncMonth("day"),
    "day": F("day"),
    "vo": Lower("vo"),
    "queue": F("queue"),
    "submit_host": F("submit_host"),
    "infrastructure": F("infrastructure"),
}
# Work has a column for each benchmark: no agreed rate turns one into the other.
MEASURES = (
    "jobs",
    "core_hours",
    "cpu_hours",
    "cpu_efficiency",
    "hepscore23_hours",
    "hepspec_hours",
    "jobs_without_benchmark",
)
_FILTERS = {
    "since": "day__gte",
    "until": "day__lte",
    "vo": "vo__iexact",
    "queue": "queue",
    "submit_host": "submit_host",
    "infrastructure": "infrastructure",
}


def usage(
    sites: Iterable[Site], by: Sequence[str], **filters: date | str | None
) -> list[dict[str, Any]]:
    """A row of `MEASURES` for each combination of the dimensions in `by`, in their order.

    `filters` are `since` and `until` (days, both included), `vo`, `queue`, `submit_host` and
    `infrastructure`. A month is given as "YYYY-MM".
    """
    groups = {f"by_{name}": DIMENSIONS[name] for name in by}
    rows = (
        DailyUsage.objects.filter(site__in=sites)
        .filter(**{_FILTERS[name]: value for name, value in filters.items() if value})
        .values(**groups or {"by_nothing": Value(0)})
        .annotate(
            vo_spelling=Min("vo"),
            job_count=Sum("jobs"),
            core=Sum("core_seconds"),
            cpu=Sum("cpu_seconds"),
            hepscore23=Sum("work", filter=Q(benchmark_type=BenchmarkType.HEPSCORE23), default=0),
            hepspec=Sum("work", filter=Q(benchmark_type=BenchmarkType.HEPSPEC), default=0),
            unrated=Sum("jobs", filter=Q(benchmark_type=""), default=0),
        )
        .order_by(*groups)
    )
    return [
        {name: _label(row, name) for name in by} | _measures(row)
        for row in rows
        if row["job_count"]
    ]


def usage_csv(by: Sequence[str], rows: list[dict[str, Any]]) -> HttpResponse:
    return HttpResponse(
        as_csv([*by, *MEASURES], rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="usage.csv"'},
    )


def _label(row: Mapping[str, Any], dimension: str) -> str:
    value = row["vo_spelling" if dimension == "vo" else f"by_{dimension}"]
    return f"{value:%Y-%m}" if dimension == "month" else str(value)


def _measures(row: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "jobs": row["job_count"],
        "core_hours": round(row["core"] / HOUR, 3),
        "cpu_hours": round(row["cpu"] / HOUR, 3),
        "cpu_efficiency": round(row["cpu"] / row["core"], 4) if row["core"] else None,
        "hepscore23_hours": round(row["hepscore23"] / HOUR, 3),
        "hepspec_hours": round(row["hepspec"] / HOUR, 3),
        "jobs_without_benchmark": row["unrated"],
    }
