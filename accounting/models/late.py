from django.db import models

from accounting.domain.entries import MAX_ID_LENGTH
from accounting.models.fields import JobIdField
from accounting.models.jobs import BulkRow, arc_id_field
from accounting.models.months import Month


class LateRecord(BulkRow):
    """The key of a job or CE record that came for a frozen month, and holds no personal data.

    With it, the record counts as late only once, and only until it has been taken in.
    Its site is the one that would store it, which after a source's move is not the month's.
    """

    month = models.ForeignKey(Month, models.CASCADE, related_name="late_records", db_index=False)
    kind = models.CharField(max_length=9, choices=[("job", "Job"), ("ce_record", "CE record")])
    time = models.BigIntegerField(help_text="A job's end or a CE record's time, in epoch seconds.")
    job_id = JobIdField(max_length=MAX_ID_LENGTH)
    array_index = models.IntegerField(db_default=0)
    arc_id = arc_id_field()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["month", "kind", "time", "job_id", "array_index"], name="late_record_unique"
            )
        ]

    def __str__(self) -> str:
        return f"Late record {self.job_id}"
