from django.db import models

from accounting.models.months import Month
from portal.core.models import PortalModel


class StoredSheet(PortalModel):
    """A copy of one UTC day's jobs as they were last summarised, in columns.

    A month's jobs are read from these far faster than from their rows. They can always be
    made again, so a backup leaves them out.
    """

    owner_path = "month__site"

    month = models.ForeignKey(Month, models.CASCADE, related_name="sheets", db_index=False)
    day = models.DateField()
    jobs = models.BinaryField(help_text="Their columns, compressed.")
    nodes = models.JSONField(help_text="The names that the jobs' numbers stand for.")
    clusters = models.JSONField(help_text="The same for clusters.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["month", "day"], name="one_sheet_a_day")]

    def __str__(self) -> str:
        return f"The jobs of {self.day}"
