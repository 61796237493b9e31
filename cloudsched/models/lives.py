from collections.abc import Collection, Iterable
from typing import Any, Self

from django.db import models
from django.utils import timezone

from cloudsched.domain.snapshot import MAX_LONG_TEXT
from cloudsched.models.clouds import Cloud
from cloudsched.models.fields import optional_amount, optional_text
from cloudsched.models.vms import VM
from portal.core.models import PortalModel
from portal.core.text import storable


def protect_living(collector: Any, field: Any, lives: Any, using: str) -> None:
    """Refuse to delete a cloud that has VMs of the portal's, which nobody would then delete."""
    if living := lives.filter(vm__isnull=False, is_manual=False):
        models.PROTECT(collector, field, living, using)
    models.CASCADE(collector, field, lives, using)


def lock_clouds(ids: Iterable[int]) -> None:
    """Lock these clouds' rows, as all who write a cloud's VMs or their lives must do first."""
    list(Cloud.objects.select_for_update().filter(pk__in=set(ids)).order_by("pk").values("pk"))


def _moment(help_text: str = "", label: str | None = None) -> Any:
    return models.DateTimeField(label, null=True, blank=True, help_text=help_text)


class VMLifeQuerySet(models.QuerySet["VMLife"]):
    def managed(self) -> "VMLifeQuerySet":
        """Those whose VMs are there, and are the portal's to delete."""
        return self.filter(vm__isnull=False, is_manual=False)


class VMLife(PortalModel):
    """A VM that the portal has booted or adopted, from the reason for it to its deletion.

    Only a VM that has one of these is ever drained or deleted. It outlasts the VM's own row.
    """

    class Origin(models.TextChoices):
        PLAN = "plan", "booted for a job"
        HAND = "hand", "booted by hand"
        ADOPTED = "adopted", "adopted"

    owner_path = "cloud__group"
    _as_loaded: dict[str, Any]

    cloud = models.ForeignKey(Cloud, protect_living, related_name="lives")
    vm = models.OneToOneField(VM, models.SET_NULL, null=True, blank=True, related_name="life")
    vmid = optional_text("The cloud's own.", "VM ID")
    name = optional_text(label="host name")
    origin = models.CharField(max_length=7, choices=Origin)
    flavor = optional_text()
    image = optional_text()
    network = optional_text()
    user = optional_text("Whose job it was booted for.")
    target_alias = optional_text("That of the job that it was booted for.")
    keep_alive = optional_amount("Seconds that it is kept when idle.")
    user_data = optional_text("The extra files that its job named.", max_length=MAX_LONG_TEXT)
    job_kind = optional_text("That of the jobs that it was booted for.", max_length=64)
    events = models.JSONField(default=list, help_text="What has happened to it, oldest first.")

    began_at = _moment(
        "When it was asked for or adopted. Empty until its boot has its turn.", "began"
    )
    up_at = _moment("When the cloud first listed it as up.")
    joined_at = _moment("When HTCondor first listed it.")
    has_failed = models.BooleanField(default=False, help_text="Its boot counts as a failed one.")
    is_manual = models.BooleanField(default=False, help_text="An operator has taken it over.")
    marked_at = _moment("When it was marked to retire.")
    drains = models.PositiveSmallIntegerField(default=0, help_text="How often it was drained.")
    drain_tried_at = _moment()
    drained_at = _moment("When its master was last told to stop.")
    is_killed = models.BooleanField(default=False, help_text="It is deleted, jobs or not.")
    delete_tried_at = _moment()
    deleted_at = _moment("When the cloud first agreed to delete it.")
    error = models.TextField(blank=True, help_text="Why the last drain or delete failed.")
    end_reason = optional_text("The cloud's own words, if it lists the VM as ended.")
    ended_at = _moment("When the cloud stopped listing it, or its boot was given up.", "ended")

    is_busy = models.BooleanField(default=False, help_text="It has run jobs since `counted_at`.")
    counted_at = _moment("How far its hours have been counted.")
    seconds = models.FloatField(default=0)
    busy_seconds = models.FloatField(default=0)

    objects = VMLifeQuerySet.as_manager()

    class Meta:
        verbose_name = "VM life"
        verbose_name_plural = "VM lives"
        ordering = ["-id"]
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["cloud", "vmid"], name="life_by_vmid"),
            models.Index(fields=["ended_at"], name="life_by_end"),
        ]

    def __str__(self) -> str:
        return self.name or self.vmid

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], **options: Any
    ) -> Self:
        life = super().from_db(db, field_names, values, **options)
        life._as_loaded = dict(zip(field_names, values, strict=True))
        return life

    def save_changes(self) -> None:
        """Write only the fields that have changed, since a cycle saves hundreds of lives."""
        stored = self._as_loaded
        changed = {
            name: getattr(self, name) for name in stored if getattr(self, name) != stored[name]
        }
        self.save(update_fields=changed)
        stored |= changed

    def note(self, text: str) -> None:
        """Add an event, unless it repeats the last one. The caller saves."""
        text = storable(text)
        if not self.events or self.events[-1]["text"] != text:
            event = {"at": timezone.now().isoformat(timespec="seconds"), "text": text}
            self.events = [*self.events, event]

    def cancel_retirement(self) -> None:
        self.marked_at = self.drain_tried_at = self.drained_at = self.delete_tried_at = None
        self.drains, self.is_killed, self.error = 0, False, ""

    @property
    def is_being_deleted(self) -> bool:
        """Whether the cloud has agreed to that, or has been asked and has not answered yet."""
        is_asked = self.delete_tried_at and not (self.error or self.cloud.group.restored_at)
        return bool(self.deleted_at or is_asked)

    @property
    def state(self) -> str:
        if self.vm:
            return "deleting" if self.deleted_at else self.vm.state
        if not self.began_at and not self.ended_at:
            return "requested"
        return "failed" if self.has_failed else "gone"


class VMHours(PortalModel):
    """The hours that the portal's VMs had on one cloud in one month, and how many ran jobs."""

    owner_path = "cloud__group"

    cloud = models.ForeignKey(Cloud, models.CASCADE, related_name="hours")
    month = models.CharField(max_length=7, help_text="YYYY-MM, in UTC.")
    seconds = models.FloatField(default=0)
    busy_seconds = models.FloatField(default=0)

    class Meta:
        verbose_name = verbose_name_plural = "VM hours"
        ordering = ["-month", "cloud__group__name", "cloud__name"]
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint(fields=["cloud", "month"], name="hours_by_month")]

    def __str__(self) -> str:
        return f"{self.cloud} in {self.month}"

    @property
    def hours(self) -> float:
        return round(self.seconds / 3600, 2)

    @property
    def busy_hours(self) -> float:
        return round(self.busy_seconds / 3600, 2)

    @property
    def busy_percent(self) -> float:
        return round(100 * self.busy_seconds / self.seconds, 1) if self.seconds else 0
