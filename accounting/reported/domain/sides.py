"""What the portal and another publisher each have of a site's month, and of each CE in it."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from enum import Enum, auto
from math import isclose
from typing import NamedTuple

WORK_TOLERANCE = 0.001


class Amounts(NamedTuple):
    jobs: int = 0
    wall_seconds: int = 0
    core_seconds: int = 0
    work: float = 0.0

    @classmethod
    def total(cls, parts: Iterable["Amounts"]) -> "Amounts":
        return cls(*map(sum, zip(*parts, strict=True)))

    def matches(self, other: "Amounts") -> bool:
        return self.jobs == other.jobs and is_close(self.work, other.work)


class Turn(Enum):
    """Whether a site's settings give a CE's month to the portal to publish."""

    OURS = auto()
    NOT_YET = auto()
    HELD_BACK = auto()
    RETIRED = auto()


class Ce(NamedTuple):
    """One CE's month, over all its VOs."""

    name: str  # empty for reported summaries that name none
    turn: Turn
    stored_jobs: int
    jobs: int  # those that the portal would send
    reported_jobs: int
    is_published_here: bool


class SiteMonth(NamedTuple):
    site_id: int
    site: str
    first_day: date
    ces: Collection[Ce]
    local_jobs: int
    unreported: Mapping[str, Amounts]  # by VO: ours of the CEs that no reported summary names

    @property
    def is_shared_out(self) -> bool:
        """Whether the settings leave every reported CE to the program that reported it."""
        return all(ce.name and ce.turn is not Turn.OURS for ce in self.ces if ce.reported_jobs)


def is_close(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=WORK_TOLERANCE)
