"""Carrying out one run, in a worker."""

import logging
import threading
from concurrent.futures import Future
from contextlib import closing
from datetime import timedelta

from django.db import connection
from django.db.models import F
from django.utils import timezone

from portal.core.actor import Channel, acting
from portal.core.background.registry import Later, Task, tasks
from portal.core.background.reporting import as_log, reporting
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import TaskRun
from portal.core.threads import in_thread

logger = logging.getLogger(__name__)
Status = TaskRun.Status

MAX_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=5)  # doubled for each later one
HAND_OVER_SECONDS = 10
KEPT_RUNS = 20  # for each task, subject and outcome


def carry_out(run_id: int) -> None:
    """Do a waiting run. A message for any other, or a second one for the same, does nothing."""
    waiting = TaskRun.objects.filter(status=Status.WAITING, due_at__lte=timezone.now())
    run = waiting.filter(pk=run_id).first()
    if run is None:
        return
    task = tasks()[run.task]
    with exclusive(run.lock_name, wait=False) as taken:
        if not taken:
            return  # the holder sends for this run when it is done
        if waiting.filter(pk=run_id).update(
            status=Status.RUNNING, attempts=F("attempts") + 1, started_at=timezone.now()
        ):
            run.refresh_from_db()
            _attempt(task, run)
    if next_run := run.siblings().filter(status=Status.WAITING, due_at__lte=timezone.now()).last():
        task.hint(next_run)


def retry_or_fail(run: TaskRun, reason: str) -> None:
    if run.attempts >= MAX_ATTEMPTS:
        _finish(run, Status.FAILED, f"{reason} Gave up after {run.attempts} attempts.")
    else:
        due = timezone.now() + FIRST_RETRY * 2 ** (run.attempts - 1)
        run.store(status=Status.WAITING, result=as_log(reason), due_at=due, remind_at=due)


def _attempt(task: Task, run: TaskRun) -> None:
    with reporting(run) as reporter, acting(Channel.TASK, lambda: run.requested_by):
        try:
            if isinstance(result := _call(task, run), Later):
                _hand_over(run, result)
            else:
                _finish(run, Status.SUCCEEDED, result or "")
        except Refusal as refusal:  # bad input does not get better by trying again
            _finish(run, Status.FAILED, str(refusal))
        except Exception as error:
            logger.exception("%s failed", run)
            # If the database is what failed, so does this, and the sweep finds the run instead.
            retry_or_fail(run, f"{type(error).__name__}: {error}")
        run.store(log=reporter.log)


def _hand_over(run: TaskRun, later: Later) -> None:
    has_asked = threading.Event()

    def finish() -> None:
        # If an earlier thread holds the lock, that keeps the sweep away for this run too.
        with closing(connection), exclusive(run.thread_lock_name, wait=False):
            has_asked.set()
            try:
                _finish(run, Status.SUCCEEDED, later.finish())
            except Refusal as refusal:
                _finish(run, Status.FAILED, str(refusal))
            except Exception as error:
                logger.exception("%s failed", run)
                _finish(run, Status.FAILED, f"{type(error).__name__}: {error}")

    in_thread(finish).add_done_callback(Future.result)  # which logs what it raises
    has_asked.wait(HAND_OVER_SECONDS)  # so that the run is never without a lock


def _call(task: Task, run: TaskRun) -> str | Later | None:
    if task.subject_model is None:
        return task.function()
    subject = task.subject_model._default_manager.filter(pk=run.subject_id).first()
    return task.function(subject) if subject else f"{run.subject} no longer exists."


def _finish(run: TaskRun, status: Status, result: str) -> None:
    progress = 100 if status == Status.SUCCEEDED else run.progress
    run.store(status=status, result=as_log(result), progress=progress, finished_at=timezone.now())
    alike = run.siblings().filter(status=status)
    alike.filter(pk__in=list(alike.values_list("pk", flat=True)[KEPT_RUNS:])).delete()
