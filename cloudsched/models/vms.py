from django.db import models
from django.db.models import Q
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.domain.vm_states import vm_state
from cloudsched.models.clouds import Cloud
from cloudsched.models.fields import amount, optional_amount, optional_text, text
from portal.core.models import PortalModel


class VM(PortalModel):
    """A virtual machine that a cloud lists, or that the scheduler says it has booted."""

    owner_path = "cloud__group"

    cloud = models.ForeignKey(Cloud, models.CASCADE, related_name="vms")
    vmid = text("The cloud's own.", "VM ID")
    name = optional_text(label="host name")
    flavor = optional_text("Its flavor's name.")
    foreign = models.BooleanField(
        default=False, help_text="Not the group's own. It uses the project's quota all the same."
    )
    state = models.CharField(
        max_length=12,
        blank=True,
        choices=[(state.value, state.value) for state in VmState],
        help_text="A foreign VM may have none.",
    )
    status = optional_text("In Nova's words. Empty until a poll has seen the VM.", "cloud status")
    job_slots = optional_amount("Its dynamic slots in HTCondor. Empty until it has registered.")
    fault = optional_text("The cloud's own words for an error.")
    dns_names = models.JSONField("DNS names", default=list, blank=True)
    machine = optional_text("Its name in HTCondor, once it has registered.")
    has_slots = models.BooleanField(default=False, help_text="HTCondor lists it now.")
    since = models.DateTimeField(default=timezone.now, help_text="Its last change of state.")
    ran_job = models.BooleanField("has run a job", default=False)
    target_alias = optional_text("That of the job that it was booted for.")
    keep_alive = optional_amount("Seconds that it is kept when idle, if its job asked for that.")
    updater = optional_text("Who marked it to retire, if anyone has.", "retired by")
    cores = amount("Counts only if the cloud lists no flavor of that name.")
    ram = amount("In MB. Counts only if the cloud lists no flavor of that name.", "RAM")
    reported_at = models.DateTimeField(
        null=True, blank=True, help_text="When the scheduler said that it had booted this VM."
    )

    class Meta:
        verbose_name = "VM"
        ordering = ["cloud_id", "vmid"]
        permissions = [("launch_vm", "Can read the secrets that launching a VM needs")]
        constraints = [
            models.UniqueConstraint(fields=["cloud", "vmid"], name="vm_id_unique"),
            models.CheckConstraint(
                condition=Q(foreign=True) | ~Q(state=""), name="own_vm_has_a_state"
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.vmid

    def state_by_facts(self, *, manual: bool) -> VmState:
        """The state of an own VM, by what polls have found."""
        return vm_state(
            # Without a status, only HTCondor has spoken of it, which shows that it is up.
            self.status or ("ERROR" if self.state == VmState.ERROR else "ACTIVE"),
            manual=manual,
            retiring=bool(self.updater) or self.state == VmState.RETIRING,
            registered=self.job_slots is not None,
            busy=bool(self.job_slots),
        )
