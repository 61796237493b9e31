"""Background work as the database knows it. A queued message only points at one of these rows."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from portal.core.models.base import PortalModel, ScopedRecord
from portal.core.models.changes import track_changes

if TYPE_CHECKING:
    from portal.core.models.users import User


class TaskRun(ScopedRecord):
    """One piece of work that is owed, under way or over."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"

    task = models.CharField(max_length=100)
    subject_id = models.BigIntegerField(null=True, editable=False)
    subject = models.CharField(
        max_length=255, blank=True, help_text="The site, source or cloud that is worked on."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.PositiveSmallIntegerField(null=True, help_text="Per cent done.")
    result = models.TextField(blank=True, help_text="What was done, or what went wrong.")
    log = models.TextField(blank=True)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    requested_at = models.DateTimeField("requested", default=timezone.now)
    due_at = models.DateTimeField("due", default=timezone.now, help_text="Later, after a failure.")
    remind_at = models.DateTimeField(default=timezone.now, editable=False)
    started_at = models.DateTimeField("started", null=True)
    finished_at = models.DateTimeField("finished", null=True)

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view"]
        permissions = [("run_task", "Can start and retry tasks")]
        indexes = [models.Index(fields=["task", "subject_id"], name="taskrun_subject")]

    def __str__(self) -> str:
        return f"{self.task} {self.subject}".strip()

    @property
    def lock_name(self) -> str:
        """Held for as long as a worker is on this task and subject."""
        return f"task:{self.task}:{self.subject_id}"

    @property
    def thread_lock_name(self) -> str:
        """Held for as long as a thread is finishing a run of this task and subject."""
        return f"{self.lock_name}:thread"

    def siblings(self) -> models.QuerySet["TaskRun"]:
        """All runs of this task on this subject, this one included."""
        return TaskRun.objects.filter(task=self.task, subject_id=self.subject_id)

    def store(self, **fields: Any) -> None:
        """Write just these fields, leaving alone what other processes have written."""
        TaskRun.objects.filter(pk=self.pk).update(**fields)
        for name, value in fields.items():
            setattr(self, name, value)


@track_changes(exclude=["last_run_at"])
class Schedule(PortalModel):
    """How often a task runs by itself."""

    closed_to_limited = ("change",)

    task = models.CharField(max_length=100, unique=True, editable=False)
    enabled = models.BooleanField(default=True)
    interval_seconds = models.PositiveIntegerField(
        "interval",
        validators=[MinValueValidator(5), MaxValueValidator(366 * 86_400)],
        help_text="Seconds between runs: 3600 is hourly, 86400 daily.",
    )
    next_run_at = models.DateTimeField(
        "next run", default=timezone.now, help_text="UTC. Later runs keep to this time of day."
    )
    last_run_at = models.DateTimeField("last run", null=True, editable=False)

    class Meta:
        ordering = ["task"]
        default_permissions = ["change", "view"]
        constraints = [
            models.CheckConstraint(condition=Q(interval_seconds__gt=0), name="interval_positive")
        ]

    def __str__(self) -> str:
        return self.task

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.next_run_at = self.within_one_interval(timezone.now())
        super().save(*args, **kwargs)

    def within_one_interval(self, now: datetime) -> datetime:
        """The next run, brought forward by whole intervals if it is further away than one."""
        interval, wait = timedelta(seconds=self.interval_seconds), self.next_run_at - now
        return now + wait % interval if wait > interval else self.next_run_at

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        return Q()


class Heartbeat(PortalModel):
    """When a message last made it from beat, through the broker, to a worker of this queue."""

    queue = models.CharField(max_length=20, unique=True)
    seen_at = models.DateTimeField("last seen")

    class Meta:
        ordering = ["queue"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.queue
