"""What APEL has of a month that went as job records, and the months that it must first clear."""

from django.db import models
from django.utils import timezone

from accounting.models.basis import HasBasis
from accounting.models.months import Month
from portal.core.models import PortalModel


class SentJobs(PortalModel):
    """The job records of one day that APEL has been given. It shows when one has gone since."""

    owner_path = "month__site"

    month = models.ForeignKey(Month, models.CASCADE, related_name="sent_jobs")
    day = models.DateField()
    # Eight bytes for each job, made from the site, id and end time by which APEL knows it.
    marks = models.BinaryField()

    class Meta:
        verbose_name_plural = "sent jobs"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["month", "day"], name="sent_jobs_unique")]

    def __str__(self) -> str:
        return f"Jobs of {self.day}"


class HeldMonth(HasBasis):
    """A month that is not published, since APEL would keep job records that are out of date."""

    owner_path = "month__site"

    month = models.OneToOneField(Month, models.CASCADE, related_name="held")
    since = models.DateTimeField(default=timezone.now)
    reason = models.TextField()
    site_names = models.JSONField(help_text="Those under which APEL has the month.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.month} is held"
