from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q

from cloudsched.domain.snapshot import MAX_CONTENT
from cloudsched.models import fields
from cloudsched.models.clouds import Cloud
from cloudsched.models.groups import Group
from cloudsched.models.metadata_checks import check
from portal.core.models import PortalModel, track_changes
from portal.core.validation import as_validation_error


@track_changes()
class MetadataFile(PortalModel):
    """A file that contextualises new VMs, on all of a group's clouds or on one."""

    owner_path = "group"

    group = models.ForeignKey(Group, models.CASCADE, related_name="metadata_files")
    cloud = models.ForeignKey(
        Cloud,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="metadata_files",
        help_text="Empty for all of the group's clouds.",
    )
    name = fields.text("Such as cvmfs.yaml. A name that holds .j2 makes it a Jinja2 template.")
    enabled = models.BooleanField(default=True)
    priority = fields.priority("Files with lower numbers come first.")
    mime_type = fields.text(
        "Such as cloud-config or ucernvm-config.", "MIME type", default="cloud-config"
    )
    content = models.TextField(
        blank=True,
        validators=[MaxLengthValidator(MAX_CONTENT)],
        help_text="Viewers can read it, so keep secrets out.",
    )

    class Meta:
        ordering = ["group__name", "priority", "name", "id"]
        constraints = [
            fields.unique_name(
                "group", "a file", "group_metadata_name_unique", condition=Q(cloud=None)
            ),
            fields.unique_name("cloud", "a file", "cloud_metadata_name_unique"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Save, and have the clouds that exclude a renamed file go on excluding it."""
        renamed = self.group.metadata_files.filter(pk=self.pk, cloud=None).exclude(name=self.name)
        for former in renamed.values_list("name", flat=True) if self.pk else ():
            for cloud in self.group.clouds.all():
                if former in cloud.excluded_metadata:
                    cloud.excluded_metadata = sorted(
                        {*cloud.excluded_metadata, self.name} - {former}
                    )
                    cloud.save(update_fields=["excluded_metadata"])
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.cloud and self.group_id and self.cloud.group_id != self.group_id:
            raise ValidationError({"cloud": f"{self.cloud} is not in the group {self.group}."})
        if self.group_id and len(self.content) <= MAX_CONTENT:
            with as_validation_error("content"):
                check(self)
