"""How APEL's server knows a job record, and the summary that it makes of it.

The server replaces a job by its site, id and end time, and deletes nothing. So it keeps a job that
has gone from the portal, and it keeps a summary whose jobs have all moved to other keys.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from hashlib import blake2b, sha256
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from accounting.apel.domain.rows import Row
from accounting.domain.periods import day_of

MARK_BYTES = 8

# The fields that make a summary's key, and what an operator knows each as.
_KEY_FIELDS = {
    "Site": "site name",
    "GlobalUserName": "user",
    "FQAN": "VO, group or role",
    "SubmitHost": "submit host",
    "InfrastructureType": "submit host",
    "ServiceLevelType": "benchmark",
    "ServiceLevel": "benchmark",
    "NodeCount": "job size",
    "Processors": "job size",
}
_key_values = itemgetter(*_KEY_FIELDS)
_TOTALS_BY = ("VO", "ServiceLevelType", "ServiceLevel", "SubmitHost", "Processors")
_totals_key = itemgetter(*_TOTALS_BY)

Key = tuple[str, ...]


class SurveyedDay(NamedTuple):
    jobs: int = 0
    # It moves with any field of any job.
    fingerprint: str = ""
    marks: bytes = b""


class JobSurvey:
    """One pass over job records, which must come in order of their ends."""

    def __init__(self, jobs: Iterable[Row]) -> None:
        self._totals: defaultdict[Key, Counter[str]] = defaultdict(Counter)
        self._key_values: set[Any] = set()
        by_day = groupby(jobs, lambda job: day_of(job["EndTime"]))
        self.days = {day: self._add(rows) for day, rows in by_day}

    @cached_property
    def keys(self) -> set[Key]:
        """Those of the summaries that the server makes of the jobs. It ignores letter case."""
        return {tuple(str(value).lower() for value in values) for values in self._key_values}

    def of(self, day: date) -> SurveyedDay:
        return self.days.get(day, SurveyedDay())

    def has_key_of(self, job: Row) -> bool:
        return _key_values(job) in self._key_values

    def totals(self) -> list[Row]:
        return [
            {**dict(zip(_TOTALS_BY, key, strict=True)), **total}
            for key, total in self._totals.items()
        ]

    def _add(self, jobs: Iterable[Row]) -> SurveyedDay:
        digest, marks = sha256(), bytearray()
        for job in jobs:
            digest.update(repr(tuple(job.values())).encode())
            marks += mark_of(job)
            self._key_values.add(_key_values(job))
            total = self._totals[_totals_key(job)]
            total["NumberOfJobs"] += 1
            total["WallDuration"] += job["WallDuration"]
            total["CpuDuration"] += job["CpuDuration"]
        return SurveyedDay(len(marks) // MARK_BYTES, digest.hexdigest(), bytes(marks))


def mark_of(job: Row) -> bytes:
    name = f"{job['Site']} {job['LocalJobId']} {job['EndTime']}".lower()
    return blake2b(name.encode(), digest_size=MARK_BYTES).digest()


def split_marks(marks: bytes) -> set[bytes]:
    return {marks[start : start + MARK_BYTES] for start in range(0, len(marks), MARK_BYTES)}


def what_changed(emptied: set[Key], present: set[Key]) -> list[str]:
    """Name the parts of the emptied keys that have a value which no job has any more."""
    names = (
        name
        for index, name in enumerate(_KEY_FIELDS.values())
        if {key[index] for key in emptied} - {key[index] for key in present}
    )
    return list(dict.fromkeys(names)) if present else []
