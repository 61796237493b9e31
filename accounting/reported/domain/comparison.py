"""Whether our figures for one CE, month and VO agree with reported ones, and why they may not."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property

from accounting.apel.domain.policy import Omission
from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.periods import HOUR
from accounting.reported.domain.sides import Amounts, Ce, SiteMonth, Turn, is_close

NOTHING_COMPARED = (
    "Nothing was compared: no CE has both jobs and reported summaries in the same month. "
    "Check that the summaries name the same site, and that the logs cover their month."
)


class Result(StrEnum):
    """Only the first two compare anything, and only the second fails."""

    AGREES = "agrees"
    DIFFERS = "differs"
    REPORTED_ONLY = "reported only"  # held back or retired, with no jobs here
    PORTAL_ONLY = "portal only"  # it has moved to the portal, and the reported CEs have not
    NOT_SENT = "not sent"  # the site's settings leave out all its jobs, and none is reported


@dataclass(frozen=True)
class Comparison:
    site_month: SiteMonth
    whole_ce: Ce
    vo: str
    # Both by the type of benchmark. Ours are the jobs that the portal would send.
    own_by_type: Mapping[str, Amounts]
    reported_by_type: Mapping[str, Amounts]
    unsent_jobs: Mapping[Omission, int]

    @property
    def site_id(self) -> int:
        return self.site_month.site_id

    @property
    def site(self) -> str:
        return self.site_month.site

    @property
    def first_day(self) -> date:
        return self.site_month.first_day

    @property
    def month(self) -> str:
        return f"{self.first_day:%Y-%m}"

    @property
    def ce(self) -> str:
        return self.whole_ce.name

    @cached_property
    def own(self) -> Amounts:
        return Amounts.total(self.own_by_type.values())

    @cached_property
    def reported(self) -> Amounts:
        return Amounts.total(self.reported_by_type.values())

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

    @cached_property
    def result(self) -> Result:
        ce = self.whole_ce
        if not ce.stored_jobs and ce.turn in (Turn.HELD_BACK, Turn.RETIRED):
            return Result.REPORTED_ONLY
        if not (self.jobs or self.reported_jobs or self._has_waiting_jobs()):
            return Result.NOT_SENT
        if not ce.reported_jobs and ce.is_published_here and self.site_month.is_shared_out:
            return Result.PORTAL_ONLY
        is_same = self.own.matches(self.reported) and not self._types_differ()
        return Result.AGREES if is_same and not self._has_waiting_jobs() else Result.DIFFERS

    @property
    def agrees(self) -> bool:
        """Whether the row fails nothing. Ask `failure` whether the comparison as a whole passes."""
        return self.result is not Result.DIFFERS

    @property
    def causes(self) -> list[str]:
        """The likely causes of a difference, the likeliest first."""
        if self.agrees:
            return []
        if not self.whole_ce.stored_jobs:
            return list(self._causes_of_no_jobs())
        if self.jobs == self.reported_jobs and self._has_waiting_jobs():
            return list(self._held_back())
        if not self.whole_ce.reported_jobs:
            return list(self._causes_of_no_summaries())
        if self.jobs != self.reported_jobs:
            return list(self._causes_of_other_jobs())
        return [self._cause_of_other_work()]

    def _has_waiting_jobs(self) -> bool:
        """Tell whether more jobs will go once a fault is mended, such as a missing benchmark."""
        return any(reason.is_fault for reason in self.unsent_jobs)

    def _types_differ(self) -> bool:
        """Tell whether the sides have other types of benchmark, or other shares of work in them."""
        own, reported = self.own_by_type, self.reported_by_type
        return own.keys() != reported.keys() or not all(
            is_close(own[kind].work * self.reported.work, reported[kind].work * self.own.work)
            for kind in own
        )

    def _causes_of_no_jobs(self) -> Iterator[str]:
        month = self.site_month
        if not self.ce:
            yield "These summaries name no CE. Import them with their SubmitHost instead."
            if month.unreported.get(self.vo, Amounts()).matches(self.reported):
                yield "Their jobs and work equal those of the portal's CEs that have no summaries."
        elif self.ce == LOCAL_SUBMIT_HOST:
            yield "The portal has no local jobs. The other publisher may have missed a CE log."
        else:
            yield (
                "The portal has no jobs of this CE. Read its logs, or hold it back if another "
                "program goes on publishing it."
            )
            if month.local_jobs:
                yield f"They may be among the {month.local_jobs:,} that count as local this month."
            if others := [ce.name for ce in month.ces if _may_be_same(ce, self.whole_ce)]:
                yield f"It may be another name for {others[0]}, which has as many jobs."

    def _causes_of_no_summaries(self) -> Iterator[str]:
        ce = self.whole_ce
        if any(other.reported_jobs and not other.name for other in self.site_month.ces):
            yield "These jobs may be among the reported summaries that name no CE."
        if ce.name == LOCAL_SUBMIT_HOST:
            yield (
                "The portal sends local jobs, and none are reported. A CE log may be missing, or "
                "the other publisher leaves local jobs out."
            )
        elif ce.turn is Turn.RETIRED:
            yield "The CE has jobs after its last month, and nothing reports them. Move that month."
        elif ce.is_published_here:
            yield (
                "The portal publishes this CE, and no reported summary names it. If you move one "
                "CE at a time, hold back those that the other program still publishes."
            )
        else:
            yield (
                "No reported summary names this CE. Import its summaries, or check that the other "
                "publisher reads its log."
            )

    def _causes_of_other_jobs(self) -> Iterator[str]:
        if self.whole_ce.jobs == self.whole_ce.reported_jobs:
            yield "The CE's total agrees, so these jobs are under another VO. Check the rules."
        elif self.jobs > self.reported_jobs:
            yield from _CAUSES_OF_MORE
        else:
            yield from self._held_back()
            if self.jobs + sum(self.unsent_jobs.values()) == self.reported_jobs:
                return
            if self.site_month.local_jobs and self.ce != LOCAL_SUBMIT_HOST:
                yield (
                    f"No CE record matches {self.site_month.local_jobs:,} of the month's jobs, "
                    "which count as local. A CE log may be missing."
                )
            yield "A batch log may be missing, or some of its records were rejected."

    def _held_back(self) -> Iterator[str]:
        for reason, jobs in self.unsent_jobs.items():
            yield f"The portal holds back {jobs:,} of these jobs: {reason}."

    def _cause_of_other_work(self) -> str:
        own, reported = self.own, self.reported
        if self._types_differ():
            return (
                f"The types of benchmark differ: {_by_type(self.own_by_type)} here, and "
                f"{_by_type(self.reported_by_type)} reported."
            )
        if not is_close(own.wall_seconds, reported.wall_seconds) and not is_close(
            own.core_seconds, reported.core_seconds
        ):
            return (
                f"The wall times differ: {own.wall_seconds / HOUR:,.1f} hours here and "
                f"{reported.wall_seconds / HOUR:,.1f} reported. Look at jobs that ran twice."
            )
        if not is_close(own.core_seconds, reported.core_seconds):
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


def failure(rows: Collection[Comparison]) -> str:
    """Say why a comparison does not pass; empty if it does."""
    if differing := sum(row.result is Result.DIFFERS for row in rows):
        return f"Rows that do not agree: {differing:,} of {len(rows):,}."
    return "" if any(row.result is Result.AGREES for row in rows) else NOTHING_COMPARED


def _may_be_same(ours: Ce, reported: Ce) -> bool:
    return not ours.reported_jobs and ours.jobs == reported.reported_jobs


def _by_type(amounts: Mapping[str, Amounts]) -> str:
    return " and ".join(
        f"{each.work / HOUR:,.1f} {kind} hours" if kind else "jobs of no known type"
        for kind, each in sorted(amounts.items())
    )
