"""What publishing a month would write. A preview shows a plan; a publication carries one out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from accounting.apel.choices import Choices
from accounting.apel.domain.changes import Revision, revise, totals
from accounting.apel.domain.messages import SYNC, Message
from accounting.apel.domain.policy import Hold, Hosts
from accounting.apel.domain.rows import Kind, Row, add_up, key_of, sync_row
from accounting.apel.domain.wire import wire_row
from accounting.apel.history import months_of_sites_named
from accounting.apel.job_survey import Day, JobSurvey
from accounting.models import HeldMonth, Month, Publication
from accounting.summaries.records import summary_records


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
        self.choices = Choices.of(month.site)
        self.settings = self.choices.settings
        self.last: Publication | None = month.publications.first()
        self.held = HeldMonth.objects.filter(month=month).first()
        # APEL may have cleared a month that was held, so all of it goes once it can.
        self.again = again or bool(self.held or (self.last and self.last.resend))
        first_format = self.last.message_format if self.last else None
        self.policy = self.choices.policy(month.month, first_format, self.now)
        self.basis = repr((month.site.name, month.revision, self.policy))
        if self.policy.hosts != Hosts():
            self.basis += repr(self.policy.hosts)

    @property
    def goes_as_jobs(self) -> bool:
        return self.policy.format.kind is Kind.JOBS

    @property
    def is_left_out(self) -> bool:
        return self.choices.leaves_out(self.month.month)

    @property
    def obstacle(self) -> str:
        """Why the month cannot be published; empty if it can."""
        if not self.settings.enabled:
            return "Publishing is switched off in the site's publishing settings."
        if self.is_left_out:
            return f"The site's first month to publish is {self.settings.first_month:%Y-%m}."
        if self.month.month > self.now.date():
            return "APEL refuses a month that has not begun."
        if self.month.frozen and self.goes_as_jobs:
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
    def conflict(self) -> str:
        """Why the month is to be held until APEL has cleared it; empty if it is not."""
        if self.held and (self.held.basis == self.basis or self.obstacle):
            return self.held.reason
        at_risk = self.last and self.goes_as_jobs and not self.obstacle and self.is_due
        return self.survey.conflict() if at_risk else ""

    @cached_property
    def survey(self) -> JobSurvey:
        return JobSurvey(self.month, self.policy, self.last)

    @cached_property
    def content(self) -> Content:
        ledger = self.last.ledger if self.last else {}
        if self.goes_as_jobs:
            days = self.survey.days if self.again else self.survey.changed_days
            rows, summaries = self.survey.tally.rows(), []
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
        if not self.is_due or self.conflict:
            return
        form, content = self.policy.format, self.content
        jobs = (row for day in content.days for row in self.survey.rows_of(day.day))
        yield from form.messages(jobs, self.now)
        yield from form.messages(self._to_send("summaries", content.summaries), self.now)
        yield from SYNC.messages(self._to_send("sync", content.sync), self.now)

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

    def _to_send(self, part: str, revision: Revision) -> list[Row]:
        """Leaves out zeros that would wipe the figures of a site which has taken a former name."""
        rows = revision.to_send(again=self._repeats_all)
        namesakes = months_of_sites_named({row["Site"] for row in rows}, self.month)
        theirs = {
            key_of(row)
            for last in filter(None, (month.publications.first() for month in namesakes))
            for row in last.ledger.get(part, [])
            if row["NumberOfJobs"]
        }
        return [row for row in rows if key_of(row) not in theirs] if theirs else rows

    def _count_by_hold(self, local_before: int | None) -> Counter[Hold | None]:
        jobs: Counter[Hold | None] = Counter()
        for summary in summary_records(self.month, local_before):
            jobs[self.policy.hold(summary.key)] += summary.number_of_jobs
        return jobs
