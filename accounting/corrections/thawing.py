"""Opening a frozen month, so that its logs can be read again.

A thawing month keeps its frozen summaries until its jobs are all back.
"""

from collections.abc import Callable
from enum import StrEnum
from operator import ge
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from accounting.corrections.moving import retry_kept_jobs
from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import DAY, days_between, start_of
from accounting.domain.records import Infrastructure
from accounting.models import LogFile, Month
from accounting.sources.files.rewinding import rewind
from accounting.sql.locks import site_transaction
from accounting.summaries.tallies import jobs_between
from portal.core.errors import Refusal
from portal.core.models import Change, Site
from portal.core.text import counted


class Tallied(NamedTuple):
    jobs: int
    grid_jobs: int

    def __str__(self) -> str:
        return f"{counted(self.jobs, 'job')}, {self.grid_jobs:,} of them grid jobs"


def frozen_with(month: Month) -> Tallied:
    is_grid = Q(infrastructure=Infrastructure.GRID.value)
    return Tallied(
        **month.summaries.aggregate(
            jobs=Sum("number_of_jobs", default=0),
            grid_jobs=Sum("number_of_jobs", filter=is_grid, default=0),
        )
    )


def read_again(month: Month) -> Tallied:
    jobs = jobs_between(month.site, *month.span)
    return Tallied(**jobs.aggregate(jobs=Count("*"), grid_jobs=Count("identity")))


def plan_thaw(month: Month) -> list[str]:
    """Say what `thaw` would do."""
    if not month.frozen:
        raise Refusal(f"{month} is not frozen.")
    return [
        f"{month} was frozen with {frozen_with(month)}.",
        f"It takes jobs again, and {counted(_logs_of(month).count(), 'log file')} will be read "
        "from the start. Upload any of its logs that are no longer in their folders.",
        "Its summaries, and what APEL has, stay as they are until at least as many jobs are back.",
    ]


def thaw(month: Month) -> None:
    """Let the month take jobs again, and rewind the logs that may hold them."""
    with site_transaction(month.site):
        month.refresh_from_db()
        plan_thaw(month)
        _set_thawing(month, True)
        rewind(_logs_of(month))
        retry_kept_jobs(month.site)


def unfreeze_complete_months(site: Site) -> list[Month]:
    """End the thaw of each month that has all its jobs back.

    Grid jobs count apart, or a month whose CE logs are still to come would lose its VOs.
    """
    complete = [
        month
        for month in site.months.filter(frozen=True, thawed_at__isnull=False).order_by("month")
        if all(map(ge, read_again(month), frozen_with(month)))
    ]
    for month in complete:
        _unfreeze(month)
    return complete


def plan_acceptance(month: Month) -> list[str]:
    """Say what `accept_thawed` would do."""
    _refuse_unless_thawing(month)
    return [
        f"{month} was frozen with {frozen_with(month)}.",
        f"Its summaries are made anew from what has been read again: {read_again(month)}.",
        "The next publication gives APEL the new totals. The frozen ones are not kept.",
    ]


def accept_thawed(month: Month) -> None:
    """End a thaw with the jobs that are back, though they are fewer. Summarise afterwards."""
    _refuse_unless_thawing(month)
    _unfreeze(month)


def plan_cancellation(month: Month) -> list[str]:
    """Say what `cancel_thaw` would do."""
    _refuse_unless_thawing(month)
    return [
        f"{month} stays frozen with {frozen_with(month)}.",
        f"Retention's next run removes what has been read again: {read_again(month)}.",
    ]


def cancel_thaw(month: Month) -> None:
    """End a thaw, and keep the frozen summaries."""
    with site_transaction(month.site):
        month.refresh_from_db()
        _refuse_unless_thawing(month)
        _set_thawing(month, False)


class Step(StrEnum):
    BEGIN = "begin"
    ACCEPT = "accept"
    CANCEL = "cancel"


class Action(NamedTuple):
    plan: Callable[[Month], list[str]]
    carry_out: Callable[[Month], None]


STEPS = {
    Step.BEGIN: Action(plan_thaw, thaw),
    Step.ACCEPT: Action(plan_acceptance, accept_thawed),
    Step.CANCEL: Action(plan_cancellation, cancel_thaw),
}


def _unfreeze(month: Month) -> None:
    """Have a thawing month's summaries made anew from its stored jobs."""
    with site_transaction(month.site):
        if Month.objects.filter(pk=month.pk, frozen=True, thawed_at__isnull=False).update(
            frozen=False,
            thawed_at=timezone.now(),
            stale_days=[start_of(day) // DAY for day in days_between(*month.span)],
            rules_digest="",
            change_count=F("change_count") + 1,
        ):
            Change.record(month, {"frozen": (True, False)})
            # The jobs that it no longer counts may now be stored where they belong.
            rewind(_logs_since(month).filter(source__frozen_shares__month=month))
            month.frozen_shares.all().delete()
    month.refresh_from_db()


def _refuse_unless_thawing(month: Month) -> None:
    if not month.is_thawing:
        raise Refusal(f"{month} is not being thawed.")


def _set_thawing(month: Month, is_thawing: bool) -> None:
    Change.record(month, {"thawing": (month.is_thawing, is_thawing)})
    month.thawed_at = timezone.now() if is_thawing else None
    month.late_jobs = month.late_ce_records = 0
    month.save(update_fields=["thawed_at", "late_jobs", "late_ce_records"])


def _logs_of(month: Month) -> QuerySet[LogFile]:
    return _logs_since(month).filter(source__site=month.site)


def _logs_since(month: Month) -> QuerySet[LogFile]:
    return LogFile.objects.exclude(latest_time__lt=start_of(month.month) - MAX_LEAD)
