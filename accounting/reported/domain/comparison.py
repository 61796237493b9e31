"""Whether our figures for one CE, month and VO agree with reported ones, and why they may not."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from math import isclose
from typing import NamedTuple

from accounting.domain.periods import HOUR

WORK_TOLERANCE = 0.001


class Amounts(NamedTuple):
    jobs: int = 0
    wall_seconds: int = 0
    core_seconds: int = 0
    work: float = 0.0

    @classmethod
    def total(cls, parts: Iterable["Amounts"]) -> "Amounts":
        return cls(*map(sum, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Comparison:
    site_id: int
    site: str
    first_day: date
    ce: str
    vo: str
    own: Amounts  # the jobs that the portal would send
    reported: Amounts
    # What may explain a difference.
    unsent_jobs: Mapping[str, int]  # ours of this CE and VO, by reason
    local_jobs: int  # the site's in this month
    ce_counts_agree: bool  # over all the CE's VOs

    @property
    def month(self) -> str:
        return f"{self.first_day:%Y-%m}"

    @property
    def jobs(self) -> int:
        return self.own.jobs

    @property
    def reported_jobs(self) -> int:
        return self.reported.jobs

    @property
    def work_hours(self) -> float:
        return round(self.own.work / HOUR, 3)

    @property
    def reported_work_hours(self) -> float:
        return round(self.reported.work / HOUR, 3)

    @property
    def agrees(self) -> bool:
        return self.jobs == self.reported_jobs and _close(self.own.work, self.reported.work)

    @property
    def causes(self) -> list[str]:
        """The likely causes of a difference, the likeliest first."""
        if self.agrees:
            return []
        if self.jobs == self.reported_jobs:
            return [self._cause_of_other_work()]
        if self.ce_counts_agree:
            return ["The CE's total agrees, so these jobs are under another VO. Check the rules."]
        return list(self._causes_of_fewer() if self.jobs < self.reported_jobs else _CAUSES_OF_MORE)

    def _causes_of_fewer(self) -> Iterator[str]:
        for reason, jobs in self.unsent_jobs.items():
            yield f"The portal holds back {jobs:,} of these jobs: {reason}."
        if self.jobs + sum(self.unsent_jobs.values()) == self.reported_jobs:
            return
        if self.local_jobs:
            yield (
                f"No CE record matches {self.local_jobs:,} of the month's jobs, which count as "
                "local. A CE log may be missing."
            )
        yield "A batch log may be missing, or some of its records were rejected."

    def _cause_of_other_work(self) -> str:
        own, reported = self.own, self.reported
        if not _close(own.wall_seconds, reported.wall_seconds) and not _close(
            own.core_seconds, reported.core_seconds
        ):
            return (
                f"The wall times differ: {own.wall_seconds / HOUR:,.1f} hours here and "
                f"{reported.wall_seconds / HOUR:,.1f} reported. Look at jobs that ran twice."
            )
        if not _close(own.core_seconds, reported.core_seconds):
            return "The wall times agree, but the numbers of cores differ."
        levels = [each.work / each.core_seconds if each.work else 0 for each in (own, reported)]
        return (
            f"The core time agrees, but a core counts for {levels[0]:.4g} here and {levels[1]:.4g} "
            "in the reported summaries. Check the benchmark, and whether a host factor scales it."
        )


_CAUSES_OF_MORE = (
    "The summaries may have been made before the month's last jobs ended. Import newer ones.",
    "The portal counts each element of a job array, where other publishers may count fewer.",
    "If two published summaries have the same key, APEL keeps only the later, as the import does.",
    "The other publisher may have missed a log, or failed to match jobs with their CE records.",
)


def _close(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=WORK_TOLERANCE)
