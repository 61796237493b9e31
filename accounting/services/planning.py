"""What publishing a month would write. A preview shows a plan; a publication carries one out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone

from accounting.domain.apel.changes import JobTally, Revision, revise, totals
from accounting.domain.apel.messages import FORMATS, SYNC, Message
from accounting.domain.apel.policy import Hold, Policy
from accounting.domain.apel.rows import Kind, Row, add_up, sync_row
from accounting.domain.apel.wire import wire_row
from accounting.domain.periods import day_of, start_of
from accounting.models import Month, Publication, PublishingSettings
from accounting.services.records import job_records, summary_records


class Day(NamedTuple):
    """The job records of one day."""

    day: date
    jobs_before: int
    jobs: int
    fingerprint: str


@dataclass(frozen=True)
class Content:
    totals: list[Row]
    summaries: Revision
    sync: Revision
    # Those whose job records are to be sent.
    days: list[Day]

    @property
    def jobs(self) -> int:
        return sum(total["NumberOfJobs"] for total in self.totals)


class Plan:
    """Nothing of the month's jobs or summaries is read until `content` is."""

    def __init__(self, month: Month, *, again: bool = False) -> None:
        # The revision is read before the data, so a change in between shows at the next run.
        month.refresh_from_db(fields=["revision", "frozen"])
        self.month = month
        self.now = timezone.now()
        self.settings = PublishingSettings.of(month.site)
        self.last: Publication | None = month.publications.first()
        self.again = again or bool(self.last and self.last.resend)
        self.policy = self._policy()
        self.basis = repr((month.site.name, month.revision, self.policy))

    @property
    def obstacle(self) -> str:
        """Why the month cannot be published; empty if it can."""
        first_month = self.settings.first_month
        if not self.settings.enabled:
            return "Publishing is switched off in the site's publishing settings."
        if first_month and self.month.month < first_month:
            return f"The site's first month to publish is {first_month:%Y-%m}."
        if self.month.month > self.now.date():
            return "APEL refuses a month that has not begun."
        if self.month.frozen and self.policy.format.kind is Kind.JOBS:
            return "The month goes as job records, and retention has removed its jobs."
        return ""

    @cached_property
    def is_due(self) -> bool:
        if self.last and self._repeats_all:
            return True
        if self.last and self.last.basis == self.basis:
            return False
        content = self.content
        return bool(content.days or content.summaries.changes or content.sync.changes)

    @cached_property
    def content(self) -> Content:
        ledger = self.last.ledger if self.last else {}
        if self.policy.format.kind is Kind.JOBS:
            tally = JobTally()
            days, rows, summaries = list(self._due_days(tally)), tally.rows(), []
        else:
            records = summary_records(self.month, self.policy.local_before)
            days, rows = [], (summaries := self.policy.summary_rows(records))
        first = self.month.month
        period = wire_row({"Site": self.month.site.name, "Month": first.month, "Year": first.year})
        return Content(
            totals=totals(rows),
            summaries=revise(ledger.get("summaries", []), summaries),
            sync=revise(ledger.get("sync", []), add_up(sync_row(row | period) for row in rows)),
            days=days,
        )

    def messages(self) -> Iterator[Message]:
        if not self.is_due:
            return
        form, content, again = self.policy.format, self.content, self._repeats_all
        jobs = (row for day in content.days for row in self._job_rows(day.day))
        yield from form.messages(jobs, self.now)
        yield from form.messages(content.summaries.to_send(again=again), self.now)
        yield from SYNC.messages(content.sync.to_send(again=again), self.now)

    def held_jobs(self) -> dict[Hold, int]:
        """How many of the month's jobs are not sent, for each reason."""
        held = self._count_by_hold(None)
        if self.policy.local_before is not None:
            held[Hold.GRACE] = held[None] - self._count_by_hold(self.policy.local_before)[None]
        return {hold: held[hold] for hold in Hold if held[hold] > 0}

    @property
    def _repeats_all(self) -> bool:
        # One that was cut short may have noted withdrawals that it never wrote.
        return self.again or bool(self.last and not self.last.complete)

    def _policy(self) -> Policy:
        settings = self.settings
        grace_start = int(self.now.timestamp()) - settings.grace_hours * 3600
        # Stops moving at the month's end, and with it the basis.
        local_before = min(grace_start, start_of(self.month.span[1]))
        return Policy(
            format=FORMATS[(self.last or settings).message_format],
            local_before=local_before if settings.send_local_jobs else None,
            include_vos=_names(settings.include_vos),
            exclude_vos=_names(settings.exclude_vos),
            withhold_dns=settings.withhold_dns,
        )

    def _due_days(self, tally: JobTally) -> Iterator[Day]:
        published = self.last.days if self.last else {}
        found = dict.fromkeys(map(date.fromisoformat, published), (0, ""))
        for day, rows in groupby(self._job_rows(None), lambda job: day_of(job["EndTime"])):
            found[day] = tally.add(rows)
        for day, (jobs, fingerprint) in sorted(found.items()):
            before = published.get(day.isoformat(), {})
            if self.again or fingerprint != before.get("fingerprint"):
                yield Day(day, before.get("jobs", 0), jobs, fingerprint)

    def _job_rows(self, day: date | None) -> Iterator[Row]:
        return self.policy.job_rows(job_records(self.month, day))

    def _count_by_hold(self, local_before: int | None) -> Counter[Hold | None]:
        jobs: Counter[Hold | None] = Counter()
        for summary in summary_records(self.month, local_before):
            jobs[self.policy.hold(summary.key)] += summary.number_of_jobs
        return jobs


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").replace(";", " ").split())
