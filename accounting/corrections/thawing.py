"""Opening a frozen month, so that its logs can be read again.

A thawing month keeps its frozen summaries until each day and CE has its jobs back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import dropwhile
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from accounting.apel.foresight import warnings_of_correction
from accounting.corrections.consequences import Forecast
from accounting.corrections.moving import retry_kept_jobs
from accounting.domain.corrections import Correction
from accounting.domain.counts import jobs_and_records
from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import DAY, day_of, days_between, start_of
from accounting.domain.recount import CeRecount
from accounting.ingest.late import count_dropped, strike_off_stored
from accounting.models import FrozenNames, LogFile, Month
from accounting.sources.files.rewinding import rewind
from accounting.sql.locks import site_lock, site_transaction
from accounting.summaries.recounts import recount, recount_day
from portal.core.errors import Refusal
from portal.core.models import Change, Site
from portal.core.previews import confirm, fingerprint
from portal.core.text import counted


@dataclass(frozen=True)
class Plan(Forecast):
    figures: tuple[CeRecount, ...] = ()  # exact, since the sentences round them

    @property
    def fingerprint(self) -> str:
        return fingerprint(self)


def plan_thaw(month: Month) -> Plan:
    """Say what `thaw` would do."""
    if not month.frozen:
        raise Refusal(f"{month} is not frozen.")
    jobs = month.summaries.aggregate(jobs=Sum("number_of_jobs", default=0))["jobs"]
    return Plan(
        warnings=warnings_of_correction(month.site, [month.month], is_sure=False),
        details=[
            f"{month} was frozen with {counted(jobs, 'job')}.",
            f"It takes jobs again, and {counted(_logs_of(month).count(), 'log file')} will be read "
            "from the start. Upload any of its logs that are no longer in their folders.",
            "Its summaries, and what APEL has, stay as they are until each day and CE has at "
            "least as many jobs and core-seconds back.",
            *(recount(month).shortfalls if month.is_thawing else ()),
        ],
    )


def thaw(month: Month, shown: str | None = None) -> None:
    """Let the month take jobs again, and rewind the logs that may hold them."""
    with site_lock(month.site):
        month.refresh_from_db()
        confirm(shown, plan_thaw(month))
        with transaction.atomic():
            _set_thawing(month, True)
            rewind(_logs_of(month))
            retry_kept_jobs(month.site)


def follow_thaws(site: Site) -> list[str]:
    """End each thaw that has its jobs back, and strike off late records that have come in.

    Give a sentence on each month that is or was being thawed.
    """
    notes = []
    for month in site.months.filter(frozen=True, thawed_at__isnull=False).order_by("month"):
        with site_lock(site):  # or jobs could be forgotten between the count and the unfreezing
            month.refresh_from_db()
            if not month.is_thawing:
                continue
            if _lacks_jobs(month) or site.forgettings.filter(finished_at=None).exists():
                notes.append(
                    f"{month} stays frozen until all its jobs are back. Its page says what is "
                    "missing, and so does accounting_thaw --dry-run."
                )
            else:
                _unfreeze(month)
                notes.append(f"{month} has its jobs back, and is no longer frozen.")
    for month in site.months.filter(frozen=False).exclude(late_jobs=0, late_ce_records=0):
        with site_transaction(site):
            strike_off_stored(month)
    return notes


def plan_acceptance(month: Month) -> Plan:
    """Say what `accept_thawed` would do."""
    _refuse_unless_thawing(month)
    figures = recount(month)
    loss = f"What is missing, {figures.missing}, is withdrawn: it counts no more, here or at APEL."
    return Plan(
        tuple(figures.ces),
        warnings=warnings_of_correction(month.site, [month.month], is_sure=bool(figures.missing)),
        details=[
            f"{month} was frozen with {figures.frozen}.",
            *figures.shortfalls,
            loss if figures.missing else "Nothing is missing, so nothing is withdrawn.",
            f"Its summaries are made anew from what is stored: {figures.stored}. "
            "The frozen ones are not kept.",
        ],
    )


def accept_thawed(month: Month, shown: str | None = None) -> None:
    """End a thaw with the jobs that are back, though they are fewer. Summarise afterwards."""
    with site_lock(month.site):
        month.refresh_from_db()
        confirm(shown, plan_acceptance(month))
        _unfreeze(month)


def plan_cancellation(month: Month) -> Plan:
    """Say what `cancel_thaw` would do."""
    _refuse_unless_thawing(month)
    figures = recount(month)
    sentences = [
        f"{month} stays frozen with {figures.frozen}.",
        f"Retention's next run removes what has been read again: {figures.stored}.",
    ]
    jobs = max(month.late_jobs, figures.late_jobs)
    ce_records = max(month.late_ce_records, figures.turned_grid)
    if jobs or ce_records:
        sentences.append(
            f"At least {jobs_and_records(jobs, ce_records)} came late, and do not count. "
            "A finding says so until a thaw takes them in."
        )
    return Plan(details=sentences)


def cancel_thaw(month: Month, shown: str | None = None) -> None:
    """End a thaw, and keep the frozen summaries."""
    with site_lock(month.site):
        month.refresh_from_db()
        confirm(shown, plan_cancellation(month))
        figures = recount(month)
        with transaction.atomic():
            count_dropped(month, figures)
            _set_thawing(month, False)
    month.refresh_from_db()


class Step(StrEnum):
    BEGIN = "begin"
    ACCEPT = "accept"
    CANCEL = "cancel"


class Action(NamedTuple):
    plan: Callable[[Month], Plan]
    # Given the fingerprint of a plan, it raises a `Conflict` if that plan no longer holds.
    carry_out: Callable[[Month, str | None], None]


STEPS = {
    Step.BEGIN: Action(plan_thaw, thaw),
    Step.ACCEPT: Action(plan_acceptance, accept_thawed),
    Step.CANCEL: Action(plan_cancellation, cancel_thaw),
}


def _lacks_jobs(month: Month) -> bool:
    """Tell whether any day is short, which mostly takes a count of one day's jobs.

    A day that is found whole leaves the month's stale days, until its jobs change again.
    Only the last word comes from a count of the whole month.
    """
    month.stale_days = list(
        dropwhile(lambda day: not recount_day(month, day_of(day * DAY)).missing, month.stale_days)
    ) or [start_of(day) // DAY for day in recount(month).short_days]
    month.save(update_fields=["stale_days"])
    return bool(month.stale_days)


def _unfreeze(month: Month) -> None:
    """Have a thawing month's summaries made anew from its stored jobs. Hold the site's lock."""
    with transaction.atomic():
        if Month.objects.filter(pk=month.pk, frozen=True, thawed_at__isnull=False).update(
            frozen=False,
            thawed_at=timezone.now(),
            stale_days=[start_of(day) // DAY for day in days_between(*month.span)],
            stale_correction=Correction.THAWED,
            rules_digest="",
            change_count=F("change_count") + 1,
        ):
            Change.record(month, {"frozen": (True, False)})
            # The jobs that it no longer counts may now be stored where they belong.
            rewind(_logs_since(month).filter(source__frozen_shares__month=month))
            month.frozen_shares.all().delete()
            FrozenNames.objects.filter(month=month).delete()
            strike_off_stored(month)
    month.refresh_from_db()


def _refuse_unless_thawing(month: Month) -> None:
    if not month.is_thawing:
        raise Refusal(f"{month} is not being thawed.")


def _set_thawing(month: Month, is_thawing: bool) -> None:
    Change.record(month, {"thawing": (month.is_thawing, is_thawing)})
    month.thawed_at = timezone.now() if is_thawing else None
    month.save(update_fields=["thawed_at"])


def _logs_of(month: Month) -> QuerySet[LogFile]:
    return _logs_since(month).filter(source__site=month.site)


def _logs_since(month: Month) -> QuerySet[LogFile]:
    return LogFile.objects.exclude(latest_time__lt=start_of(month.month) - MAX_LEAD)
