from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from portal.core.models import PortalModel, Site, track_changes


@track_changes(exclude=["clock_believed_at", "clock_doubted_at"])
class Retention(PortalModel):
    """How long a site's jobs, which are personal data, are kept. With none, they are all kept."""

    owner_path = "site"

    site = models.OneToOneField(Site, models.CASCADE, related_name="retention")
    months = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(600)],
        help_text="Whole months kept before the current one. Older jobs are removed for good, "
        "and their summaries are frozen.",
    )
    # The last time of day that retention went by, and the first one since that seemed too late.
    clock_believed_at = models.DateTimeField(default=timezone.now, editable=False)
    clock_doubted_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "retention period"
        ordering = ["site_id"]

    def __str__(self) -> str:
        return f"{self.site}: {self.months} months"
