"""What beat has done every few seconds: start scheduled work and pick up what was dropped."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from portal.core.background.registry import FIRST_REMINDER, tasks
from portal.core.background.runner import retry_or_fail
from portal.core.locks import exclusive, is_locked
from portal.core.models import Schedule, TaskRun

LONGEST_REMINDER = timedelta(minutes=2)


def create_schedules(**_: object) -> None:
    """Give each periodic task its schedule, leaving those that exist as operators have set them."""
    Schedule.objects.bulk_create(
        (
            Schedule(task=task.name, interval_seconds=int(task.every.total_seconds()))
            for task in tasks().values()
            if task.every
        ),
        ignore_conflicts=True,
    )


def sweep() -> None:
    now = timezone.now()
    _undo_a_fast_clock(now)
    _recover_abandoned_runs()
    _remind_workers(now)
    for schedule in Schedule.objects.filter(enabled=True, next_run_at__lte=now, task__in=tasks()):
        _start(schedule, now)


def _undo_a_fast_clock(now: datetime) -> None:
    """Bring forward the times that were set while the clock ran ahead, which would delay work."""
    for schedule in Schedule.objects.filter(next_run_at__gt=now):
        # Another sweep may have moved it on since `now`, which is no fault.
        if (sooner := schedule.within_one_interval(timezone.now())) != schedule.next_run_at:
            unchanged = Schedule.objects.filter(pk=schedule.pk, next_run_at=schedule.next_run_at)
            unchanged.update(next_run_at=sooner)
    waiting = TaskRun.objects.filter(status=TaskRun.Status.WAITING)
    for run in waiting.filter(remind_at__gt=now + 2 * LONGEST_REMINDER):
        run.store(due_at=now, remind_at=now)


def _recover_abandoned_runs() -> None:
    running = TaskRun.objects.filter(status=TaskRun.Status.RUNNING)
    for run in running:
        with exclusive(run.lock_name, wait=False) as has_no_worker:
            is_unattended = has_no_worker and not is_locked(run.thread_lock_name)
            if is_unattended and running.filter(pk=run.pk).exists():
                retry_or_fail(run, "The worker stopped before it had finished.")


def _remind_workers(now: datetime) -> None:
    waiting = TaskRun.objects.filter(status=TaskRun.Status.WAITING, task__in=tasks())
    for run in waiting.filter(remind_at__lte=now).reverse():
        if not tasks()[run.task].hint(run):
            return
        # Ever less often, so that messages do not pile up behind a busy worker.
        pause = min(max((now - run.due_at) / 4, FIRST_REMINDER), LONGEST_REMINDER)
        run.store(remind_at=now + pause)


@transaction.atomic
def _start(schedule: Schedule, now: datetime) -> None:
    interval = timedelta(seconds=schedule.interval_seconds)
    next_run_at = now + interval - (now - schedule.next_run_at) % interval
    # Of two sweeps at once, only one finds the time unchanged.
    unchanged = Schedule.objects.filter(pk=schedule.pk, next_run_at=schedule.next_run_at)
    if unchanged.update(next_run_at=next_run_at, last_run_at=now):
        task = tasks()[schedule.task]
        subjects = task.scheduled_subjects()
        for subject in [None] if subjects is None else subjects:
            task.request(subject)
