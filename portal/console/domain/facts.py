"""What a site declares and what it ran, as far as the checks compare them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from accounting.domain.periods import add_months

RECENT_DAYS = 30


@dataclass(frozen=True)
class Period:
    """Whole UTC days, from `first` to before `end`."""

    name: str  # fits in "ran 3 jobs in ..."
    first: date
    end: date

    @classmethod
    def recent(cls, today: date) -> Self:
        end = today + timedelta(days=1)
        return cls(f"the last {RECENT_DAYS} days", today - timedelta(days=RECENT_DAYS), end)

    @classmethod
    def month_of(cls, day: date) -> Self:
        first = day.replace(day=1)
        return cls(f"{first:%Y-%m}", first, add_months(first, 1))

    def seconds_until(self, now: datetime) -> float:
        """How much of the period has passed."""
        start, end = (datetime.combine(day, time(), UTC) for day in (self.first, self.end))
        return max(0.0, (min(now, end) - start).total_seconds())


@dataclass(frozen=True)
class DeclaredShare:
    name: str
    max_walltime_minutes: float | None = None
    vos: Sequence[str] = ()


@dataclass(frozen=True)
class DeclaredResource:
    id: int
    name: str
    cpus: float | None = None
    capacity: float | None = None  # HS06
    vos: Sequence[str] = ()
    shares: Sequence[DeclaredShare] = ()
    endpoints: Sequence[str] = ()
    is_retired: bool = False  # it has endpoints, and all are of retired CEs

    def serves(self, vo: str) -> bool:
        names = [*self.vos, *(name for share in self.shares for name in share.vos)]
        return vo.casefold() in map(str.casefold, names)

    def share_named(self, queue: str) -> DeclaredShare | None:
        return next((share for share in self.shares if share.name == queue), None)

    def accepts(self, queue: str) -> bool:
        return not self.shares or self.share_named(queue) is not None


@dataclass(frozen=True)
class Usage:
    """The jobs of a period that agree in everything but the sums."""

    resource_id: int | None  # the resource that their log source is linked to
    is_grid: bool
    vo: str
    queue: str
    submit_host: str
    benchmark_type: str
    jobs: int
    core_seconds: int
    work: float  # core-seconds times the benchmark's level
    longest_wall_seconds: int
    is_retired: bool = False  # its CE is


def grouped(rows: Iterable[Usage], key: Callable[[Usage], str]) -> dict[str, list[Usage]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(sorted(groups.items()))


def job_count(rows: Iterable[Usage]) -> int:
    return sum(row.jobs for row in rows)
