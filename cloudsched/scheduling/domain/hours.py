"""Shares a span of time out among the months, in UTC, that it touches."""

from collections.abc import Iterator
from datetime import UTC, datetime


def by_month(start: datetime, end: datetime) -> Iterator[tuple[str, float]]:
    """Each month as YYYY-MM, with the seconds of the span that lie in it."""
    start = start.astimezone(UTC)
    while start < end:
        years, month = divmod(start.month, 12)
        stop = min(end, datetime(start.year + years, month + 1, 1, tzinfo=UTC))
        yield f"{start:%Y-%m}", (stop - start).total_seconds()
        start = stop
