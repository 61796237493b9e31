"""The usage report's measures. They add up daily sums, so no job is read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Case, F, IntegerField, Q, QuerySet, Sum, Value, When
from django.http import HttpResponse

from accounting.domain.periods import HOUR
from accounting.domain.records import BenchmarkType
from accounting.models import DailyUsage, EnergyFactors
from accounting.summaries.monthly import month_label
from portal.core.models import Site
from portal.core.tables import as_csv

Row = dict[str, Any]
Filter = date | str | Sequence[str | int] | None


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
    "processors": F("processors"),
    "role": F("role"),
    "node_kind": F("node_kind"),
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
# Each is None where it is not known. They come last, so that no other column of a table moves.
FURTHER_MEASURES = (
    *("mean_wait_seconds", "memory_gb_per_core"),
    *("energy_kwh", "co2_kg", "jobs_without_power", "kwh_without_carbon"),
    *("hepscore23_hours_per_kwh", "hepspec_hours_per_kwh"),
)
WATT_SECONDS_PER_KWH = 3_600_000
KB_PER_GB = 1 << 20
SUMS = {
    "all_jobs": Sum("jobs"),
    "core": Sum("core_seconds"),
    "cpu": Sum("cpu_seconds"),
    "hepscore23": Sum("work", filter=Q(benchmark_type=BenchmarkType.HEPSCORE23), default=0),
    "hepspec": Sum("work", filter=Q(benchmark_type=BenchmarkType.HEPSPEC), default=0),
    "unrated": Sum("jobs", filter=Q(benchmark_type=""), default=0),
}
_RATED_IN = {"hepscore23": BenchmarkType.HEPSCORE23, "hepspec": BenchmarkType.HEPSPEC}
_ENERGIES = {"energy": Q()} | {f"{n}_energy": Q(benchmark_type=t) for n, t in _RATED_IN.items()}
OWN_SUMS = SUMS | {
    "gpu": Sum("gpu_seconds"),
    "timed": Sum("jobs_with_wait"),
    "wait": Sum("wait_seconds"),
    "memory": Sum("memory_kb_seconds"),
    "memory_core": Sum("core_seconds_with_memory"),
    "powered": Sum("jobs_with_power"),
    **{name: Sum("watt_seconds", filter=only) for name, only in _ENERGIES.items()},
    **{
        f"{name}_powered": Sum("work", filter=Q(benchmark_type=kind, watt_seconds__isnull=False))
        for name, kind in _RATED_IN.items()
    },
}
_DAY_FILTERS = {"since": "day__gte", "until": "day__lte"}


class Part(NamedTuple):
    """Some of a report's jobs: their value of each dimension, and their sums."""

    labels: tuple[Any, ...]
    sums: dict[str, float]  # less those that are not known


def usage(sites: Iterable[Site], by: Sequence[str], **filters: Filter) -> list[Row]:
    """Report the portal's own jobs, in a row for each combination of the dimensions in `by`.

    `filters` are `since` and `until` (days, both included), and other dimensions, each with a
    value or a list of which any will do. A month is given as "YYYY-MM".
    """
    return report_of(by, own_parts(sites, [DIMENSIONS[name] for name in by], filters))


def own_parts(
    sites: Iterable[Site], dimensions: Sequence[Any], filters: Mapping[str, Filter]
) -> Iterator[Part]:
    rows = DailyUsage.objects.filter(matching(filters), site__in=sites)
    factors = list(
        EnergyFactors.objects.filter(site__in=sites).order_by(F("valid_from").desc(nulls_last=True))
    )
    # They are not in the stored sums, so a year's carbon can still be entered once it is frozen.
    latest = (
        When(site=each.site_id, day__gte=each.valid_from or date.min, then=Value(place))
        for place, each in enumerate(factors)
    )
    place_of_factors = Case(*latest, output_field=IntegerField()) if factors else Value(-1)
    by_place = dict(enumerate(factors))
    for (place, *labels), sums in parts_of(rows, [place_of_factors, *dimensions], OWN_SUMS):
        yield Part(tuple(labels), sums | _in_kwh_and_carbon(sums, by_place.get(place)))


def _in_kwh_and_carbon(
    sums: Mapping[str, float], factors: EnergyFactors | None
) -> dict[str, float]:
    pue, carbon = (factors.pue, factors.carbon_g_per_kwh) if factors else (1, None)
    kwh = {
        name: sums[name] * float(pue) / WATT_SECONDS_PER_KWH
        for name in _ENERGIES.keys() & sums.keys()
    }
    if not kwh:
        return {}
    if carbon is None:
        return kwh | {"no_carbon": kwh["energy"]}
    return kwh | {"co2": kwh["energy"] * float(carbon) / 1000}


def parts_of(
    rows: QuerySet[Any], dimensions: Sequence[Any], sums: Mapping[str, Sum]
) -> Iterator[Part]:
    groups = {f"by_{index}": each for index, each in enumerate([Value(0), *dimensions])}
    for _, *row in rows.annotate(**groups).values_list(*groups).annotate(**sums).order_by():
        labels, amounts = row[: len(dimensions)], row[len(dimensions) :]
        if amounts[0]:
            known = {name: n for name, n in zip(sums, amounts, strict=True) if n is not None}
            yield Part(tuple(labels), known)


def matching(filters: Mapping[str, Filter]) -> Q:
    found = Q()
    for name, wanted in filters.items():
        values = list(filter(None, wanted if isinstance(wanted, list | tuple) else [wanted]))
        lookup = _DAY_FILTERS.get(name) or ("vo__iexact" if name == "vo" else name)
        found &= reduce(or_, (Q(**{lookup: value}) for value in values), Q())
    return found


def report_of(by: Sequence[str], parts: Iterable[Part]) -> list[Row]:
    """Add up the parts that agree in every dimension. A VO's letter case does not count."""
    totals: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[Any, ...], Row] = {}
    for part in sorted(parts, key=lambda part: _in_order(part.labels)):
        labels = {
            name: str(label) if isinstance(label, date) else label
            for name, label in zip(by, part.labels, strict=True)
        }
        key = tuple(label.lower() if name == "vo" else label for name, label in labels.items())
        spellings.setdefault(key, labels)
        totals[key].update(part.sums)
    rows = [spellings[key] | _measures(totals[key]) for key in sorted(totals, key=_in_order)]
    unused = {name for name in OPTIONAL_MEASURES if not any(row[name] for row in rows)}
    return [{name: value for name, value in row.items() if name not in unused} for row in rows]


def usage_csv(by: Sequence[str], rows: list[Row]) -> HttpResponse:
    optional = [name for name in OPTIONAL_MEASURES if rows and name in rows[0]]
    return HttpResponse(
        as_csv([*by, *MEASURES, *optional, *FURTHER_MEASURES], rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="usage.csv"'},
    )


def _measures(sums: Counter[str]) -> Row:
    return {
        "jobs": sums["all_jobs"],
        "core_hours": round(sums["core"] / HOUR, 3),
        "cpu_hours": round(sums["cpu"] / HOUR, 3),
        "cpu_efficiency": _ratio(sums["cpu"], sums["core"], 4),
        "hepscore23_hours": round(sums["hepscore23"] / HOUR, 3),
        "hepspec_hours": round(sums["hepspec"] / HOUR, 3),
        "jobs_without_benchmark": sums["unrated"],
        "gpu_hours": round(sums["gpu"] / HOUR, 3),
        "reported_jobs": sums["reported"],
        "mean_wait_seconds": _ratio(sums["wait"], sums["timed"], 1),
        "memory_gb_per_core": _ratio(sums["memory"] / KB_PER_GB, sums["memory_core"], 3),
        "energy_kwh": round(sums["energy"], 6) if "energy" in sums else None,
        "co2_kg": round(sums["co2"], 6) if "co2" in sums else None,
        "jobs_without_power": sums["all_jobs"] - sums["powered"],
        "kwh_without_carbon": round(sums["no_carbon"], 6) if "energy" in sums else None,
        **{
            f"{name}_hours_per_kwh": _ratio(
                sums[f"{name}_powered"] / HOUR, sums[f"{name}_energy"], 1
            )
            for name in _RATED_IN
        },
    }


def _ratio(amount: float, whole: float, digits: int) -> float | None:
    return round(amount / whole, digits) if whole else None


def _in_order(labels: Iterable[Any]) -> list[tuple[bool, Any]]:
    """What is not known comes last."""
    return [(label is None, label) for label in labels]
