from collections.abc import Iterator
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Any

from accounting.apel.domain.job_survey import JobSurvey, mark_of, split_marks, what_changed
from accounting.apel.domain.rows import Row
from accounting.apel.targets.base import Day, Target
from accounting.apel.targets.overwriting import shared_ids
from accounting.apel.targets.unmarked_days import has_only_gained_jobs
from accounting.summaries.records import job_records
from portal.core.errors import Conflict

MAX_EXAMPLES = 5


class JobTarget(Target):
    """A month that goes as job records, by the day. APEL can replace one, but never drop one."""

    @cached_property
    def rows(self) -> list[Row]:
        return self._survey.totals()

    @property
    def days(self) -> list[Day]:
        return self._all_days if self.again else self._changed_days

    @property
    def differs(self) -> bool:
        return bool(self._changed_days) or super().differs

    @property
    def may_have_changed(self) -> bool:
        return True  # to be sure would mean reading every job

    @property
    def obstacle(self) -> str:
        if self.month.frozen:
            return "The month goes as job records, and retention has removed its jobs."
        return ""

    @property
    def ledger(self) -> dict[str, Any]:
        return super().ledger | {"job_keys": sorted(self._survey.keys)}

    def records(self) -> Iterator[Row]:
        """Read the days again to send them. Nothing goes that the survey has not seen."""
        for day in self.days:
            marks = split_marks(self._survey.of(day.day).marks)
            for row in self.policy.job_rows(job_records(self.month, day.day)):
                if mark_of(row) not in marks:
                    continue  # it has been read since, and goes next time
                if not self._survey.has_key_of(row):
                    raise Conflict(f"{self.month} changed while it was being published. Try again.")
                yield row

    def conflict(self) -> str:
        if gone := sum(map(self._jobs_gone, self._changed_days)):
            return f"Jobs that APEL has were removed, moved, renamed or left out since: {gone:,}."
        if emptied := set(map(tuple, self._sent("job_keys"))) - self._survey.keys:
            changed = what_changed(emptied, self._survey.keys)
            cause = f" What changed: {'; '.join(changed)}." if changed else ""
            return f"APEL would count jobs under their old key as well as their new one.{cause}"
        if day := next(filter(self._is_in_doubt, self._changed_days), None):
            return f"Jobs of {day.day} have changed since they were sent, and may count twice."
        return ""

    def overwritten_ids(self) -> list[str]:
        return list(islice(shared_ids(self.month, self.policy), MAX_EXAMPLES))

    def marks_to_store(self) -> dict[date, bytes]:
        unchanged = self._marked_days - {day.day for day in self._changed_days}
        return {
            day: found.marks for day, found in self._survey.days.items() if day not in unchanged
        }

    def missing_marks(self) -> dict[date, bytes]:
        # Retention removes them from a frozen month, which may since have been thawed.
        if self._marked_days or not (self.last and self.last.jobs) or self._changed_days:
            return {}
        return self.marks_to_store()

    @cached_property
    def _survey(self) -> JobSurvey:
        return JobSurvey(self.policy.job_rows(job_records(self.month)))

    @cached_property
    def _marked_days(self) -> set[date]:
        return set(self.month.sent_jobs.values_list("day", flat=True))

    @cached_property
    def _all_days(self) -> list[Day]:
        published = map(date.fromisoformat, self.last.days if self.last else ())
        return [
            Day(day, self._before(day).get("jobs", 0), found.jobs, found.fingerprint)
            for day in sorted({*published, *self._marked_days, *self._survey.days})
            for found in [self._survey.of(day)]
        ]

    @property
    def _changed_days(self) -> list[Day]:
        return [
            d for d in self._all_days if d.fingerprint != self._before(d.day).get("fingerprint")
        ]

    def _before(self, day: date) -> dict[str, Any]:
        return self.last.days.get(day.isoformat(), {}) if self.last else {}

    def _jobs_gone(self, day: Day) -> int:
        sent = self.month.sent_jobs.filter(day=day.day).values_list("marks", flat=True).first()
        return len(split_marks(bytes(sent or b"")) - split_marks(self._survey.of(day.day).marks))

    def _is_in_doubt(self, day: Day) -> bool:
        """Tell whether a day that went, and has no marks, may have lost or changed a job."""
        if not (self.last and day.jobs_before) or day.day in self._marked_days:
            return False
        return not has_only_gained_jobs(self.last, day.day, self.policy)
