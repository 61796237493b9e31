"""Shares and access points, which exist only within their resource."""

from typing import Any, ClassVar

from django.db import models

from crr.domain import rules
from crr.domain.entries import ACCESS_POINT, SHARE
from crr.models.base import EntryModel, not_negative, optional_number, text_list
from crr.models.resources import Resource
from portal.core.models import track_changes
from portal.core.validation import as_validation_error


class Part(EntryModel):
    owner_path = "resource__site"
    part_of = "resource"

    resource: Any
    resource_id: int

    class Meta:
        abstract = True
        ordering = ["resource_id", "position", "id"]
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(fields=["resource", "name"], name="%(class)s_name_unique")
        ]

    def siblings(self) -> models.QuerySet[Any]:
        return type(self)._default_manager.filter(models.Q(resource=self.resource_id))

    def note_change(self) -> None:
        self.resource.note_change()

    @property
    def site_id(self) -> int:
        return self.resource.site_id

    @property
    def resource_version(self) -> int:
        return self.resource.version


@track_changes()
class Share(Part):
    """A part of a resource with limits and VOs of its own; most often a batch queue."""

    kind = SHARE

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="shares")
    type = models.CharField(blank=True, help_text="Most often queue.")
    max_walltime_minutes = optional_number(
        "The longest wall-clock time of a single-core job, in minutes.", "wall time (minutes)"
    )
    max_cputime_minutes = optional_number(
        "The most CPU time for a single-core job, in minutes.", "CPU time (minutes)"
    )
    max_main_memory_gb = optional_number(
        "The most physical memory per processor, in GB.", "memory (GB)"
    )
    assigned_vos = text_list("The VOs that may use it. With none, the resource's may.", "VOs")

    class Meta(Part.Meta):
        constraints = [
            *Part.Meta.constraints,
            not_negative(
                "share_numbers_not_negative",
                "max_walltime_minutes",
                "max_cputime_minutes",
                "max_main_memory_gb",
            ),
        ]


@track_changes()
class AccessPoint(Part):
    """A set of compute elements that differ only in their URLs."""

    kind = ACCESS_POINT

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="access_points")
    endpoint_urls = text_list(
        "One for each compute element, such as condor://ce01.example.org:9619.", "endpoint URLs"
    )
    flavour = models.CharField(blank=True, help_text="Such as ARC-CE or HTCondor-CE.")
    version = models.CharField(blank=True, help_text="Of the compute element, such as 6.20.")
    # Names, not a relation, so that one page or request can add a share and limit access to it.
    shares = text_list("The names of the shares that it reaches. With none, it reaches them all.")

    def clean(self) -> None:
        """Refuse shares that the resource lacks, and follow those that are renamed."""
        resource = getattr(self, "resource", None)
        if resource is None or not isinstance(self.shares, list) or not self.shares:
            return  # `clean_fields` reports what is not a list
        fates = resource.share_fates
        if fates is None:
            fates = {name: name for name in resource.shares.values_list("name", flat=True)}
        with as_validation_error("shares"):
            rules.check_shares_exist(self.shares, fates)
            self.shares = rules.shares_after(self.name, self.shares, fates)
