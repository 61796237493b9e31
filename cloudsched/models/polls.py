from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from cloudsched.models.clouds import Cloud
from cloudsched.models.groups import Group
from portal.core.models import PortalModel


def stale_before(now: datetime) -> datetime:
    """Give the time before which a poll is too old to act on."""
    return now - timedelta(seconds=settings.POLL_STALE_SECONDS)


class PollQuerySet(models.QuerySet["Poll"]):
    def active(self) -> "PollQuerySet":
        """Without those whose polling has been turned off since."""
        pool = Q(cloud=None, group__in=Group.objects.filter(Group.HAS_POLLED_POOL))
        return self.filter(pool | Q(cloud__is_polled=True)).select_related("group", "cloud__group")

    def failing(self) -> "PollQuerySet":
        return self.active().filter(failures__gt=0)

    def doubtful(self) -> "PollQuerySet":
        """Those that fail, and those whose last success is too old for its data to count."""
        too_old = Q(succeeded_at__lt=stale_before(timezone.now()))
        return self.active().filter(Q(failures__gt=0) | too_old)

    def start_over(self) -> None:
        """Discard what has been read, and the reply of any poll that is under way."""
        now = timezone.now()
        parts = "read_at", "faults", "catalogue", "unlisted", "images", "unread_schedds"
        emptied: dict[str, Any] = {name: {} for name in parts}
        self.update(started_at=now, due_at=now, succeeded_at=None, **emptied)


class Poll(PortalModel):
    """How the polling of one cloud, or of one group's HTCondor pool, is going."""

    owner_path = "group"

    group = models.ForeignKey(Group, models.CASCADE, related_name="polls")
    cloud = models.OneToOneField(
        Cloud, models.CASCADE, null=True, help_text="None for the group's HTCondor pool."
    )
    started_at = models.DateTimeField("last try")
    succeeded_at = models.DateTimeField(
        "last success", null=True, help_text="When the poll began that the stored data is from."
    )
    due_at = models.DateTimeField("next try", default=timezone.now)
    failures = models.PositiveIntegerField(default=0, help_text="Since the last success.")
    error = models.TextField(blank=True, help_text="Why the last try failed.")
    # Both by part of the reply, such as "flavors", since the parts have intervals of their own.
    read_at = models.JSONField(default=dict, editable=False)
    faults = models.JSONField(default=dict, editable=False)

    catalogue = models.JSONField(
        default=dict,
        editable=False,
        help_text="The names of images, networks and key pairs, by ID.",
    )
    unlisted = models.JSONField(
        default=dict, editable=False, help_text="Why one of those kinds could not be listed."
    )
    images = models.JSONField(
        default=dict, editable=False, help_text="What each image asks of a flavor, by ID."
    )
    unread_schedds = models.JSONField(
        default=dict, editable=False, help_text="Why a schedd could not be read, by its name."
    )

    objects = PollQuerySet.as_manager()

    class Meta:
        ordering = ["group__name", "cloud__name"]
        default_permissions = ["view"]
        permissions = [("run_poll", "Can test a connection and poll now")]
        constraints = [
            models.UniqueConstraint(
                fields=["group"], condition=Q(cloud=None), name="one_poll_for_each_pool"
            )
        ]

    def __str__(self) -> str:
        return str(self.cloud or f"HTCondor pool of {self.group}")

    @property
    def source(self) -> Cloud | Group:
        """Where an operator mends this poll."""
        return self.cloud or self.group

    @property
    def set_aside(self) -> list[str]:
        """The items of the last good reply that do not count, each with its cause."""
        return [fault for part in self.faults.values() for fault in part]

    @property
    def omissions(self) -> list[str]:
        unread = (f"schedd {name}: {why}" for name, why in self.unread_schedds.items())
        return [*unread, *self.set_aside]

    @property
    def is_stale(self) -> bool:
        """Whether the last success is too old for its data to count."""
        return bool(self.succeeded_at and self.succeeded_at < stale_before(timezone.now()))

    @property
    def state(self) -> str:
        if self.failures:
            return "failing"
        if not self.succeeded_at:
            return "waiting"
        if self.is_stale:
            return "stale"
        return "partly read" if self.omissions else "good"
