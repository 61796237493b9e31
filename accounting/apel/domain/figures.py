"""A month's figures for each CE and VO: what an operator approves. They name no user."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from accounting.apel.domain.rows import Row
from accounting.domain.attribution import machine_of
from accounting.domain.periods import HOUR
from accounting.domain.records import SI2K_PER_HEPSPEC, BenchmarkType


class Figure(NamedTuple):
    ce: str
    vo: str  # in lower case
    jobs: int = 0
    core_seconds: int = 0
    work: float = 0.0


class Shift(NamedTuple):
    """From what APEL was given to what it would be given."""

    sent_jobs: int
    jobs: int
    sent_work_hours: float
    work_hours: float

    @classmethod
    def between(cls, sent: Iterable[Figure], due: Iterable[Figure]) -> "Shift":
        sides = list(sent), list(due)
        sent_jobs, jobs = (sum(each.jobs for each in side) for side in sides)
        sent_work, work = (round(sum(each.work for each in side) / HOUR, 3) for side in sides)
        return cls(sent_jobs, jobs, sent_work, work)

    @property
    def work_percent(self) -> float | None:
        """By how much the work rises or falls; None if there was none and is some now."""
        if not self.sent_work_hours:
            return None if self.work_hours else 0.0
        return 100 * (self.work_hours / self.sent_work_hours - 1)

    def __str__(self) -> str:
        """Such as "work +28.0%, jobs 5 to 7"."""
        parts = []
        if self.work_hours != self.sent_work_hours and self.work_percent is not None:
            parts.append(f"work {self.work_percent:+.1f}%")
        if self.jobs != self.sent_jobs:
            parts.append(f"jobs {self.sent_jobs:,} to {self.jobs:,}")
        return ", ".join(parts) or "the same totals"


def figures_of(rows: Iterable[Row]) -> list[Figure]:
    """Add up summaries, plain or normalised."""
    sums: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0, 0.0])
    for row in rows:
        total = sums[machine_of(row["SubmitHost"] or ""), (row["VO"] or "").lower()]
        total[0] += row["NumberOfJobs"]
        total[1] += row["WallDuration"] * row["Processors"]
        total[2] += _normalised_wall(row) * row["Processors"]
    return [Figure._make((*key, *total)) for key, total in sorted(sums.items()) if total[0]]


def shifts(sent: list[Figure], due: list[Figure]) -> dict[tuple[str, str], Shift]:
    """Pair the figures of each CE and VO of either list."""
    sides: defaultdict[tuple[str, str], tuple[list[Figure], list[Figure]]]
    sides = defaultdict(lambda: ([], []))
    for side, figures in enumerate((sent, due)):
        for figure in figures:
            sides[figure.ce, figure.vo][side].append(figure)
    return {key: Shift.between(*sides[key]) for key in sorted(sides)}


def lowers_a_ce(sent: list[Figure], due: list[Figure]) -> bool:
    """Tell whether some CE would be left with fewer jobs or core-seconds."""
    return bool(_by_ce(sent) - _by_ce(due))


def _by_ce(figures: list[Figure]) -> Counter[tuple[str, str]]:
    totals: Counter[tuple[str, str]] = Counter()
    for each in figures:
        totals.update({(each.ce, "jobs"): each.jobs, (each.ce, "time"): each.core_seconds})
    return totals


def _normalised_wall(row: Row) -> float:
    if "NormalisedWallDuration" in row:
        return row["NormalisedWallDuration"]
    per_hepspec = SI2K_PER_HEPSPEC if row["ServiceLevelType"] == BenchmarkType.SI2K else 1
    return row["WallDuration"] * row["ServiceLevel"] / per_hepspec
