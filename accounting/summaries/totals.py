"""Adding up assessed sheets into APEL's summaries."""

from operator import attrgetter

import numpy as np

from accounting.domain.attribution import Credit
from accounting.domain.columns import Columns, joined, objects
from accounting.domain.grouping import Facts, Numbering, added_up
from accounting.domain.records import ServiceLevel
from accounting.models.summaries import LEVEL_COLUMNS, OWNER_COLUMNS, SUMMARY_COLUMNS
from accounting.summaries.assessing import Assessor, Verdict
from accounting.summaries.sheets import Sheet

KEY = ("owner", "level", "node_count", "processors")
EXTREMES = {"earliest_end_time": np.minimum, "latest_end_time": np.maximum}
# Jobs are kept until there are this many, so memory goes by the summaries and not by the jobs.
ADDED_AT_ONCE = 150_000

_owner_columns = attrgetter(*OWNER_COLUMNS)


class SummaryTotals:
    def __init__(self, assessor: Assessor) -> None:
        self._owners, self._levels = Numbering[tuple[str, ...]](), Numbering[ServiceLevel | None]()
        self._of_credits = Facts(assessor.credits, self._owner, {"owner": int})
        self._of_verdicts = Facts(assessor.verdicts, self._level, {"level": int})
        self._parts: list[Columns] = []
        self._waiting = 0

    def add(self, sheet: Sheet) -> None:
        jobs = sheet.jobs
        as_they_are = ("node_count", "processors", "wall_duration", "cpu_duration")
        self._parts.append(
            self._of_credits.of(jobs["credit"])
            | self._of_verdicts.of(jobs["verdict"])
            | {name: jobs[name] for name in as_they_are}
            | dict.fromkeys(EXTREMES, jobs["end_time"])
            | {"number_of_jobs": np.ones(sheet.size, np.int64)}
        )
        self._waiting += sheet.size
        if self._waiting > ADDED_AT_ONCE:
            self._parts, self._waiting = [self._sums()], 0

    def columns(self) -> Columns:
        """Give the summaries under the names of `SUMMARY_COLUMNS`."""
        if not self._parts:
            return {name: objects([]) for name in SUMMARY_COLUMNS}
        sums = self._sums()
        owners = Facts(self._owners, tuple, dict.fromkeys(OWNER_COLUMNS, object))
        levels = Facts(self._levels, _as_stored, dict.fromkeys(LEVEL_COLUMNS, object))
        return owners.of(sums.pop("owner")) | levels.of(sums.pop("level")) | sums

    def _sums(self) -> Columns:
        return added_up(joined(self._parts), KEY, **EXTREMES)

    def _owner(self, credit: Credit) -> tuple[int]:
        return (self._owners.number(tuple(map(str, _owner_columns(credit)))),)

    def _level(self, verdict: Verdict) -> tuple[int]:
        return (self._levels.number(verdict.rating.level),)


def _as_stored(level: ServiceLevel | None) -> tuple[object, ...]:
    return (level.type.value, level.level) if level else ("", None)
