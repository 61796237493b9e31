"""The stretches of days on which a CE has no jobs, though it usually has some.

Weekends are judged by weekends, so a CE that rests then is not absent.
"""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from statistics import median
from typing import NamedTuple

from accounting.domain.trends import ONE_DAY, WEEK, of_a_kind

# How far before and after the days in question it is worth looking.
BEFORE, AFTER = 9 * WEEK, 2 * WEEK
USUAL_DAYS = 14
FEWEST_USUAL_DAYS = 2
# An absence is named only if the CE's own idle days make it as unlikely as this.
CHANCE = 0.001
# A CE that was seen only briefly still counts if it had so many jobs, and this share of them all.
ENOUGH_JOBS, LARGE_SHARE = 10, 0.2

Jobs = Mapping[date, int]  # only the days that have some


class Absence(NamedTuple):
    first: date
    last: date
    missed: list[date]  # its days of a kind on which the CE usually has jobs
    days_of_other_jobs: int
    is_over: bool


@dataclass(frozen=True)
class CeDays:
    jobs: Jobs
    site_jobs: Jobs
    local_jobs: Jobs

    def absences(self, days: list[date], fewest: int) -> Iterator[Absence]:
        """Find the runs of these days in which the CE missed at least `fewest`, oldest first."""
        runs = [(has_jobs, list(run)) for has_jobs, run in groupby(days, self.jobs.__contains__)]
        # Its jobs come on odd days, here and there.
        is_patchy = sum(has_jobs for has_jobs, _ in runs) > max(2, len(self.jobs) / 2)
        ordinary: list[date] = []  # one absence must not make the next look usual
        for has_jobs, run in runs:
            later = days[bisect(days, run[-1]) :]
            missed = [] if has_jobs else self._missed(run, ordinary, later, is_patchy)
            if len(missed) < fewest:
                ordinary += run
                continue
            last_seen = max((day for day in self.jobs if day < run[0]), default=None)
            first = last_seen + ONE_DAY if last_seen else run[0]
            last = later[0] - ONE_DAY if later else run[-1]
            others = sum(first <= day <= last for day in self.site_jobs)
            yield Absence(first, last, missed, others, is_over=bool(later))

    def _missed(
        self, run: list[date], earlier: list[date], later: list[date], is_patchy: bool
    ) -> list[date]:
        if not earlier:
            return run if self._counted_as_local(run[-USUAL_DAYS:], later[:USUAL_DAYS]) else []
        # Where the records are too young to tell what is usual, the days afterwards make up.
        before, after = earlier[-USUAL_DAYS:], later if len(earlier) < USUAL_DAYS else []
        usual, fewest = before + after, WEEK.days if is_patchy else FEWEST_USUAL_DAYS
        if len(usual) < fewest or not (self._has_most(before) and self._has_most(usual)):
            return run if not is_patchy and len(run) >= WEEK.days and self._is_large() else []
        missed = [day for day in run if self._has_most(of_a_kind(day, usual))]
        around = earlier[-2 * USUAL_DAYS :] + after
        return [] if self._may_be_chance(missed, around, is_over=bool(later)) else missed

    def _has_most(self, days: list[date]) -> bool:
        return not days or 2 * sum(day in self.jobs for day in days) > len(days)

    def _may_be_chance(self, missed: list[date], around: list[date], *, is_over: bool) -> bool:
        began = min(self.jobs)
        known = [day for day in around if day >= began]
        alike = {day for each in missed[: WEEK.days] for day in of_a_kind(each, known)}
        idle = sum(day not in self.jobs for day in alike)
        # A few days without a gap do not prove that there never is one, hence the half. But the
        # first gap, while it lasts, is worth an early warning.
        return bool(idle or is_over) and ((idle + 0.5) / (len(alike) + 1)) ** len(missed) > CHANCE

    def _is_large(self) -> bool:
        """Tell a large CE whose log is mostly missing from a small one that is seldom used."""
        jobs, of_site = sum(self.jobs.values()), sum(self.site_jobs[day] for day in self.jobs)
        # A site with one day's jobs and no more has no usual days at all.
        return len(self.site_jobs) > 1 and jobs >= max(ENOUGH_JOBS, LARGE_SHARE * of_site)

    def _counted_as_local(self, before: list[date], after: list[date]) -> bool:
        """Tell a log that begins late from a CE that is new: its jobs were local until then."""
        if len(after) < FEWEST_USUAL_DAYS:
            return False
        was, local, own = (
            median(jobs.get(day, 0) for day in days)
            for jobs, days in (
                (self.local_jobs, before),
                (self.local_jobs, after),
                (self.jobs, after),
            )
        )
        return own > 0 and local < was / 2 and own / 2 <= was - local <= own * 2
