"""Follows a month's jobs from the logs to APEL, so that any that went missing show."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from accounting.domain.apel.policy import Hold
from accounting.domain.periods import day_of, days_between, month_of
from accounting.domain.records import JobRecord
from accounting.models import Month, OutboxMessage, Publication, Summary
from accounting.services.planning import Plan
from accounting.services.records import stored_jobs, unmatched_ce_records
from accounting.services.usage import usage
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
        if self.stored not in (None, self.summarised):
            found.append(f"{self.stored:,} jobs are stored and {self.summarised:,} summarised.")
        if self.published != self.to_send and not self.obstacle:
            found.append(f"{self.to_send:,} jobs are to be sent and {self.published:,} published.")
        elif self.changed_since_published and not self.obstacle:
            found.append("The month or its settings have changed since it was last published.")
        if self.sent != self.published:
            found.append(f"{self.published:,} jobs are published and {self.sent:,} sent.")
        return found


def with_job_counts(months: QuerySet[Month]) -> QuerySet[Any]:
    """Adds `summarised`, `published`, `sent` and `last_published_at`, within the one query."""
    summaries = Summary.objects.filter(month=OuterRef("pk")).order_by().values("month")
    complete = Publication.objects.filter(month=OuterRef("pk"), complete=True)
    waiting = OutboxMessage.objects.filter(
        publication__month=OuterRef("month"), publication__lte=OuterRef("pk"), sent_at=None
    )
    return months.annotate(
        summarised=Coalesce(Subquery(summaries.values(jobs=Sum("number_of_jobs"))), 0),
        published=Coalesce(Subquery(complete.values("jobs")[:1]), 0),
        sent=Coalesce(
            Subquery(complete.filter(~Exists(waiting), resend=False).values("jobs")[:1]), 0
        ),
        last_published_at=Subquery(complete.values("published_at")[:1]),
    )


def reconcile(month: Month) -> Reconciliation:
    plan = Plan(month)
    counts = with_job_counts(Month.objects.all()).get(pk=month.pk)
    today = plan.now.date()
    days = _day_counts(month, [day for day in days_between(*month.span) if day <= today])
    return Reconciliation(
        message_format=plan.policy.format.name,
        obstacle=plan.obstacle,
        stored=None if month.frozen else stored_jobs(month),
        held=plan.held_jobs(),
        changed_since_published=bool(plan.last and plan.last.basis != plan.basis),
        days=days,
        days_with_no_jobs=[count.day for count in days if not count.jobs and count.day < today],
        unmatched_ce_records=unmatched_ce_records(month).count(),
        summarised=counts.summarised,
        published=counts.published,
        sent=counts.sent,
        last_published_at=counts.last_published_at,
        **month.publications.aggregate(last_sent_at=Max("messages__sent_at")),
    )


def job_standing(site: Site, job: JobRecord) -> str:
    """When a job last went to the outbox, or why it does not."""
    plan = Plan(site.months.get(month=month_of(job.end_time)))
    if hold := plan.policy.job_hold(job):
        return f"Left out: {hold}."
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
