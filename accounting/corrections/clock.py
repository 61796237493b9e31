"""The day that retention goes by. A clock that jumps ahead must not make the present look old."""

from datetime import datetime, timedelta

from django.utils import timezone

from accounting.models import Job, Retention

# Well under the month that retention always keeps.
LONGEST_BELIEVED_STEP = timedelta(days=7)
PROBATION = timedelta(days=3)


def believed_time(retention: Retention, now: datetime) -> datetime:
    """Give `now`, unless the clock has jumped since the last run and nothing bears it out.

    A recent job does, since its time is another host's. So does the passing of some days.
    """
    if now - retention.clock_believed_at <= LONGEST_BELIEVED_STEP:
        return now
    doubted_at = retention.clock_doubted_at
    if doubted_at and now - doubted_at >= PROBATION:
        return now
    recent = int((now - LONGEST_BELIEVED_STEP).timestamp())
    if Job.objects.filter(site=retention.site, end_time__gte=recent).exists():
        return now
    return retention.clock_believed_at


def note_time(retention: Retention) -> None:
    """Record a run's look at the clock, for the next run to compare with."""
    now = timezone.now()
    if believed_time(retention, now) == now:
        retention.clock_believed_at, retention.clock_doubted_at = now, None
    else:
        retention.clock_doubted_at = min(retention.clock_doubted_at or now, now)
    Retention.objects.filter(pk=retention.pk).update(
        clock_believed_at=retention.clock_believed_at, clock_doubted_at=retention.clock_doubted_at
    )
