from django.db import models

from accounting.domain.zones import Offset
from accounting.models.sources import LogSource
from portal.core.models import PortalModel


class ClockOffset(PortalModel):
    """How far ahead of UTC a source's times with no zone were on a day, as exact ones showed."""

    owner_path = "source__site"

    source = models.ForeignKey(LogSource, models.CASCADE, related_name="clock_offsets")
    day = models.DateField()
    time = models.BigIntegerField(help_text="The end of a job that showed it, in epoch seconds.")
    seconds = models.IntegerField()

    class Meta:
        ordering = ["time"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["source", "day", "seconds"], name="clock_offset_unique")
        ]

    def __str__(self) -> str:
        return f"The clock of {self.source} on {self.day}"

    @property
    def offset(self) -> Offset:
        return Offset(self.time, self.seconds)
