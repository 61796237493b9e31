"""What has left the outbox, and what still waits there."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Count, Max, Min, Q, QuerySet
from django.db.models.functions import Coalesce

from accounting.models import Month, OutboxMessage, Publication

SSM_PATIENCE = timedelta(hours=24)  # it is commonly run once a day


@dataclass
class Departures:
    last_sent_at: datetime | None = None
    # Messages in the outbox. Those that another sender takes are noticed by the send task.
    waiting: int = 0
    waiting_since: datetime | None = None
    # Of those that wait, the ones that stay through a fault of their own.
    stuck: int = 0
    # Why the oldest message that failed did so.
    error: str = ""


def departures(
    months: QuerySet[Month], by: Literal["month", "month__site"]
) -> defaultdict[int, Departures]:
    """Sum up the months' messages, by the id of each month or of each site."""
    waits = Q(messages__isnull=False, messages__sent_at=None)
    rows = Publication.objects.filter(month__in=months).values(by).order_by()
    found = defaultdict(Departures)
    for row in rows.annotate(
        # Retention removes the messages, and notes when the last one left.
        last_sent_at=Max(Coalesce("messages__sent_at", "left_at")),
        waiting=Count("messages", filter=waits),
        waiting_since=Min("published_at", filter=waits),
        stuck=Count("messages", filter=waits & Q(messages__error__gt="", messages__outage=False)),
    ):
        key = row.pop(by)
        found[key] = Departures(**row)
    failed = OutboxMessage.objects.filter(publication__month__in=months, sent_at=None)
    for key, error in failed.exclude(error="").values_list(f"publication__{by}", "error"):
        found[key].error = error
    return found
