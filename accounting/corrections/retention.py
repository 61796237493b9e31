"""Removing whole old months of jobs, which are personal data, and freezing their summaries."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from accounting.apel.history import prune_history
from accounting.apel.standing import Standing
from accounting.corrections.clock import believed_time, note_time
from accounting.corrections.frozen_names import hide_names
from accounting.corrections.leftovers import remove_leftovers
from accounting.corrections.moving import is_settled
from accounting.domain.counts import Progress
from accounting.domain.periods import add_months, day_of
from accounting.models import Month, Retention, jobs_between
from accounting.sql.locks import runs_finished, site_lock, site_transaction
from accounting.summaries.summarise import outdated_months, summarise
from portal.core.background import report_progress
from portal.core.errors import Refusal
from portal.core.models import Change, Site
from portal.core.text import counted

# The time that an operator has to correct a month that was thawed.
THAWED_FOR = timedelta(days=7)


class OldMonth(NamedTuple):
    month: Month
    jobs: int
    why_it_stays: str  # empty if it goes

    def __str__(self) -> str:
        if self.why_it_stays:
            return f"{self.month} is left alone: {self.why_it_stays}."
        return f"{self.month} will be frozen, and its {counted(self.jobs, 'job')} removed for good."


@dataclass(frozen=True)
class RetentionPlan:
    first_kept: date
    months: list[OldMonth]
    clock_note: str

    @property
    def going(self) -> list[OldMonth]:
        return [old for old in self.months if not old.why_it_stays]

    @property
    def notes(self) -> list[str]:
        """Say what is not removed, though the clock says that it should be."""
        staying = (str(old) for old in self.months if old.why_it_stays)
        return list(filter(None, [self.clock_note, *staying]))

    @property
    def sentences(self) -> list[str]:
        going = [str(old) for old in self.going] or ["No month will be removed."]
        return [*going, *self.notes, f"Months from {self.first_kept:%Y-%m} on are kept."]


class Pruned(NamedTuple):
    jobs: int
    notes: list[str]


def plan_retention(retention: Retention) -> RetentionPlan:
    """Work out what a run would do now. The period need not have been saved."""
    now = timezone.now()
    believed = believed_time(retention, now)
    first_kept = add_months(believed.date(), -retention.months)
    old = retention.site.months.filter(frozen=False, month__lt=first_kept).order_by("month")
    # An empty month stays open, as its jobs may have been forgotten in order to be read again.
    months = [
        OldMonth(month, month.jobs, _why_it_stays(month, believed))
        for month in old.annotate(jobs=Sum("summaries__number_of_jobs"))
        if month.jobs
    ]
    clock_note = (
        f"The clock says {now:%Y-%m-%d}, but said {believed:%Y-%m-%d} at the last run. "
        "Retention goes by the earlier day until new jobs, or three more days, bear the clock out."
    )
    return RetentionPlan(first_kept, months, "" if believed == now else clock_note)


def prune_site(retention: Retention, progress: Progress = report_progress) -> Pruned:
    """Freeze the old months that APEL is owed nothing of. After a kill, the next run carries on."""
    site = retention.site
    summarise(site)
    plan = plan_retention(retention)
    note_time(retention)
    notes = plan.notes
    if plan.months:
        with runs_finished(site):
            _refuse_while_changing(site)
            notes += filter(None, map(_freeze, plan.going))
    removed, frozen = 0, site.months.filter(frozen=True, thawed_at=None)
    for done, month in enumerate(frozen):
        progress(done, len(frozen))
        removed += _remove_jobs(month)
    remove_leftovers(site, plan.first_kept)
    prune_history(site)
    return Pruned(removed, notes)


def _why_it_stays(month: Month, now: datetime) -> str:
    if month.thawed_at and now < month.thawed_at + THAWED_FOR:
        return f"it was thawed, and stays until {month.thawed_at + THAWED_FOR:%Y-%m-%d}"
    return _what_is_owed(month)


def _what_is_owed(month: Month) -> str:
    owed = [f"{jobs:,} jobs are {reason}" for reason, jobs in Standing.of(month).owed.items()]
    return f"APEL is still owed it, as {' and '.join(owed)}" if owed else ""


def _refuse_while_changing(site: Site) -> None:
    """Refuse to freeze a month that may be half read, half moved or half forgotten."""
    for source in site.log_sources.all():
        if source.unfinished or not is_settled(source):
            raise Refusal(
                f'The last run of the source "{source}" has not finished. '
                "Old months are removed once one has."
            )
    if site.departures.exists():
        raise Refusal("A source is moving to another site. Old months are removed after that.")
    if forgetting := site.forgettings.filter(finished_at=None).first():
        raise Refusal(f"{forgetting} is being forgotten. Old months are removed after that.")


def _freeze(old: OldMonth) -> str:
    """Give a note if the month has changed since the plan, and must stay after all."""
    month = old.month
    with site_lock(month.site):
        if owed := _what_is_owed(month):
            return str(old._replace(why_it_stays=owed))
        with transaction.atomic():
            if month in outdated_months(month.site):
                return str(old._replace(why_it_stays="it has just changed"))
            Month.objects.filter(pk=month.pk).update(
                frozen=True, thawed_at=None, change_count=F("change_count") + 1
            )
            month.sheets.all().delete()
            hide_names(month)
            Change.record(month, {"frozen": (False, True)})
    return ""


def _remove_jobs(month: Month) -> int:
    """Remove a frozen month's jobs a day at a time, so that other writers never wait for long."""
    removed, site = 0, month.site
    times = jobs_between(site, *month.span).order_by("end_time").values_list("end_time", flat=True)
    while (earliest := times.first()) is not None:
        span = day_of(earliest), day_of(earliest) + timedelta(1)
        with site_transaction(site):
            if not Month.objects.filter(pk=month.pk, frozen=True, thawed_at=None).exists():
                break
            removed += jobs_between(site, *span).delete()[0]
    return removed
