"""Opening a frozen month, so that its logs can be read again."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import start_of
from accounting.ingest.mover import retry_kept_jobs
from accounting.ingest.unfreezing import frozen_with, read_again, unfreeze
from accounting.models import LogFile, Month
from accounting.sources.files.rewinding import rewind
from accounting.sql.locks import site_transaction
from portal.core.errors import Refusal
from portal.core.models import Change
from portal.core.text import counted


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
    unfreeze(month)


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


def _refuse_unless_thawing(month: Month) -> None:
    if not month.is_thawing:
        raise Refusal(f"{month} is not being thawed.")


def _set_thawing(month: Month, is_thawing: bool) -> None:
    Change.record(month, {"thawing": (month.is_thawing, is_thawing)})
    month.thawed_at, month.late_jobs = timezone.now() if is_thawing else None, 0
    month.save(update_fields=["thawed_at", "late_jobs"])


def _logs_of(month: Month) -> QuerySet[LogFile]:
    is_older = Q(latest_time__lt=start_of(month.month) - MAX_LEAD)
    return LogFile.objects.filter(~is_older, source__site=month.site)
