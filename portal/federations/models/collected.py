"""The last good data of each collected site, and how its collection is going."""

from datetime import datetime, timedelta
from typing import ClassVar

from django.db import models

from portal.core.models import PortalModel
from portal.federations.domain.pledges import Promise
from portal.federations.models.members import CollectedSite

NOT_COLLECTED_AFTER = timedelta(days=1)
STALE_AFTER = timedelta(days=7)


class Collected(PortalModel):
    title: ClassVar[str]

    collected_at = models.DateTimeField(
        null=True, help_text="When the site last gave or confirmed this data."
    )
    error = models.TextField(blank=True, help_text="Why the last try failed.")
    # What the next request is conditional on, for as long as the question is the same.
    question = models.TextField(blank=True)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)

    class Meta:
        abstract = True
        default_permissions = ()

    def problem(self, now: datetime) -> str:
        """Why this data may be out of date; empty if it is fresh."""
        if self.collected_at is None:
            return f"Its {self.title} has never been collected. {self.error}".strip()
        if self.error or now - self.collected_at > NOT_COLLECTED_AFTER:
            since = f"{self.collected_at:%Y-%m-%d %H:%M} UTC"
            return f"Its {self.title} was last collected at {since}. {self.error}".strip()
        return ""


class CollectedCrr(Collected):
    title = "CRR file"

    site = models.OneToOneField(CollectedSite, models.CASCADE, related_name="crr")
    published_at = models.DateTimeField(null=True, help_text="The latest publication_time in it.")
    logical_cpus = models.BigIntegerField(null=True)
    capacity_hs06 = models.FloatField(null=True)
    resource_names = models.JSONField(default=list)
    # The site's resources in each version of the format. It is text, to keep the keys in order.
    versions = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"CRR file of {self.site}"

    def problem(self, now: datetime) -> str:
        if problem := super().problem(now):
            return problem
        if self.published_at and now - self.published_at > STALE_AFTER:
            return f"Its CRR file is stale: it was published on {self.published_at:%Y-%m-%d}."
        return ""


class CollectedUsage(Collected):
    title = "usage"

    site = models.OneToOneField(CollectedSite, models.CASCADE, related_name="usage")
    pledges = models.JSONField(default=list, help_text="The site's own.")

    def __str__(self) -> str:
        return f"Usage of {self.site}"

    @property
    def promises(self) -> list[Promise]:
        return [Promise(**pledge) for pledge in self.pledges]


class CollectedWork(PortalModel):
    """A collected site's work for one VO in one month, as its own portal has worked it out."""

    usage = models.ForeignKey(CollectedUsage, models.CASCADE, related_name="work")
    month = models.DateField()
    vo = models.CharField(max_length=255, blank=True)
    delivered_hours = models.FloatField()
    reported_hours = models.FloatField()
    unsent_hours = models.JSONField(default=dict)
    jobs_without_benchmark = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["usage", "month", "vo"], name="collected_work_unique")
        ]

    def __str__(self) -> str:
        return f"{self.vo}, {self.month:%Y-%m}"


def collected_parts(site: CollectedSite) -> list[CollectedCrr | CollectedUsage]:
    """What is collected from this site. A part that has not been tried yet is an unsaved row."""
    crr = getattr(site, "crr", None) or CollectedCrr()
    return [crr, getattr(site, "usage", None) or CollectedUsage()] if site.portal_url else [crr]
