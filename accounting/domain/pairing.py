"""Which two records are of one job, though their keys differ."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import product
from operator import attrgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from accounting.domain.clocks import Clocks
from accounting.domain.entries import BatchAccount
from accounting.domain.periods import HOUR
from accounting.domain.zones import Offset, is_some_zones, offset_at

CLOCK_SKEW = 300
# A log that has no zone may have been read in the wrong one.
LARGEST_OFFSET = 14 * HOUR
MOST_PAIRS_TRIED = 10_000  # of one id


class Kind(Enum):
    """Records of two kinds may be of one job, and yet end at different times."""

    ARC = auto()
    UNZONED = auto()
    EXACT = auto()

    @classmethod
    def of(cls, batch_system: str, time_zone: str) -> "Kind":
        return cls.ARC if batch_system == "arc" else cls.UNZONED if time_zone else cls.EXACT


@dataclass(eq=False, slots=True)
class Sighting:
    """A job's record that is stored, on offer, or both."""

    kind: Kind
    job_id: str
    array_index: int
    end_time: int
    submit_time: int
    wall_duration: int
    account: BatchAccount
    source_id: int | None
    arc_id: int = 0
    pk: int = 0  # if it is stored
    places: list[int] = field(default_factory=list)  # in the table that it was seen in

    @property
    def key(self) -> tuple[str, int, int]:
        return self.job_id, self.array_index, self.end_time


class Pair(NamedTuple):
    better: Sighting  # the batch log's, or the one with exact times
    worse: Sighting

    @property
    def distance(self) -> int:
        return abs(self.better.end_time - self.worse.end_time)


# The records that must go, each with the one that stands for its job.
Losers = dict[Sighting, Sighting]


def pairs_with_arc(sightings: Sequence[Sighting]) -> list[Pair]:
    """Pair each of ARC's rows with every run that the batch log has of that job."""
    same_id = _grouped(sightings, lambda job: (job.job_id, job.array_index))
    same_arc_id = _grouped((job for job in sightings if job.arc_id), lambda job: job.arc_id)
    pairs = (pair for group in (*same_id, *same_arc_id) for pair in _across(group, Kind.ARC))
    return list(dict.fromkeys(pair for pair in pairs if _came_through_arc(*pair)))


def _came_through_arc(job: Sighting, row: Sighting) -> bool:
    """Tell whether the batch system got a job while ARC had it, and from the same user."""
    slack = LARGEST_OFFSET if job.kind is Kind.UNZONED else CLOCK_SKEW
    users = {job.account.user, row.account.user} - {""}
    return len(users) < 2 and row.submit_time - slack <= job.submit_time <= row.end_time + slack


def pairs_across_zones(sightings: Sequence[Sighting], clocks: Clocks) -> list[Pair]:
    """Pair exact records one to one with those that have no zone. Some give `clocks` a vote.

    A requeued job's runs share its id, and may last equally long. So the ids with a single run
    show how the clock was set, and every pair must agree with them.
    """
    possible: dict[Pair, Offset] = {}
    same_run = _grouped(
        (job for job in sightings if job.kind is not Kind.ARC),
        lambda job: (job.job_id, job.array_index, job.wall_duration),
    )
    for group in same_run:
        for pair in _across(group, Kind.UNZONED):
            if is_some_zones(offset := _offset_shown_by(pair)) or not pair.distance:
                possible[pair] = offset
                if len(group) == 2:
                    clocks.vote(pair.worse.source_id, offset)
    shown = (p for p, offset in possible.items() if clocks.believes(p.worse.source_id, offset))
    equal = (pair for pair in possible if not pair.distance)
    return _one_to_one([*sorted(shown, key=attrgetter("distance")), *equal])


def zone_losers(pairs: Sequence[Pair], rest: Iterable[Sighting], sent: Set[Sighting]) -> Losers:
    """Let exact times win, unless APEL has the other record or a third job is in the way."""
    apart = [pair for pair in pairs if pair.distance]
    leaving = {pair.worse for pair in apart} - sent
    holders = {job.key: job for job in rest if job.pk and job.kind is Kind.UNZONED}
    # A job can only wait for one that lies further in the same direction, so those go first.
    for exact, unzoned in sorted(apart, key=_along_the_shift):
        if (holder := holders.get(exact.key)) and holder not in leaving:
            leaving.discard(unzoned)
    return {
        (unzoned if unzoned in leaving else exact): (exact if unzoned in leaving else unzoned)
        for exact, unzoned in apart
        if unzoned in leaving or exact not in sent
    }


def arc_losers(pairs: Sequence[Pair], sent: Set[Sighting]) -> Losers:
    """Let the batch log's record win, unless APEL has ARC's."""
    losers = {job: row for job, row in pairs if row in sent and job not in sent}
    return losers | {row: job for job, row in pairs if row not in sent and job not in losers}


def _along_the_shift(pair: Pair) -> int:
    exact, unzoned = pair.better.end_time, pair.worse.end_time
    return exact if exact < unzoned else -exact


def _offset_shown_by(pair: Pair) -> Offset:
    exact, unzoned = pair.better.end_time, pair.worse.end_time
    reading = unzoned + offset_at(ZoneInfo(pair.worse.account.time_zone), unzoned)
    return Offset(exact, reading - exact)


def _grouped(
    sightings: Iterable[Sighting], key: Callable[[Sighting], Hashable]
) -> Iterable[list[Sighting]]:
    groups = defaultdict(list)
    for sighting in sightings:
        groups[key(sighting)].append(sighting)
    return groups.values()


def _across(group: list[Sighting], worse_kind: Kind) -> list[Pair]:
    better = [sighting for sighting in group if sighting.kind is not worse_kind]
    worse = [sighting for sighting in group if sighting.kind is worse_kind]
    if len(better) * len(worse) > MOST_PAIRS_TRIED:
        return []
    return [Pair(*both) for both in product(better, worse)]


def _one_to_one(pairs: Iterable[Pair]) -> list[Pair]:
    """Keep each pair whose records are in no earlier one."""
    taken: set[Sighting] = set()
    kept = []
    for pair in pairs:
        if taken.isdisjoint(pair):
            taken.update(pair)
            kept.append(pair)
    return kept
