from django.db import models
from django.db.models import Q

from cloudsched.domain.snapshot import MAX_LONG_TEXT, MAX_TEXT
from cloudsched.models.fields import optional_amount, optional_text
from portal.core.fields import EncryptedField
from portal.core.models import Owner, track_changes


class VmDefaults(models.Model):
    """What a new VM gets unless its job says otherwise. A cloud's values beat its group's."""

    default_flavor = optional_text("A flavor's name. Jobs that name none get only this one.")
    default_image = optional_text("The image that VMs boot from.")
    default_keep_alive = optional_amount("Seconds that an idle VM is kept after its last job.")
    default_keyname = optional_text("The SSH key pair that may log in as root.", "default key pair")
    default_network = optional_text("The network that VMs join.")
    default_security_groups = optional_text("Separated by commas.", max_length=MAX_LONG_TEXT)

    class Meta:
        abstract = True


@track_changes()
class Group(VmDefaults, Owner):
    """An HTCondor pool's jobs, and the clouds that may start VMs for them."""

    HAS_POLLED_POOL = Q(is_polled=True) & ~Q(htcondor_fqdn="", htcondor_container_hostname="")

    name = models.CharField(
        max_length=MAX_TEXT,
        unique=True,
        help_text="As jobs give it in their requirements, and as its VMs' names begin.",
    )
    is_polled = models.BooleanField(
        "poll HTCondor",
        default=True,
        help_text="Off for a group whose jobs come from a snapshot. An import turns it off.",
    )
    htcondor_fqdn = optional_text("The central manager, which VMs join.", "HTCondor host")
    htcondor_container_hostname = optional_text(
        "The name to poll instead, when HTCondor runs in a container.", "HTCondor container host"
    )
    htcondor_token = EncryptedField(
        "HTCondor token", help_text="An IDTOKEN with READ access, if the pool asks for one."
    )
    submitters = optional_text(
        "The members' accounts, separated by commas. With no submitter at all, any job counts.",
        max_length=MAX_LONG_TEXT,
    )
    htcondor_other_submitters = optional_text(
        "Other accounts whose jobs count, separated by commas. ALL means anyone.",
        "other submitters",
        MAX_LONG_TEXT,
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

    @property
    def pool_address(self) -> str:
        return self.htcondor_container_hostname or self.htcondor_fqdn
