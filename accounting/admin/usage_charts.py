"""The usage report's charts. The largest groups keep a colour each, and the rest share one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date, timedelta

from accounting.admin.usage_tables import name_of
from accounting.domain.periods import days_between
from accounting.reports.measures import Row
from portal.core.charts import BAR_COLOURS, Chart

Rows = list[Row]

# Each measure's title and unit.
AMOUNTS = {
    "hepscore23_hours": ("Work in HEPscore23", "HEPscore23 hours"),
    "hepspec_hours": ("Work in HEPSPEC (HS06), with Si2k at 250 to 1", "HS06 hours"),
    "core_hours": ("Core-hours", "core-hours"),
    "gpu_hours": ("GPU-hours", "GPU-hours"),
    "jobs": ("Jobs", "jobs"),
}
ENERGY_AMOUNTS = {"energy_kwh": ("Energy", "kWh"), "co2_kg": ("Carbon", "kg of CO₂")}
# These have the name of their bars too, and a factor that gives the unit.
RATIOS = {
    "cpu_efficiency": ("CPU efficiency", "%", "CPU time over core time", 100),
    "mean_wait_seconds": ("Mean wait", "minutes", "From submission to start", 1 / 60),
    "memory_gb_per_core": ("Memory", "GiB", "Peak resident memory for each core", 1),
}
ENERGY_RATIOS = {
    "hepscore23_hours_per_kwh": ("Work for each kWh", "HEPscore23 hours", "By kind of node", 1),
    "hepspec_hours_per_kwh": ("Work for each kWh", "HS06 hours", "By kind of node", 1),
}


def usage_charts(rows: Rows, totals: Rows, period: str, group: str) -> Iterator[Chart]:
    yield from _over_time(AMOUNTS, rows, totals, period, group)
    yield from _side_by_side(RATIOS, _largest(totals), group)


def energy_charts(
    rows: Rows, totals: Rows, kinds: Rows, period: str, group: str
) -> Iterator[Chart]:
    yield from _over_time(ENERGY_AMOUNTS, rows, totals, period, group)
    yield from _side_by_side(ENERGY_RATIOS, [row for row in kinds if row["node_kind"]], "node_kind")


def _largest(totals: Rows) -> Rows:
    return totals if len(totals) <= len(BAR_COLOURS) else totals[: len(BAR_COLOURS) - 1]


def _over_time(
    measures: Mapping[str, tuple[str, str]], rows: Rows, totals: Rows, period: str, group: str
) -> Iterator[Chart]:
    names = {name.lower(): name for name in (name_of(row, group) for row in _largest(totals))}
    for measure, (title, unit) in measures.items():
        if not any(total.get(measure) for total in totals):
            continue
        sums: dict[str, Counter[str]] = {name: Counter() for name in names.values()}
        for row in rows:
            name = names.get(name_of(row, group).lower(), "(others)")
            if (amount := row.get(measure, 0)) is not None:
                sums.setdefault(name, Counter())[row[period]] += amount
        none = None if measure in ENERGY_AMOUNTS else 0  # what is not known is not shown as zero
        labels = _periods(rows[0][period], rows[-1][period])
        bars = {
            name: [round(by[label], 1) if label in by else none for label in labels]
            for name, by in sums.items()
        }
        yield Chart(title, unit, labels, bars)


def _side_by_side(
    measures: Mapping[str, tuple[str, str, str, float]], rows: Rows, dimension: str
) -> Iterator[Chart]:
    for measure, (title, unit, name, factor) in measures.items():
        values = [row[measure] and round(row[measure] * factor, 2) for row in rows]
        if any(values):
            yield Chart(title, unit, [name_of(row, dimension) for row in rows], {name: values})


def _periods(first: str, last: str) -> list[str]:
    """Every month or day from one to another, so that one with no jobs shows as a gap."""
    start, end = (date.fromisoformat(f"{label}-01"[:10]) for label in (first, last))
    days = days_between(start, end + timedelta(1))
    return list(dict.fromkeys(day.isoformat()[: len(first)] for day in days))
