from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from typing import Any, NamedTuple

from accounting.apel.domain.changes import LedgerUpdate, RowChange, totals, update_ledger
from accounting.apel.domain.figures import Figure, figures_of
from accounting.apel.domain.messages import Message, pack
from accounting.apel.domain.rows import Row, add_up, add_up_by, key_of, sync_row
from accounting.apel.domain.terms import Terms
from accounting.apel.domain.wire import wire_row
from accounting.domain.message_formats import SYNC
from accounting.models import Month, Publication


class Day(NamedTuple):
    """The job records of one day."""

    day: date
    jobs_before: int
    jobs: int
    fingerprint: str


class Target(ABC):
    """What APEL should hold of one month, and how that differs from what it was last given.

    It reads the month only once it is asked something, and it stores nothing. With `again`, its
    messages repeat what has not changed.
    """

    def __init__(self, month: Month, terms: Terms, last: Publication | None, again: bool) -> None:
        self.month, self.last, self.again = month, last, again
        self.terms, self.policy = terms, terms.policy

    @property
    @abstractmethod
    def rows(self) -> list[Row]:
        """Sums that cover every job, at least by VO, benchmark, submit host and processors."""

    @property
    @abstractmethod
    def may_have_changed(self) -> bool:
        """Whether its records differ, as far as a page has the time to find out."""

    @abstractmethod
    def records(self) -> Iterator[Row]:
        """Give the summaries or job records that bring APEL up to date."""

    @property
    def changes(self) -> list[RowChange]:
        """The summaries that differ."""
        return []

    @property
    def days(self) -> list[Day]:
        """The days whose job records are to go."""
        return []

    @property
    def obstacle(self) -> str:
        """Why the records cannot be made; empty if they can."""
        return ""

    def conflict(self) -> str:
        """Say why APEL must clear the month before it takes the records; empty if it need not."""
        return ""

    def overwritten_ids(self) -> list[str]:
        """Give examples of ids under which APEL would keep only one of two jobs."""
        return []

    def marks_to_store(self) -> dict[date, bytes]:
        """Give, by day, the marks by which a later run will see that a sent job has gone."""
        return {}

    def missing_marks(self) -> dict[date, bytes]:
        """Give the marks of a month that is as it was published, if none of them is stored."""
        return {}

    @property
    def ledger(self) -> dict[str, Any]:
        """The keys that APEL has once it is up to date."""
        return {"sync": self._sync.ledger}

    @cached_property
    def totals(self) -> list[Row]:
        return totals(self.rows)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.rows)

    @property
    def jobs(self) -> int:
        return sum(total["NumberOfJobs"] for total in self.totals)

    @property
    def differs(self) -> bool:
        """Whether it differs from what APEL was last given, even if all of it is to go again."""
        return bool(self.changes or self._sync.changes)

    @property
    def changed_jobs(self) -> int:
        """How many jobs differ. One that has moved from one key to another counts once."""
        counts = [(day.jobs_before, day.jobs) for day in self.days] + [
            (before["NumberOfJobs"] if before else 0, after["NumberOfJobs"])
            for before, after in self.changes
        ]
        gained = sum(after - before or after for before, after in counts if after >= before)
        return max(gained, sum(before - after for before, after in counts if after < before))

    def messages(self, created: datetime) -> Iterator[Message]:
        yield from pack(self.policy.format, self.records(), created)
        yield from pack(SYNC, self._to_send("sync", self._sync), created)

    @cached_property
    def _sync(self) -> LedgerUpdate:
        first = self.month.month
        period = wire_row({"Site": self.month.site.name, "Month": first.month, "Year": first.year})
        by_host = add_up_by(("SubmitHost", "NumberOfJobs"), self.rows)
        counts = add_up(sync_row(row | period) for row in by_host)
        return update_ledger(self._sent("sync"), counts)

    def _sent(self, part: str) -> list[Any]:
        return self.last.ledger.get(part, []) if self.last else []

    def _to_send(self, part: str, update: LedgerUpdate) -> list[Row]:
        """Choose the rows, less zeros that would wipe a site which has taken a former name."""
        # A publication that was cut short may have noted withdrawals that it never wrote.
        rows = update.to_send(again=self.again or bool(self.last and not self.last.complete))
        namesakes = self.month.of_other_sites_named({row["Site"] for row in rows})
        theirs = {
            key_of(row)
            for last in Publication.objects.latest_of(namesakes)
            for row in last.ledger.get(part, [])
            if row["NumberOfJobs"]
        }
        return [row for row in rows if key_of(row) not in theirs] if theirs else rows
