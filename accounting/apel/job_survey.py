"""One pass over a month that goes as job records, against what APEL has been given of it."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from accounting.apel.domain.changes import JobTally
from accounting.apel.domain.job_keys import (
    key_values,
    mark_of,
    split_marks,
    summary_key,
    what_changed,
)
from accounting.apel.domain.policy import Policy
from accounting.apel.domain.rows import Row
from accounting.apel.unmarked_days import has_only_gained_jobs
from accounting.domain.periods import day_of
from accounting.models import Month, Publication
from accounting.summaries.records import job_records
from portal.core.errors import Conflict


class Day(NamedTuple):
    """The job records of one day."""

    day: date
    jobs_before: int
    jobs: int
    fingerprint: str


class JobSurvey:
    """Finds the days that have changed, and whether sending them would leave APEL wrong."""

    def __init__(self, month: Month, policy: Policy, last: Publication | None) -> None:
        self._month, self._policy, self._last = month, policy, last
        self._published = last.days if last else {}
        self._sent_keys = set(map(tuple, last.ledger.get("job_keys", []) if last else []))
        self._noted_days = set(month.sent_jobs.values_list("day", flat=True))
        self._key_values: set[Any] = set()
        self._marks: dict[date, bytes] = {}
        self.tally = JobTally()
        found = dict.fromkeys(
            {*map(date.fromisoformat, self._published), *self._noted_days}, (0, "")
        )
        for day, rows in groupby(self._rows(None), lambda job: day_of(job["EndTime"])):
            found[day] = self.tally.add(self._noting(day, rows))
        self.keys = set(map(summary_key, self._key_values))
        self.days = [
            Day(day, self._before(day).get("jobs", 0), *state)
            for day, state in sorted(found.items())
        ]
        self.changed_days = [
            day for day in self.days if day.fingerprint != self._before(day.day).get("fingerprint")
        ]

    def conflict(self) -> str:
        """Why APEL must clear the month before it goes again; empty if it need not."""
        if gone := sum(map(self._jobs_gone, self.changed_days)):
            return f"Jobs that APEL has were removed, moved, renamed or left out since: {gone:,}."
        if emptied := self._sent_keys - self.keys:
            changed = what_changed(emptied, self.keys)
            cause = f" What changed: {'; '.join(changed)}." if changed else ""
            return f"APEL would count jobs under their old key as well as their new one.{cause}"
        if day := next(filter(self._is_in_doubt, self.changed_days), None):
            return f"Jobs of {day.day} have changed since they were sent, and may count twice."
        return ""

    def marks_to_note(self) -> dict[date, bytes]:
        """The marks of the days that have changed, and of those that have none stored."""
        changed = {day.day for day in self.changed_days}
        return {
            day: marks
            for day, marks in self._marks.items()
            if day in changed or day not in self._noted_days
        }

    def rows_of(self, day: date) -> Iterator[Row]:
        """Read a day again to send it. Nothing may go that the survey has not seen."""
        marks = split_marks(self._marks.get(day, b""))
        for row in self._rows(day):
            if mark_of(row) not in marks:
                continue  # it has been read since, and goes next time
            if key_values(row) not in self._key_values:
                raise Conflict(f"{self._month} changed while it was being published. Try again.")
            yield row

    def _rows(self, day: date | None) -> Iterator[Row]:
        return self._policy.job_rows(job_records(self._month, day))

    def _before(self, day: date) -> dict[str, Any]:
        before: dict[str, Any] = self._published.get(day.isoformat(), {})
        return before

    def _noting(self, day: date, rows: Iterable[Row]) -> Iterator[Row]:
        marks = bytearray()
        for row in rows:
            marks += mark_of(row)
            self._key_values.add(key_values(row))
            yield row
        self._marks[day] = bytes(marks)

    def _jobs_gone(self, day: Day) -> int:
        sent = self._month.sent_jobs.filter(day=day.day).values_list("marks", flat=True).first()
        present = self._marks.get(day.day, b"")
        return len(split_marks(bytes(sent)) - split_marks(present)) if sent else 0

    def _is_in_doubt(self, day: Day) -> bool:
        """A day has no marks if release 0.1 sent it, or if retention has removed them."""
        if not (self._last and day.jobs_before) or day.day in self._noted_days:
            return False
        return not has_only_gained_jobs(self._last, day.day, self._policy)
