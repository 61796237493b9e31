"""How publishing stands, for the dashboard, findings and metrics."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, Min, Q

from accounting.models import Broker, Publication
from portal.core.models import Site


@dataclass(frozen=True)
class PublishingStatus:
    last_published_at: datetime | None = None
    last_sent_at: datetime | None = None
    # Messages in the outbox. Those that another sender takes are noticed by the send task.
    waiting: int = 0
    waiting_since: datetime | None = None
    # Of those that wait, the ones that were refused or are held.
    stuck: int = 0


def publishing_status(sites: Iterable[Site]) -> dict[Site, PublishingStatus]:
    statuses = dict.fromkeys(sites, PublishingStatus())
    by_id = {site.pk: site for site in statuses}
    waits = Q(messages__isnull=False, messages__sent_at=None)
    rows: Iterable[Any] = (
        Publication.objects.filter(month__site__in=by_id)
        .values("month__site")
        .annotate(
            last_published_at=Max("published_at", filter=Q(complete=True)),
            last_sent_at=Max("messages__sent_at"),
            waiting=Count("messages", filter=waits),
            waiting_since=Min("published_at", filter=waits),
            stuck=Count("messages", filter=waits & Q(messages__error__gt="")),
        )
    )
    for row in rows:
        site = by_id[row.pop("month__site")]
        statuses[site] = PublishingStatus(**row)
    return statuses


def enabled_broker() -> Broker | None:
    """Its `certificate_expires_at` says when the host certificate must have been renewed."""
    return Broker.objects.filter(enabled=True).first()
