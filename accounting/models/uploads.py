"""Logs that were sent to the portal, and have not been read yet."""

from pathlib import Path

from django.db import models
from django.utils import timezone

from accounting.models.sources import LogSource
from portal.core.files import data_folder
from portal.core.models import PortalModel


class Upload(PortalModel):
    """One uploaded file. Deleting the row removes the file."""

    owner_path = "source__site"

    source = models.ForeignKey(LogSource, models.CASCADE, related_name="uploads")
    token = models.CharField(max_length=32, help_text="Shared by the files that came together.")
    name = models.CharField(max_length=100, help_text="As its sender called it.")
    file_name = models.CharField(max_length=255, unique=True, help_text="In the data folder.")
    received_at = models.DateTimeField(default=timezone.now)
    is_confirmed = models.BooleanField(default=False, help_text="The source's next run reads it.")
    replaces = models.BooleanField(default=False, help_text="Its records replace stored jobs.")

    class Meta:
        ordering = ["file_name"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return data_folder("uploads") / self.file_name
