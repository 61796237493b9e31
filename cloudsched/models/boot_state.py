from django.db import models


class BootState(models.Model):
    """How the portal's boots on a cloud have gone. Only the scheduler writes these fields."""

    boot_failures = models.PositiveIntegerField(
        default=0, editable=False, help_text="Failed boots since a VM last came up."
    )
    boot_error = models.TextField(blank=True, editable=False, help_text="Why the last one failed.")
    boot_failed_at = models.DateTimeField(null=True, editable=False)
    boot_retry_at = models.DateTimeField(
        null=True, editable=False, help_text="No boot is tried before this."
    )
    never_joined = models.PositiveIntegerField(
        default=0, editable=False, help_text="VMs in a row that never joined the pool."
    )
    never_worked = models.PositiveIntegerField(
        default=0, editable=False, help_text="Rounds of VMs in a row that never got a job."
    )
    paused_at = models.DateTimeField(
        null=True, editable=False, help_text="Nothing is booted until an operator resumes."
    )

    class Meta:
        abstract = True
