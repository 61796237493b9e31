"""Follows a month's jobs from the logs to APEL, so that any that went missing show."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.db.models import (
    BigIntegerField,
    Case,
    Exists,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    When,
)
from django.db.models.functions import Coalesce

from accounting.apel.domain.policy import Hold
from accounting.apel.holds import ticket
from accounting.apel.planning import Plan
from accounting.apel.status import LAST_SENT_AT
from accounting.domain.periods import day_of, days_between, month_of
from accounting.domain.records import JobRecord
from accounting.models import HeldMonth, Month, OutboxMessage, Publication, Summary
from accounting.summaries.records import stored_jobs, unmatched_ce_records
from accounting.summaries.summarise import outdated_months
from accounting.summaries.usage import usage
from portal.core.models import Site


@dataclass(frozen=True)
class DayCount:
    day: date
    jobs: int
    published_at: datetime | None


@dataclass(frozen=True)
class Reconciliation:
    message_format: str
    obstacle: str
    # None once retention has removed the jobs.
    stored: int | None
    summarised: int
    held: dict[Hold, int]
    published: int
    sent: int
    # Its data or settings, which may move durations and work while the count of jobs stands.
    changed_since_published: bool
    last_published_at: datetime | None
    last_sent_at: datetime | None
    # Up to today.
    days: list[DayCount]
    days_with_no_jobs: list[date]
    unmatched_ce_records: int
    # Messages of the month that are in the outbox, and why the oldest that failed did so.
    waiting: int = 0
    error: str = ""
    # Whether its latest publication was cut short, or a message of it went astray.
    is_to_be_repeated: bool = False
    held_because: str = ""
    ticket: str = ""
    overwritten_ids: list[str] = field(default_factory=list)
    # Those that were read after retention had frozen the month, and so do not count.
    late_jobs: int = 0

    @property
    def to_send(self) -> int:
        return self.summarised - sum(self.held.values())

    @property
    def discrepancies(self) -> list[str]:
        """Empty when every stored job is either with APEL or held back by the site's choice."""
        found = [
            f"{jobs:,} jobs are held back: {hold}."
            for hold, jobs in self.held.items()
            if hold.is_fault
        ]
        if self.held_because:
            found.append(f"The month is held. {self.held_because}")
        elif step := self._first_gap():
            found.append(step)
        if self.overwritten_ids:
            ids = ", ".join(self.overwritten_ids)
            found.append(f"Jobs of two clusters overwrite each other at APEL, such as {ids}.")
        if self.late_jobs:
            found.append(
                f"{self.late_jobs:,} jobs came after the month was frozen, and do not count."
            )
        if self.error:
            found.append(f"Sending failed. {self.error}")
        return found

    def _first_gap(self) -> str:
        """The earliest step that is behind. Those after it cannot be up to date either."""
        if self.stored not in (None, self.summarised):
            return f"{self.stored:,} jobs are stored and {self.summarised:,} summarised."
        if self.published != self.to_send and not self.obstacle:
            return f"{self.to_send:,} jobs are to be sent and {self.published:,} published."
        if self.changed_since_published and not self.obstacle:
            return "The month or its settings have changed since it was last published."
        if self.is_to_be_repeated:
            return "The last publication did not all reach APEL, so the month has to go again."
        if self.sent != self.published:
            return f"{self.published:,} jobs are published and {self.sent:,} sent."
        return "The month's withdrawal has not left the outbox." if self.waiting else ""


def with_job_counts(months: QuerySet[Month]) -> QuerySet[Any]:
    """Adds `summarised`, `published`, `sent`, `is_sent`, `is_held` and `last_published_at`.

    A month is sent once its latest publication, and all before it, have left the outbox.
    """
    summaries = Summary.objects.filter(month=OuterRef("pk")).order_by().values("month")
    publications = Publication.objects.filter(month=OuterRef("pk"))
    complete = publications.filter(complete=True)
    waiting = OutboxMessage.objects.filter(publication__month=OuterRef("pk"), sent_at=None)
    is_whole = publications.values(is_whole=Q(complete=True, resend=False))[:1]
    return months.annotate(
        summarised=Coalesce(Subquery(summaries.values(jobs=Sum("number_of_jobs"))), 0),
        published=Coalesce(Subquery(complete.values("jobs")[:1]), 0),
        is_sent=Case(
            When(Exists(waiting), then=False), default=Coalesce(Subquery(is_whole), False)
        ),
        sent=Case(When(is_sent=True, then="published"), default=0, output_field=BigIntegerField()),
        is_held=Exists(HeldMonth.objects.filter(month=OuterRef("pk"))),
        last_published_at=Subquery(complete.values("published_at")[:1]),
    )


def reconcile(month: Month) -> Reconciliation:
    plan = Plan(month)
    counts = with_job_counts(Month.objects.all()).get(pk=month.pk)
    waiting = OutboxMessage.objects.filter(publication__month=month, sent_at=None)
    today = plan.now.date()
    days = _day_counts(month, [day for day in days_between(*month.span) if day <= today])
    return Reconciliation(
        message_format=plan.policy.format.name,
        obstacle=plan.obstacle,
        stored=None if month.frozen else stored_jobs(month),
        held=plan.held_jobs(),
        changed_since_published=_has_changed(plan),
        days=days,
        days_with_no_jobs=[count.day for count in days if not count.jobs and count.day < today],
        unmatched_ce_records=unmatched_ce_records(month).count(),
        summarised=counts.summarised,
        published=counts.published,
        sent=counts.sent,
        last_published_at=counts.last_published_at,
        **month.publications.aggregate(last_sent_at=LAST_SENT_AT),
        waiting=waiting.count(),
        error=waiting.exclude(error="").values_list("error", flat=True).last() or "",
        is_to_be_repeated=bool(plan.last and (plan.last.resend or not plan.last.complete)),
        held_because=plan.held.reason if plan.held else "",
        ticket=ticket(month),
        overwritten_ids=plan.last.overwritten_ids if plan.last else [],
        late_jobs=month.late_jobs,
    )


def _has_changed(plan: Plan) -> bool:
    if not plan.last:
        return False
    if plan.month in outdated_months(plan.month.site):
        return True
    if plan.last.basis == plan.basis:
        return False
    # Summaries can be compared at once. Job records are too many to read for a page.
    return not plan.month.frozen if plan.goes_as_jobs else bool(plan.content.summaries.changes)


def job_standing(site: Site, job: JobRecord) -> str:
    """When a job last went to the outbox, or why it does not."""
    plan = Plan(site.months.get(month=month_of(job.end_time)))
    if hold := plan.policy.job_hold(job):
        return f"Left out: {hold}."
    if plan.held:
        return "Its month is held until APEL has cleared it."
    last = plan.month.publications.filter(complete=True).first()
    moment = _day_published_at(last, day_of(job.end_time))
    if not (last and moment):
        return plan.obstacle or "Not yet."
    # Jobs do not record when they were read, so one that is newer than the publication looks alike.
    doubt = "" if last.basis == plan.basis else ", if it had been read by then"
    return f"{moment:%Y-%m-%d %H:%M} UTC{doubt}."


def _day_published_at(publication: Publication | None, day: date) -> datetime | None:
    """When the jobs that ended on a day last went to the outbox, as of this publication."""
    if publication is None or publication.published_at.date() < day:
        return None
    if not publication.days:  # summaries cover the whole month each time
        return publication.published_at
    state = publication.days.get(day.isoformat())
    return datetime.fromisoformat(state["published_at"]) if state else None


def _day_counts(month: Month, days: list[date]) -> list[DayCount]:
    rows = usage([month.site], ["day"], since=month.month, until=max(days, default=month.month))
    jobs = {row["day"]: row["jobs"] for row in rows}
    last = month.publications.filter(complete=True).first()
    return [
        DayCount(day, count, _day_published_at(last, day) if count else None)
        for day in days
        for count in [jobs.get(day.isoformat(), 0)]
    ]
