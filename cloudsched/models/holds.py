from django.db import models

from cloudsched.models.clouds import Cloud
from cloudsched.models.fields import optional_text
from portal.core.models import PortalModel


class Hold(PortalModel):
    """A flavor that a cloud has refused, or a kind of job whose VMs there never got one."""

    GIVEN_UP_AFTER = 3  # rounds of VMs for the same jobs

    owner_path = "cloud__group"

    cloud = models.ForeignKey(Cloud, models.CASCADE, related_name="holds")
    flavor = optional_text()
    job_kind = optional_text(max_length=64)
    jobs = models.PositiveBigIntegerField(default=0, help_text="How many were waiting.")
    failures = models.PositiveIntegerField()
    booted_at = models.DateTimeField(help_text="When the last VM that failed was asked for.")
    failed_at = models.DateTimeField()
    until = models.DateTimeField()
    reason = models.TextField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["cloud", "flavor", "job_kind"], name="one_hold_on_each")
        ]

    def __str__(self) -> str:
        return f"{self.cloud}: {self.reason}"
