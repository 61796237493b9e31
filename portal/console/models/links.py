"""Which objects of different apps describe the same computers."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounting.models import LogSource
from cloudsched.models import Group
from crr.models import Resource
from portal.core.models import PortalModel, track_changes


@track_changes()
class SourceLink(PortalModel):
    """The CRR resource on which a log source's jobs ran."""

    owner_path = "source__site"

    source = models.OneToOneField(
        LogSource, models.CASCADE, related_name="link", verbose_name="log source"
    )
    resource = models.ForeignKey(
        Resource,
        models.CASCADE,
        related_name="source_links",
        help_text="Its jobs are compared with this resource alone, and not with all the site's.",
    )

    class Meta:
        verbose_name = "log source link"
        ordering = ["source__site__name", "source__name"]

    def __str__(self) -> str:
        return f"{self.source} → {self.resource}"

    def clean(self) -> None:
        if self.source_id and self.resource_id and self.source.site_id != self.resource.site_id:
            raise ValidationError({"resource": f"Choose a resource of {self.source.site}."})


@receiver(post_save, sender=LogSource)
def unlink_moved_source(instance: LogSource, raw: bool, **_: Any) -> None:
    if not raw:
        SourceLink.objects.filter(source=instance).exclude(resource__site=instance.site_id).delete()


@track_changes()
class CloudLink(PortalModel):
    """The cloud group whose VMs a CRR resource declares."""

    owner_path = "resource__site"

    resource = models.OneToOneField(Resource, models.CASCADE, related_name="cloud_link")
    group = models.ForeignKey(
        Group,
        models.CASCADE,
        related_name="resource_links",
        verbose_name="cloud group",
        help_text="The resource's logical CPUs are compared with this group's ceilings.",
    )

    class Meta:
        verbose_name = "cloud group link"
        ordering = ["resource__site__name", "resource__name"]

    def __str__(self) -> str:
        return f"{self.resource} → {self.group}"
