from datetime import date

from django.db import models

from accounting.domain.periods import add_months
from portal.core.models import PortalModel, Site


class Month(PortalModel):
    """A site's UTC month: the unit in which jobs are summarised, published and removed."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.PROTECT, related_name="months")
    month = models.DateField(help_text="Its first day.")
    frozen = models.BooleanField(
        default=False, help_text="Its jobs have been removed, so its summaries are final."
    )
    revision = models.PositiveBigIntegerField(
        default=0, help_text="Goes up whenever its jobs or summaries change."
    )
    # What summarising still owes: the days, counted from 1970, whose jobs have changed, and all of
    # them if the rules and benchmarks no longer have this digest.
    stale_days = models.JSONField(default=list, editable=False)
    basis = models.CharField(max_length=32, blank=True, editable=False)

    class Meta:
        ordering = ["-month", "site_id"]
        constraints = [
            models.UniqueConstraint(fields=["site", "month"], name="month_unique"),
        ]

    def __str__(self) -> str:
        return f"{self.site} {self.label}"

    @property
    def label(self) -> str:
        return f"{self.month:%Y-%m}"

    @property
    def span(self) -> tuple[date, date]:
        """Its first day, and that of the next month."""
        return self.month, add_months(self.month, 1)
