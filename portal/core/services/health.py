"""Whether the parts that the portal runs on are up."""

from datetime import timedelta

from django.db import Error
from django.db.models import Max, QuerySet
from django.utils import timezone

from portal.core.background import Queue, broker, tasks
from portal.core.locks import is_locked
from portal.core.models import Heartbeat, TaskRun

SILENT_AFTER = timedelta(seconds=60)
# A failure that no later run has followed for this long is of something that is gone.
FAILURE_COUNTS_FOR = timedelta(days=2)


def queues_without_worker() -> list[Queue]:
    now = timezone.now()
    heard = Heartbeat.objects.filter(seen_at__range=(now - SILENT_AFTER, now + SILENT_AFTER))
    alive = set(heard.values_list("queue", flat=True))
    # A worker whose every slot is busy cannot answer, but it holds its runs' locks.
    for run in TaskRun.objects.filter(status=TaskRun.Status.RUNNING, task__in=tasks()):
        queue = tasks()[run.task].queue
        if queue not in alive and is_locked(run.lock_name):
            alive.add(queue)
    return [queue for queue in Queue if queue not in alive]


def still_failing(runs: QuerySet[TaskRun]) -> QuerySet[TaskRun]:
    """Those of `runs` that failed, and are the last to finish for their task and subject."""
    recent = runs.filter(finished_at__gte=timezone.now() - FAILURE_COUNTS_FOR)
    latest = recent.values("task", "subject_id").annotate(last=Max("pk")).values("last")
    return runs.filter(pk__in=latest, status=TaskRun.Status.FAILED)


def check_health() -> dict[str, bool]:
    try:
        database, worker = True, not queues_without_worker()
    except Error:
        database, worker = False, False
    return {"database": database, "queue": broker.is_up(), "worker": worker}
