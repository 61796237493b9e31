from importlib import resources
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q

from cloudsched.domain.snapshot import MAX_LONG_TEXT
from cloudsched.models.fields import optional_amount, optional_text, text
from portal.core.errors import Refusal
from portal.core.fields import EncryptedField
from portal.core.models import Owner, track_changes

if TYPE_CHECKING:
    from cloudsched.models.vms import VM

JOIN_FILE = "join-pool.yaml.j2"


def join_file_content() -> str:
    return (resources.files("cloudsched.models") / JOIN_FILE).read_text("utf-8")


class VmDefaults(models.Model):
    """What a new VM gets unless its job says otherwise. A cloud's values beat its group's."""

    default_flavor = optional_text("A flavor's name. Jobs that name none get only this one.")
    default_image = optional_text("The image that VMs boot from, by name or ID.")
    default_keep_alive = optional_amount("Seconds that an idle VM is kept after its last job.")
    default_keyname = optional_text("The SSH key pair that may log in as root.", "default key pair")
    default_network = optional_text("The network that VMs join, by name or ID. On EC2, a subnet.")
    default_security_groups = optional_text("Separated by commas.", max_length=MAX_LONG_TEXT)

    class Meta:
        abstract = True


@track_changes(exclude=["restored_at"])
class Group(VmDefaults, Owner):
    """An HTCondor pool's jobs, and the clouds that may start VMs for them."""

    HAS_POLLED_POOL = Q(is_polled=True) & ~Q(htcondor_fqdn="", htcondor_container_hostname="")

    name = text("As jobs give it in their requirements, and as its VMs' names begin.", unique=True)
    is_polled = models.BooleanField(
        "poll HTCondor",
        default=True,
        help_text="Off for a group whose jobs come from a snapshot. An import turns it off.",
    )
    is_scheduled = models.BooleanField(
        "boot and delete VMs",
        default=False,
        help_text="The portal carries out this group's plan itself. It drains and deletes only "
        "VMs that it has booted, or that an operator has adopted.",
    )
    restored_at = models.DateTimeField(
        null=True,
        editable=False,
        help_text="Set by a restore. Nothing is booted, drained or deleted until it is resumed.",
    )
    htcondor_fqdn = optional_text("The central manager, which VMs join.", "HTCondor host")
    htcondor_container_hostname = optional_text(
        "The name to poll instead, when HTCondor runs in a container.", "HTCondor container host"
    )
    htcondor_token = EncryptedField(
        "HTCondor token",
        help_text="The portal's own IDTOKEN. Polls need READ access, and draining VMs needs "
        "ADMINISTRATOR too.",
    )
    htcondor_schedds = optional_text(
        "The schedds that have its jobs, by name and separated by commas. Empty reads all.",
        "schedds",
        max_length=MAX_LONG_TEXT,
    )
    submitters = optional_text(
        "The members' accounts, separated by commas. With no submitter at all, any job counts.",
        max_length=MAX_LONG_TEXT,
    )
    htcondor_other_submitters = optional_text(
        "Other accounts whose jobs count, separated by commas. ALL means anyone.",
        "other submitters",
        max_length=MAX_LONG_TEXT,
    )
    worker_token = EncryptedField(
        help_text="The IDTOKEN with which VMs join the pool. Give it a lifetime, and no more "
        "than READ, ADVERTISE_MASTER and ADVERTISE_STARTD."
    )
    worker_cert = EncryptedField(
        "worker certificate",
        multiline=True,
        help_text="In PEM form, if VMs need one to join HTCondor.",
    )
    worker_key = EncryptedField(multiline=True, help_text="That certificate's key, in PEM form.")

    class Meta:
        verbose_name = "cloud group"
        ordering = ["name"]
        permissions = [("import_snapshot", "Can import a snapshot of cloud groups")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        stored = Group.objects.filter(pk=self.pk).first() if self.pk else None
        super().save(*args, **kwargs)
        if not stored:
            return
        has_moved = stored.pool_address != self.pool_address
        if has_moved or stored.is_polled != self.is_polled:
            self.polls.filter(cloud=None).start_over()
        if stored.has_polled_pool and (has_moved or not self.is_polled):
            self.job_rows.all().delete()  # or VMs would be booted for them for ever
        if self.is_scheduled and not stored.is_scheduled and not self.metadata_files.exists():
            self.add_join_file()

    def clean(self) -> None:
        stored = Group.objects.filter(pk=self.pk).first()
        if not stored or stored.name != self.name:
            self._check_name()
        if stored and (fault := self.move_fault(stored)):
            raise ValidationError(fault)

    def _check_name(self) -> None:
        # Jobs name their group in any letter case, so this group would be given the other's.
        namesakes = Group.objects.filter(name__iexact=self.name).exclude(name=self.name)
        if namesakes.exclude(pk=self.pk).exists():
            raise ValidationError({"name": "Another group has this name, in other letter case."})

    def move_fault(self, stored: "Group") -> str:
        """Say why the group cannot move to this pool, if it cannot."""
        if self.pool_address in ("", stored.pool_address):
            return ""
        # In another pool these VMs would have no slots, which is when a VM is deleted.
        busy = {"vms__life__is_manual": False, "vms__job_slots__gt": 0}
        if self.polls.filter(cloud=None, failures=0) and self.clouds.filter(**busy):
            return (
                f"The portal's VMs are running jobs of the pool at {stored.pool_address}. "
                "Retire them, or take them over by hand, before the group moves to another."
            )
        return ""

    def add_join_file(self) -> bool:
        """Add the metadata file that joins VMs to the pool. Says whether the group lacked it."""
        values = {"content": join_file_content(), "priority": 100}  # HTCondor is started last
        return self.metadata_files.get_or_create(defaults=values, name=JOIN_FILE, cloud=None)[1]

    @property
    def has_polled_pool(self) -> bool:
        return self.is_polled and bool(self.pool_address)

    @property
    def vms(self) -> models.QuerySet["VM"]:
        return apps.get_model("cloudsched", "VM").objects.filter(cloud__group=self)

    @property
    def all_submitters(self) -> list[str]:
        """The accounts whose jobs count. With none, anyone's do."""
        names = f"{self.submitters},{self.htcondor_other_submitters}".replace(",", " ").split()
        return [] if "ALL" in names else names

    @property
    def pool_address(self) -> str:
        return self.htcondor_container_hostname or self.htcondor_fqdn


def groups_named(name: str | None) -> models.QuerySet[Group]:
    """The group that a command names, or else all."""
    groups = Group.objects.filter(name=name) if name else Group.objects.all()
    if name and not groups.exists():
        raise Refusal(f"There is no cloud group {name}.")
    return groups
