from django.db import models

from portal.core.models import PortalModel


class SlowCheck(PortalModel):
    """A check whose last run took long, so that pages show what it found then, if they may."""

    name = models.CharField(max_length=40, unique=True)
    began_at = models.DateTimeField()
    asked_for_at = models.DateTimeField(help_text="When an operator last did something.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
