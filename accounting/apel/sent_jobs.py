"""Whether APEL has a job as a job record, under a key that can then never change."""

from datetime import date
from functools import cache

from accounting.apel.domain.job_survey import mark_of, split_marks
from accounting.apel.domain.wire import wire_row
from accounting.domain.entries import local_job_id
from accounting.domain.periods import day_of
from accounting.domain.records import JobRecord
from accounting.models import Publication, SentJobs
from portal.core.models import Site


class SentJobRecords:
    """Loads each day once, so make a new one for each transaction."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._marks_of = cache(self._load)

    def has(self, job_id: str, array_index: int, end_time: int) -> bool:
        return self._has(local_job_id(job_id, array_index), end_time)

    def has_record(self, job: JobRecord) -> bool:
        return self._has(job.local_job_id, job.end_time)

    def _has(self, local_id: str, end_time: int) -> bool:
        marks = self._marks_of(day_of(end_time))
        if not marks:
            return marks is None
        job = {"LocalJobId": local_id, "EndTime": end_time}
        names = (self._site.name, *self._site.former_names)
        return any(mark_of(wire_row(job | {"Site": name})) in marks for name in names)

    def _load(self, day: date) -> set[bytes] | None:
        """Give a day's marks, or None if it went with none kept, so that any job may have gone."""
        if marked := SentJobs.objects.filter(month__site=self._site, day=day).first():
            return split_marks(bytes(marked.marks))
        published = Publication.objects.filter(
            month__site=self._site, month__month=day.replace(day=1)
        )
        days = published.values_list("days", flat=True).first() or {}
        return None if days.get(day.isoformat(), {}).get("jobs") else set()
