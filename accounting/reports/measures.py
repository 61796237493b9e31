"""The usage report's measures. They add up daily sums, so no job is read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet, Sum, Value
from django.http import HttpResponse

from accounting.domain.periods import HOUR
from accounting.domain.records import BenchmarkType
from accounting.models import DailyUsage
from accounting.reported.totals import month_label
from portal.core.models import Site
from portal.core.tables import as_csv

Row = dict[str, Any]
Filter = date | str | Sequence[str] | None


# For each dimension, what its rows are grouped by.
DIMENSIONS = {
    "site": F("site__name"),
    "month": month_label("day"),
    "day": F("day"),
    "vo": F("vo"),
    "queue": F("queue"),
    "submit_host": F("submit_host"),
    "infrastructure": F("infrastructure"),
    "cluster": F("cluster"),
    "benchmark": F("benchmark"),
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
# Many sites have neither, so a report has these only if some row of it does.
OPTIONAL_MEASURES = ("gpu_hours", "reported_jobs")
SUMS = {
    "all_jobs": Sum("jobs"),
    "core": Sum("core_seconds"),
    "cpu": Sum("cpu_seconds"),
    "hepscore23": Sum("work", filter=Q(benchmark_type=BenchmarkType.HEPSCORE23), default=0),
    "hepspec": Sum("work", filter=Q(benchmark_type=BenchmarkType.HEPSPEC), default=0),
    "unrated": Sum("jobs", filter=Q(benchmark_type=""), default=0),
}
_DAY_FILTERS = {"since": "day__gte", "until": "day__lte"}


class Part(NamedTuple):
    """Some of a report's jobs: their value of each dimension, and their sums."""

    labels: tuple[Any, ...]
    sums: dict[str, float]


def usage(sites: Iterable[Site], by: Sequence[str], **filters: Filter) -> list[Row]:
    """Report the portal's own jobs, in a row for each combination of the dimensions in `by`.

    `filters` are `since` and `until` (days, both included), and dimensions that are text, each with
    a value or a list of which any will do. A month is given as "YYYY-MM".
    """
    return report_of(by, own_parts(sites, [DIMENSIONS[name] for name in by], filters))


def own_parts(
    sites: Iterable[Site], dimensions: Sequence[Any], filters: Mapping[str, Filter]
) -> Iterator[Part]:
    rows = DailyUsage.objects.filter(matching(filters), site__in=sites)
    return parts_of(rows, dimensions, SUMS | {"gpu": Sum("gpu_seconds")})


def parts_of(
    rows: QuerySet[Any], dimensions: Sequence[Any], sums: Mapping[str, Sum]
) -> Iterator[Part]:
    groups = {f"by_{index}": each for index, each in enumerate([Value(0), *dimensions])}
    for _, *row in rows.annotate(**groups).values_list(*groups).annotate(**sums).order_by():
        labels, amounts = row[: len(dimensions)], row[len(dimensions) :]
        if amounts[0]:
            yield Part(tuple(labels), dict(zip(sums, amounts, strict=True)))


def matching(filters: Mapping[str, Filter]) -> Q:
    found = Q()
    for name, wanted in filters.items():
        values = list(filter(None, wanted if isinstance(wanted, list | tuple) else [wanted]))
        lookup = _DAY_FILTERS.get(name) or ("vo__iexact" if name == "vo" else name)
        found &= reduce(or_, (Q(**{lookup: value}) for value in values), Q())
    return found


def report_of(by: Sequence[str], parts: Iterable[Part]) -> list[Row]:
    """Add up the parts that agree in every dimension. A VO's letter case does not count."""
    totals: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[str, ...], dict[str, str]] = {}
    for part in sorted(parts, key=lambda part: part.labels):
        labels = dict(zip(by, map(str, part.labels), strict=True))
        key = tuple(text.lower() if name == "vo" else text for name, text in labels.items())
        spellings.setdefault(key, labels)
        totals[key].update(part.sums)
    rows = [spellings[key] | _measures(totals[key]) for key in sorted(totals)]
    unused = {name for name in OPTIONAL_MEASURES if not any(row[name] for row in rows)}
    return [{name: value for name, value in row.items() if name not in unused} for row in rows]


def usage_csv(by: Sequence[str], rows: list[Row]) -> HttpResponse:
    optional = [name for name in OPTIONAL_MEASURES if rows and name in rows[0]]
    return HttpResponse(
        as_csv([*by, *MEASURES, *optional], rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="usage.csv"'},
    )


def _measures(sums: Counter[str]) -> Row:
    return {
        "jobs": sums["all_jobs"],
        "core_hours": round(sums["core"] / HOUR, 3),
        "cpu_hours": round(sums["cpu"] / HOUR, 3),
        "cpu_efficiency": round(sums["cpu"] / sums["core"], 4) if sums["core"] else None,
        "hepscore23_hours": round(sums["hepscore23"] / HOUR, 3),
        "hepspec_hours": round(sums["hepspec"] / HOUR, 3),
        "jobs_without_benchmark": sums["unrated"],
        "gpu_hours": round(sums["gpu"] / HOUR, 3),
        "reported_jobs": sums["reported"],
    }
