"""Counting a month's jobs at each step from the logs to APEL, so that missing ones show."""

from collections.abc import Collection
from datetime import date, datetime
from functools import partial
from typing import Any, NamedTuple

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

from accounting.apel.approval import waits, waits_among
from accounting.apel.departures import departures
from accounting.apel.releasing import ticket
from accounting.apel.standing import Standing
from accounting.domain.periods import day_of, days_between, month_of
from accounting.domain.records import JobRecord
from accounting.models import HeldMonth, Month, OutboxMessage, Publication, Summary
from accounting.sql.reading_ahead import meanwhile
from accounting.summaries.quiet_ces import quiet_ces_of_month
from accounting.summaries.records import count_unmatched_ce_records, stored_jobs
from accounting.summaries.recounts import recount
from accounting.summaries.summarise import outdated_months
from portal.core.models import Site


class DayCount(NamedTuple):
    day: date
    jobs: int
    published_at: datetime | None


def with_job_counts(months: QuerySet[Month]) -> QuerySet[Any]:
    """Add `summarised`, `published`, `sent`, `is_sent`, `is_held` and `last_published_at`.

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


def note_waiting(months: Collection[Any]) -> None:
    """Give each of these months `is_waiting`, which no query could work out."""
    found = waits(Month.objects.filter(pk__in=[month.pk for month in months]))
    waiting = {wait.month for wait in found}
    for month in months:
        month.is_waiting = month in waiting


class Reconciliation:
    def __init__(self, month: Month) -> None:
        with meanwhile() as start:
            unmatched = start(partial(count_unmatched_ce_records, month))  # as slow as the rest
            self._count(month)
            self.discrepancies = self._discrepancies()
            self.unmatched_ce_records: int = unmatched()

    def _count(self, month: Month) -> None:
        self.standing = standing = Standing.of(month)
        months, today = Month.objects.filter(pk=month.pk), standing.now.date()
        self.month = with_job_counts(months).get()
        self.outbox = departures(months, "month")[month.pk]
        self.stored = None if month.frozen else stored_jobs(month)
        self.recount = recount(month) if month.is_thawing else None
        self.to_send = self.month.summarised - sum(standing.left_out.values())
        self.days = _day_counts(month, [day for day in days_between(*month.span) if day <= today])
        self.days_with_no_jobs = [d.day for d in self.days if not d.jobs and d.day < today]
        self.quiet_ces = quiet_ces_of_month(month.site_id, month.month, today)
        self.held_because = standing.held.reason if standing.held else ""
        self.ticket = ticket(standing)
        self.wait = next(iter(waits_among([standing])), None)
        self.waits_because = " ".join(self.wait.causes) if self.wait else ""

    def _discrepancies(self) -> list[str]:
        """Empty when every stored job is either with APEL or left out by the site's choice."""
        left_out, last = self.standing.wrongly_left_out, self.standing.last
        found = [f"{jobs:,} jobs are held back: {reason}." for reason, jobs in left_out.items()]
        if self.held_because:
            found.append(f"The month is held. {self.held_because}")
        elif self.wait:
            found.append(f"The month waits for approval ({self.wait.total}). {self.waits_because}")
        elif gap := self._first_gap():
            found.append(gap)
        found += (f"{quiet} Is a log missing?" for quiet in self.quiet_ces)
        if last and last.overwritten_ids:
            ids = ", ".join(last.overwritten_ids)
            found.append(f"Jobs of two clusters overwrite each other at APEL, such as {ids}.")
        if self.recount:
            progress = [self.recount.progress, *self.recount.shortfalls]
            found.append(" ".join(["The month is being thawed.", *progress]))
        if late := self.month.late_jobs:
            found.append(f"{late:,} jobs came after the month was frozen, and do not count.")
        if late := self.month.late_ce_records:
            found.append(f"{late:,} CE records came after the month was frozen, and do not count.")
        if self.outbox.error:
            found.append(f"Sending failed. {self.outbox.error}")
        return found

    def _first_gap(self) -> str:
        """Name the earliest step that is behind. Those after it cannot be up to date either."""
        month, can_go = self.month, not self.standing.lasting_obstacle
        if self.stored not in (None, month.summarised):
            return f"{self.stored:,} jobs are stored and {month.summarised:,} summarised."
        if can_go and month.published != self.to_send:
            return f"{self.to_send:,} jobs are to be sent and {month.published:,} published."
        if can_go and self._has_changed():
            return "The month or its settings have changed since it was last published."
        if self.standing.is_to_be_repeated:
            return "The last publication did not all reach APEL, so the month has to go again."
        if month.sent != month.published:
            return f"{month.published:,} jobs are published and {month.sent:,} sent."
        return "The month's withdrawal has not left the outbox." if self.outbox.waiting else ""

    def _has_changed(self) -> bool:
        """Tell whether durations or work may have moved, though the count of jobs stands."""
        standing = self.standing
        return bool(standing.last) and (
            standing.month in outdated_months(standing.month.site)
            or (not standing.is_as_published and standing.target.may_have_changed)
        )


def when_published(site: Site, job: JobRecord) -> str:
    """Say when a job last went to the outbox, or why it does not."""
    standing = Standing.of(site.months.get(month=month_of(job.end_time)))
    if omission := standing.policy.job_omission(job):
        return f"Left out: {omission}."
    if standing.held:
        return "Its month is held until APEL has cleared it."
    if waits_among([standing]):
        return "Its month has changed, and waits for approval."
    last = standing.month.publications.filter(complete=True).first()
    if not (last and (moment := last.time_of(day_of(job.end_time)))):
        return standing.obstacle or "Not yet."
    # Jobs do not record when they were read, so one that is newer than the publication looks alike.
    doubt = "" if last.basis == standing.basis else ", if it had been read by then"
    return f"{moment:%Y-%m-%d %H:%M} UTC{doubt}."


def _day_counts(month: Month, days: list[date]) -> list[DayCount]:
    usage = month.site.daily_usage.filter(day__in=days).values_list("day").order_by()
    jobs = dict(usage.annotate(Sum("jobs")))
    last = month.publications.filter(complete=True).first()
    return [
        DayCount(day, jobs.get(day, 0), last.time_of(day) if last and jobs.get(day) else None)
        for day in days
    ]
