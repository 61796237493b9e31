"""How publishing stands, for the dashboard, findings and metrics."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q
from django.db.models.functions import Coalesce

from accounting.apel.backlog import months_behind
from accounting.apel.pause import pauses
from accounting.models import Broker, HeldMonth, OutboxMessage, Publication, PublishingSettings
from portal.core.models import Site

# Of publications. Retention removes the messages, and notes when the last one left.
LAST_SENT_AT = Max(Coalesce("messages__sent_at", "left_at"))


@dataclass(frozen=True)
class PublishingStatus:
    last_published_at: datetime | None = None
    last_sent_at: datetime | None = None
    # Messages in the outbox. Those that another sender takes are noticed by the send task.
    waiting: int = 0
    waiting_since: datetime | None = None
    # Of those that wait, the ones that were refused or are held.
    stuck: int = 0
    # Why the oldest message that failed did so.
    error: str = ""
    held_months: int = 0
    # Months whose latest publication was cut short, or is to be repeated.
    months_to_repeat: int = 0
    # As YYYY-MM: those never published, or changed and not published for two days.
    months_behind: tuple[str, ...] = ()
    is_paused: bool = False
    is_switched_off: bool = False

    @property
    def problem(self) -> str:
        """What keeps the site's figures from APEL until someone acts; empty if nothing does."""
        if self.is_paused:
            return "Publishing is paused after a restore."
        if self.held_months:
            return f"Months that are held until APEL clears them: {self.held_months}."
        return self.error

    @property
    def remark(self) -> str:
        """Why APEL may not be up to date although nothing has failed; empty if it is."""
        if self.is_switched_off:
            return "Publishing is switched off."
        if self.months_behind:
            return f"Still to be published: {', '.join(self.months_behind)}."
        if self.months_to_repeat:
            return f"Months that have to go again: {self.months_to_repeat}."
        return ""

    @property
    def is_sent(self) -> bool:
        """Whether the latest publication of every month has left, and none is overdue."""
        return bool(self.last_sent_at and not (self.waiting or self.problem or self.remark))


def publishing_status(sites: Iterable[Site]) -> dict[Site, PublishingStatus]:
    """The number of queries does not grow with the sites."""
    sites = list(sites)
    facts: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in _publication_facts(sites):
        facts[row.pop("month__site")] = row
    failed = OutboxMessage.objects.filter(publication__month__site__in=sites, sent_at=None)
    for site_id, error in failed.exclude(error="").values_list("publication__month__site", "error"):
        facts[site_id]["error"] = error
    held = HeldMonth.objects.filter(month__site__in=sites).values_list("month__site")
    for site_id, months in held.annotate(Count("pk")):
        facts[site_id]["held_months"] = months
    for settings in PublishingSettings.objects.filter(site__in=sites, enabled=False):
        facts[settings.site_id]["is_switched_off"] = True
    for site_id, labels in months_behind(sites).items():
        facts[site_id]["months_behind"] = tuple(labels)
    for site_id in pauses():
        facts[site_id]["is_paused"] = True
    return {site: PublishingStatus(**facts[site.pk]) for site in sites}


def enabled_broker() -> Broker | None:
    """Its `certificate_expires_at` says when the host certificate must have been renewed."""
    return Broker.objects.filter(enabled=True).first()


def _publication_facts(sites: list[Site]) -> Iterable[Any]:
    waits = Q(messages__isnull=False, messages__sent_at=None)
    later = Publication.objects.filter(month=OuterRef("month"), pk__gt=OuterRef("pk"))
    is_latest = ~Q(Exists(later))
    return (
        Publication.objects.filter(month__site__in=sites)
        .values("month__site")
        .annotate(
            last_published_at=Max("published_at", filter=Q(complete=True)),
            last_sent_at=LAST_SENT_AT,
            waiting=Count("messages", filter=waits),
            waiting_since=Min("published_at", filter=waits),
            stuck=Count(
                "messages", filter=waits & Q(messages__error__gt="", messages__outage=False)
            ),
            months_to_repeat=Count(
                "month", distinct=True, filter=(Q(resend=True) | Q(complete=False)) & is_latest
            ),
        )
    )
