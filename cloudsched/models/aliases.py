from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import models

from cloudsched.models.clouds import Cloud
from cloudsched.models.fields import text, unique_name
from cloudsched.models.groups import Group
from portal.core.models import PortalModel, track_changes


@track_changes(many_to_many=["clouds"])
class Alias(PortalModel):
    """A name for some of a group's clouds. A job that gives it runs only on those."""

    owner_path = "group"

    group = models.ForeignKey(Group, models.CASCADE, related_name="aliases")
    name = text("Matched exactly. Jobs polled from HTCondor give it in lower case.")
    clouds = models.ManyToManyField(
        Cloud, blank=True, related_name="aliases", help_text="Clouds of the same group."
    )

    class Meta:
        verbose_name_plural = "aliases"
        ordering = ["group__name", "name"]
        constraints = [unique_name("group", "an alias", "alias_name_unique")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def check_clouds(group: Group, clouds: Iterable[Cloud]) -> None:
        """Refuse other groups' clouds. The form and the API call this, as `clean` cannot."""
        if strangers := [str(cloud) for cloud in clouds if cloud.group_id != group.pk]:
            raise ValidationError({"clouds": f"Not in the group {group}: {', '.join(strangers)}."})
