from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q

from cloudsched.domain.capacity import project_of
from cloudsched.domain.places import PLACE, moves
from cloudsched.domain.snapshot import MAX_LONG_TEXT
from cloudsched.models import fields
from cloudsched.models.boot_state import BootState
from cloudsched.models.fields import AT_MOST, amount, optional_amount, optional_text
from cloudsched.models.groups import Group, VmDefaults
from portal.core.actor import current_user
from portal.core.errors import Conflict
from portal.core.fields import EncryptedField
from portal.core.models import PortalModel, track_changes
from portal.core.text import counted


@track_changes(
    exclude=["polled_at", "listed_place", *(field.name for field in BootState._meta.fields)]
)
class Cloud(VmDefaults, BootState, PortalModel):
    """One group's access to a project on a cloud, and its limits there."""

    owner_path = "group"
    SECRETS = ("password", "application_credential_secret")
    # What decides who receives those secrets.
    DESTINATION = ("cloud_type", "authurl", "cacertificate")

    group = models.ForeignKey(Group, models.CASCADE, related_name="clouds")
    name = fields.text("Unique in its group.")
    enabled = models.BooleanField(
        default=True, help_text="A disabled cloud offers no flavors. Its VMs still count."
    )
    priority = fields.priority("Clouds with lower numbers are tried first.")
    is_polled = models.BooleanField(
        "poll this cloud",
        default=True,
        help_text="Off for a cloud whose quotas and flavors are imported or typed in, and never "
        "go stale. An import turns it off.",
    )
    polled_at = models.DateTimeField(
        "data from", null=True, editable=False, help_text="The last good poll or import."
    )
    listed_place = models.JSONField(
        default=dict, editable=False, help_text="The settings with which its VMs were last listed."
    )

    cloud_type = fields.text(
        "openstack, amazon, or simulated for trying the scheduler out.", "type", default="openstack"
    )
    authurl = optional_text(
        "Keystone's URL, or an EC2 endpoint. To change it, enter the secret again.",
        "address",
        max_length=MAX_LONG_TEXT,
        validators=[fields.validate_authurl],
    )
    region = optional_text()
    project = optional_text("Clouds with one host, port, region and project share its quota.")
    project_id = optional_text("If set, logins use it instead of the project's name.", "project ID")
    project_domain_name = optional_text()
    project_domain_id = optional_text(label="project domain ID")
    username = optional_text("On EC2, the access key's ID.")
    user_id = optional_text("If set, logins use it instead of the user's name.", "user ID")
    user_domain_name = optional_text()
    user_domain_id = optional_text(label="user domain ID")
    password = EncryptedField(help_text="On EC2, the secret access key.")
    application_credential_id = optional_text(
        "OpenStack's alternative to a user name and password.", "application credential ID"
    )
    application_credential_name = optional_text(
        "Instead of its ID. It needs the user's name or ID too."
    )
    application_credential_secret = EncryptedField()
    interface = models.CharField(
        max_length=8,
        blank=True,
        choices=[(name, name) for name in ("public", "internal", "admin")],
        help_text="Which endpoints of OpenStack's catalogue to use. Empty is public.",
    )
    cacertificate = optional_text(
        "The path of the CA bundle that the cloud's certificate is checked with.",
        "CA bundle",
        max_length=MAX_LONG_TEXT,
    )

    cores_ctl = optional_amount(
        "The most cores for this group's own VMs. 0 closes the cloud. Nothing is booted unless "
        "this, the soft maximum or a quota limits the cores.",
        "cores control",
    )
    ram_ctl = optional_amount(
        "The most RAM, in MB, for this group's own VMs. Empty is no limit.", "RAM control"
    )
    cores_softmax = optional_amount(
        "The most cores for the whole project, foreign VMs included. Empty is no limit.",
        "soft maximum",
    )
    quota_cores = optional_amount("The project's. Empty is no limit.", "cores quota")
    quota_ram = optional_amount("The project's, in MB. Empty is no limit.", "RAM quota")
    quota_instances = optional_amount("The project's. Empty is no limit.", "instance quota")
    override_cores = optional_amount("Counts in place of the cores quota.", "cores override")
    override_ram = optional_amount("Counts in place of the RAM quota. In MB.", "RAM override")
    override_instances = optional_amount(
        "Counts in place of the instance quota.", "instance override"
    )

    vm_boot_volume = optional_text(
        'Such as {"GBs": 20, "GBs_per_core": 5}. Empty boots from local disk.',
        "boot volume",
        validators=[fields.validate_boot_volume],
    )
    spot_price = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0), AT_MOST],
        help_text="The highest bid, per hour. Empty or 0 starts VMs on demand.",
    )
    # Names and not relations, so that an exclusion outlasts a flavor's absence from one poll.
    excluded_flavors = fields.names("Flavors that are never started here.")
    excluded_metadata = fields.names("The group's metadata files that VMs here do without.")

    class Meta:
        ordering = ["group__name", "priority", "name"]
        constraints = [fields.unique_name("group", "a cloud", "cloud_name_unique")]

    def __str__(self) -> str:
        return f"{self.group}/{self.name}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Save, and discard what was polled if the cloud now has another address or project."""
        is_whole_edit = self.pk and not kwargs.get("update_fields")
        if stored := Cloud.objects.filter(pk=self.pk).first() if is_whole_edit else None:
            if faults := self._move_faults(stored):
                raise Conflict(*(f"{self}: {fault}" for fault in faults.values()))
            has_moved = self.place != stored.place
            if self.is_polled and (has_moved or not stored.is_polled):
                self.group.polls.filter(cloud=self).start_over()
            if self.is_polled and has_moved:
                self.polled_at = None
        super().save(*args, **kwargs)

    def clean(self) -> None:
        stored = Cloud.objects.filter(pk=self.pk).first()
        if fault := self.project_fault(stored):
            raise ValidationError({"project": fault})
        if not stored:
            return
        if self.group_id != stored.group_id:
            raise ValidationError("A cloud stays in its group. Add a cloud to the other instead.")
        if faults := self._move_faults(stored):
            raise ValidationError(faults)
        if secrets := self.redirected_secrets(stored):
            message = "The type, address or CA bundle has changed. Enter this again, or remove it."
            raise ValidationError(dict.fromkeys(secrets, message))

    @property
    def has_polled_quota(self) -> bool:
        """Whether polls fill the quota in. EC2 does not say what an account may start."""
        return self.is_polled and self.cloud_type != "amazon"

    @property
    def place(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in PLACE}

    @property
    def is_where_listed(self) -> bool:
        """Whether a call reaches the place of the stored VMs. After an edit, a poll must tell."""
        return self.listed_place in ({}, self.place)

    def _move_faults(self, stored: "Cloud") -> dict[str, str]:
        """Say of each setting that would lead away from the portal's VMs why it must stay."""
        home = stored.listed_place or stored.place
        moved = moves(home, self.place) if self.place != stored.place else []
        if not (vms := moved and stored.lives.managed().count()):
            return {}
        return {
            name: f"The portal has {counted(vms, 'VM')} where the {_label(name)} is "
            f"{home[name] or 'empty'}, and could never delete them from elsewhere. Retire them or "
            "take them over first, or add another cloud."
            for name in moved
        }

    def project_fault(self, stored: "Cloud | None") -> str:
        """Say why the acting user may not give the cloud this project, if they may not.

        Clouds of one project count each other's VMs, so joining one reveals another group's use
        and can have that group's VMs retired.
        """
        user, project = current_user(), project_of(self)
        if not (user and user.is_limited and project) or (stored and project_of(stored) == project):
            return ""
        others = Cloud.objects.filter(project=self.project).exclude(group__operators=user)
        if project in map(project_of, others):
            return "Another group uses this project. A user who is not limited can set that up."
        return ""

    def redirected_secrets(self, stored: "Cloud") -> list[str]:
        """The stored secrets that this edit would send to a new place. They must be typed again."""
        if all(getattr(self, name) == getattr(stored, name) for name in self.DESTINATION):
            return []
        # The same text entered again gives another ciphertext.
        kept = (name for name in self.SECRETS if getattr(self, name) == getattr(stored, name))
        return [name for name in kept if getattr(self, name)]


def _label(name: str) -> str:
    return next(str(field.verbose_name) for field in Cloud._meta.fields if field.name == name)


@track_changes()
class Flavor(PortalModel):
    """A size of VM that a cloud offers."""

    owner_path = "cloud__group"

    cloud = models.ForeignKey(Cloud, models.CASCADE, related_name="flavors")
    name = fields.text("Unique on its cloud.")
    flavor_id = fields.text("The cloud's own.", "flavor ID")
    cores = models.PositiveIntegerField(validators=[MinValueValidator(1), AT_MOST])
    ram = models.PositiveIntegerField(
        "RAM", validators=[MinValueValidator(1), AT_MOST], help_text="In MB."
    )
    disk = amount("In GB. The cloud's boot volume, if it has one, takes its place.")
    swap = amount("In GB.")
    architectures = optional_text("Those of the images that it runs, such as arm64. Empty is any.")

    class Meta:
        ordering = ["cloud_id", "cores", "ram", "name"]
        constraints = [
            fields.unique_name("cloud", "a flavor", "flavor_name_unique"),
            models.CheckConstraint(condition=Q(cores__gte=1, ram__gte=1), name="flavor_has_a_size"),
        ]

    def __str__(self) -> str:
        return f"{self.cloud.name}:{self.name}"

    def clean(self) -> None:
        stored = Flavor.objects.filter(pk=self.pk).first()
        for flavor in filter(None, [stored, self if self.cloud_id else None]):
            if flavor.cloud.is_polled:
                raise ValidationError(
                    f"The flavors of {flavor.cloud} are polled, so the next poll would undo this. "
                    "Exclude the flavor instead, or turn the cloud's polling off."
                )
