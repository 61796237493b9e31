"""Which checks a page need not run, since they are slow and nobody has done anything since."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import Error
from django.db.models import F
from django.utils import timezone

from portal.console.models import SlowCheck
from portal.core.models import Change, TaskRun

SLOW = timedelta(seconds=0.2)
TRUSTED_FOR = timedelta(seconds=90)  # the schedule runs them every minute

Times = dict[str, tuple[datetime, datetime]]  # when each check began and ended


def still_true() -> set[str]:
    """Name the slow checks that began lately, and after the last thing that anyone did."""
    now = timezone.now()
    lately = SlowCheck.objects.filter(
        began_at__range=(now - TRUSTED_FOR, now), began_at__gte=F("asked_for_at")
    )
    began = dict(lately.values_list("name", "began_at"))
    since = min(began.values(), default=now)
    changes = Change.objects.filter(timestamp__gte=since)
    runs = TaskRun.objects.filter(finished_at__gte=since, requested_by__isnull=False)
    return set() if not began or changes.exists() or runs.exists() else set(began)


def note_runs(times: Times) -> None:
    """Note the slow ones. Call it once their findings are stored."""
    known = set(SlowCheck.objects.values_list("name", flat=True))
    for name, (began_at, ended_at) in times.items():
        if name in known:
            row = SlowCheck.objects.filter(name=name)
            # Well under the limit, or one that lies near it would come and go.
            if ended_at - began_at < SLOW / 2:
                row.delete()
            else:
                row.update(began_at=began_at)
        elif ended_at - began_at >= SLOW:
            SlowCheck.objects.create(name=name, began_at=began_at, asked_for_at=began_at)


def ask_for_all(**_: Any) -> None:
    with suppress(Error):  # a command may run on a database that is down, or not yet migrated
        if SlowCheck.objects.exists():
            SlowCheck.objects.update(asked_for_at=timezone.now())
