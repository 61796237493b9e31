from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import cache, partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from portal.core.actor import current_user
from portal.core.background import broker
from portal.core.models import PortalModel, TaskRun

# How long a waiting run is left alone before the sweep presumes its message lost.
FIRST_REMINDER = timedelta(seconds=10)


class Queue(StrEnum):
    """Each has workers of its own, so that slow work never delays quick work."""

    # Work of a second or so that someone waits for: CRR documents, findings and the sweep.
    # Its value is in queued messages, heartbeats, `serve --only` and PORTAL_PUBLISH_PROCESSES.
    QUICK = "publish"
    INGEST = "ingest"  # all of accounting, its APEL messages included
    POLL = "poll"


@dataclass(frozen=True)
class Later:
    """What a task returns to free its worker while it waits for a slow reply.

    `finish` is called in a thread, and gives the run's result. The run is running until then.
    """

    finish: Callable[[], str]


@dataclass(frozen=True)
class Task:
    name: str
    queue: Queue
    function: Callable[..., Any]
    subject_model: type[PortalModel] | None
    every: timedelta | None
    scheduled_for: Callable[[], QuerySet[Any]] | None
    time_limit: timedelta | None

    @property
    def description(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    def request(self, subject: PortalModel | None = None) -> TaskRun:
        """Record, in the caller's transaction, that this task is owed for `subject`.

        A run that is still waiting serves this request too. One that has started does not: it
        may have read its data before the caller's change.
        """
        now = timezone.now()
        run = TaskRun(task=self.name, requested_by=current_user(), remind_at=now + FIRST_REMINDER)
        if subject:
            run.subject_id = subject.pk
            run.subject = str(subject)[:255]
            run.scope = subject.get_scope()
        with transaction.atomic():
            # The row lock keeps a worker from starting that run before the caller commits.
            waiting = run.siblings().filter(status=TaskRun.Status.WAITING, due_at__lte=now)
            if owed := waiting.select_for_update(skip_locked=True).first():
                if run.requested_by:
                    owed.store(requested_by=run.requested_by)
                return owed
            run.save()
        if self.name not in _unannounced.get():
            transaction.on_commit(partial(self.hint, run))
        return run

    def hint(self, run: TaskRun) -> bool:
        """Tell a worker about a run; returns whether the broker took the message."""
        return broker.send(self.name, self.queue.value, run.pk)

    def scheduled_subjects(self) -> QuerySet[Any] | None:
        """What the task's schedule runs it on; None if the task takes no subject."""
        if self.scheduled_for:
            return self.scheduled_for()
        return self.subject_model._default_manager.all() if self.subject_model else None


_tasks: dict[str, Task] = {}
_unannounced: ContextVar[Collection[str]] = ContextVar("unannounced", default=())


@contextmanager
def unannounced(*own: Task) -> Iterator[None]:
    """Tell no worker of the runs of these tasks, since the caller will carry them out."""
    token = _unannounced.set([each.name for each in own])
    try:
        yield
    finally:
        _unannounced.reset(token)


def task(
    name: str,
    queue: Queue,
    *,
    subject: type[PortalModel] | None = None,
    every: timedelta | None = None,
    scheduled_for: Callable[[], QuerySet[Any]] | None = None,
    time_limit: timedelta | None = None,
) -> Callable[[Callable[..., Any]], Task]:
    """Declare a task in an app's `tasks` module.

    The function takes its subject, if it has one, and returns a line that says what it did. It
    must be safe to run again after being killed at any point. Runs for one subject never overlap,
    except in what they leave for `Later`.
    With `every`, the task gets an editable schedule, for all subjects or for `scheduled_for()`.
    """

    def declare(function: Callable[..., Any]) -> Task:
        _tasks[name] = Task(name, queue, function, subject, every, scheduled_for, time_limit)
        return _tasks[name]

    return declare


@cache
def tasks() -> Mapping[str, Task]:
    autodiscover_modules("tasks")
    return _tasks
