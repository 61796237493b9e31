"""The usage report's tables, as its page shows them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from accounting.admin.cells import clock
from accounting.reports.measures import Row

GROUPS = {
    "vo": "VO",
    "role": "Role",
    "processors": "Job size in cores",
    "queue": "Queue",
    "submit_host": "Submit host",
    "infrastructure": "Grid or local",
    "cluster": "Cluster",
    "benchmark": "Benchmark",
    "node_kind": "Kind of node",
    "site": "Site",
}
PERIODS = {"month": "Month", "day": "Day"}
UNKNOWN = "unknown"


def _amount(number: float) -> str:
    """In whole numbers, but for one so small that it would read as none."""
    return f"{number:,.0f}" if number >= 10 or number == int(number) else f"{number:.2g}"


class Column(NamedTuple):
    measure: str
    heading: str
    show: Callable[[float], str] = _amount
    is_always_shown: bool = False  # or else only if it has something


_JOBS = Column("jobs", "Jobs", is_always_shown=True)
_CORE_HOURS = Column("core_hours", "Core-hours", is_always_shown=True)
_ENERGY = Column("energy_kwh", "Energy (kWh)"), Column("co2_kg", "CO₂ (kg)")
OF_USAGE = (
    _JOBS,
    _CORE_HOURS,
    Column("cpu_efficiency", "CPU efficiency", "{:.0%}".format, is_always_shown=True),
    Column("hepscore23_hours", "HEPscore23 hours"),
    Column("hepspec_hours", "HS06 hours"),
    Column("gpu_hours", "GPU-hours"),
    Column("mean_wait_seconds", "Mean wait", lambda seconds: clock(round(seconds))),
    Column("memory_gb_per_core", "GiB for each core", "{:,.2f}".format),
    *_ENERGY,
    Column("jobs_without_benchmark", "Jobs with no benchmark"),
    Column("reported_jobs", "Reported jobs"),
)
OF_ENERGY = (
    _JOBS,
    _CORE_HOURS,
    *_ENERGY,
    Column("hepscore23_hours_per_kwh", "HEPscore23 hours for each kWh"),
    Column("hepspec_hours_per_kwh", "HS06 hours for each kWh"),
    Column("jobs_without_power", "Jobs without power"),
)


class Line(NamedTuple):
    names: list[str]
    figures: list[str]
    is_total: bool


class Table(NamedTuple):
    names: list[str]
    headings: list[str]
    lines: list[Line]


def columns_for(overall: Sequence[Row], columns: Sequence[Column] = OF_USAGE) -> list[Column]:
    return [
        column
        for column in columns
        if column.is_always_shown or any(row.get(column.measure) for row in overall)
    ]


def name_of(row: Row, dimension: str) -> str:
    return f"({UNKNOWN})" if row[dimension] is None else str(row[dimension] or "(none)")


def table_of(rows: Sequence[Row], by: Sequence[str], columns: Sequence[Column]) -> Table:
    """A row that lacks the dimensions is the total."""

    def line(row: Row) -> Line:
        is_total = by[0] not in row
        values = ((row.get(column.measure, 0), column.show) for column in columns)
        return Line(
            ["Total"] if is_total else [name_of(row, dimension) for dimension in by],
            [UNKNOWN if value is None else show(value) for value, show in values],
            is_total,
        )

    names = [(GROUPS | PERIODS)[dimension] for dimension in by]
    return Table(names, [column.heading for column in columns], list(map(line, rows)))
