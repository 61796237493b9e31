"""Ending the pause that follows a restore, and showing first what that would change at APEL."""

from typing import NamedTuple

from django.db import transaction

from accounting.apel import sent_record
from accounting.apel.choices import figures_sent
from accounting.apel.domain.figures import Shift
from accounting.apel.history import publish_lock
from accounting.apel.pause import Pause, end_pause, pauses
from accounting.apel.standing import Standing
from accounting.domain.message_formats import Kind
from accounting.models import Publication
from accounting.summaries.summarise import summarise
from portal.core.errors import Conflict
from portal.core.models import Change, Site


class Prospect(NamedTuple):
    """What would become of one month."""

    month: str
    shift: Shift
    outcome: str

    def __str__(self) -> str:
        return f"{self.month}: {self.shift}. {self.outcome}"


class Prospects(NamedTuple):
    pause: Pause
    months: list[Prospect]

    @property
    def sentences(self) -> list[str]:
        warnings = [] if self.pause.knows_what_was_sent else [self.pause.advice]
        return warnings + (
            [str(month) for month in self.months] or ["No month would be published."]
        )


def plan_resuming(site: Site) -> Prospects:
    """Say what would become of each month that is published, or is due."""
    pause = _pause_of(site)
    summarise(site)
    standings = map(Standing.of, site.months.order_by("month"))
    months = [
        Prospect(
            each.month.label,
            Shift.between(figures_sent(each.last), each.target.figures),
            _outcome(each),
        )
        for each in standings
        if not each.lasting_obstacle and (each.last or each.is_due)
    ]
    return Prospects(pause, months)


def resume(site: Site) -> None:
    with publish_lock(site):
        _pause_of(site)
        latest = Publication.objects.latest_of(site.months.all())
        with transaction.atomic():
            latest.update(predates_restore=True)
            # APEL may hold other figures under the same keys. Summaries are few, so they all go.
            latest.exclude(message_format__startswith=Kind.JOBS).update(resend=True)
            Change.record(site, {"publishing to APEL": ("paused", "resumed")})
        end_pause(site)
        sent_record.keep_up(site)


def _pause_of(site: Site) -> Pause:
    if pause := pauses().get(site.pk):
        return pause
    raise Conflict(f"Publishing of {site} is not paused.")


def _outcome(standing: Standing) -> str:
    if standing.conflict:
        return f"It is held. {standing.conflict}"
    if standing.unapproved:
        return f"It waits for approval. {' '.join(standing.unapproved)}"
    if not standing.last:
        return "It goes for the first time."
    return "It replaces what APEL has." if standing.target.differs else "It is unchanged."
