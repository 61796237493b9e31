"""What the portal keeps about corrections, so that one that is cut short can be carried on."""

from pathlib import Path
from typing import Any

from django.db import models

from accounting.domain.log_formats import format_choices
from accounting.models.months import Month
from accounting.models.sources import MAX_CLUSTER_LENGTH, LogSource
from portal.core.files import data_folder
from portal.core.models import PortalModel, Site

MAY_FORGET = "accounting.delete_logsource"
MAY_CHANGE_SITE = MAY_FORGET  # as one site loses the source and its jobs
MAY_REPLACE = "accounting.change_logsource"
MAY_THAW = "accounting.change_retention"
COPY_SUFFIX = ".forgotten.gz"


class Placement(PortalModel):
    """The cluster in which a source's jobs and CE records lie. With no row, the unnamed one."""

    owner_path = "source__site"

    source = models.OneToOneField(LogSource, models.CASCADE, related_name="placement")
    cluster = models.CharField(max_length=MAX_CLUSTER_LENGTH, blank=True)
    is_moving = models.BooleanField(default=False, help_text="Some may lie in other clusters.")
    former_site = models.ForeignKey(
        Site,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="departures",
        help_text="The site that the source has left, for as long as some may still lie there.",
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Placement of {self.source}"


class FrozenShare(PortalModel):
    """A frozen month counts jobs of a source that has since changed its time zone or its site.

    Read again, they would come to lie outside that month, and so count twice.
    """

    owner_path = "month__site"

    source = models.ForeignKey(LogSource, models.CASCADE, related_name="frozen_shares")
    month = models.ForeignKey(Month, models.CASCADE, related_name="frozen_shares")
    time_zone = models.CharField(max_length=64, help_text="In which those jobs had been read.")

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["source", "month"], name="frozen_share_unique")
        ]

    def __str__(self) -> str:
        return f"Jobs of {self.source} in {self.month}"


def protect_while_unfinished(
    collector: Any, field: Any, forgettings: "models.QuerySet[Any]", using: str
) -> None:
    """Keep a source until its forgetting, which needs it to find the jobs, has finished."""
    if unfinished := forgettings.filter(finished_at=None):
        models.PROTECT(collector, field, unfinished, using)
    models.SET_NULL(collector, field, forgettings, using)


class Forgetting(PortalModel):
    """One time that a source's jobs and CE records were removed, with the copy that was saved."""

    owner_path = "site"

    site = models.ForeignKey(Site, models.CASCADE, related_name="forgettings")
    source = models.ForeignKey(
        LogSource, protect_while_unfinished, null=True, blank=True, related_name="forgettings"
    )
    source_name = models.CharField(
        max_length=100, blank=True, help_text="Empty for jobs and CE records that had no source."
    )
    format = models.CharField(max_length=10, choices=format_choices, blank=True)
    month = models.DateField(null=True, blank=True, help_text="Empty for all months.")
    deletes_source = models.BooleanField(default=False)
    # It took the source off the schedule, and nothing has put it back since.
    keeps_source_off = models.BooleanField(default=False, editable=False)
    jobs = models.BigIntegerField(default=0)
    ce_records = models.BigIntegerField("CE records", default=0)
    copy_bytes = models.BigIntegerField(default=0, editable=False)
    earliest_time = models.BigIntegerField(null=True, editable=False)  # of what the copy holds
    requested_at = models.DateTimeField("requested", auto_now_add=True)
    finished_at = models.DateTimeField("finished", null=True, editable=False)
    read_back_to = models.ForeignKey(
        LogSource, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    read_back_at = models.DateTimeField(
        "read back", null=True, editable=False, help_text="When all of the copy was last stored."
    )

    class Meta:
        verbose_name = "set of forgotten jobs"
        verbose_name_plural = "sets of forgotten jobs"
        ordering = ["-id"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        month = f", {self.month:%Y-%m}" if self.month else ""
        return f"{self.source_name or 'No source'} of {self.site}{month}"

    @property
    def copy(self) -> Path | None:
        """The saved copy, unless there was nothing to save or retention has removed it."""
        return self.copy_path if self.copy_bytes else None

    @property
    def copy_path(self) -> Path:
        return (
            data_folder("forgotten") / f"{self.requested_at:%Y%m%d-%H%M%S}-{self.pk}{COPY_SUFFIX}"
        )
