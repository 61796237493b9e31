from typing import TYPE_CHECKING

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from portal.core.models.base import Owner, PortalModel
from portal.core.models.changes import track_changes

if TYPE_CHECKING:
    from portal.core.models.users import User


@track_changes()
class Site(Owner):
    """A grid site, under the name that GOCDB or OSG Topology knows it by."""

    name = models.CharField(
        max_length=100,
        validators=[
            # The name becomes part of a URL and of a file name.
            RegexValidator(
                r"\A[A-Za-z0-9][A-Za-z0-9._+-]*\Z",
                "A site's name has letters, digits and . _ + - and starts with a letter or digit.",
            ),
            RegexValidator(r"\Aschema\Z", "/crr/schema.json is taken.", inverse_match=True),
        ],
        help_text="As in GOCDB. It names the CRR download and every APEL record.",
    )
    description = models.CharField(max_length=200, blank=True)
    is_default = models.BooleanField(
        "default", default=False, help_text="Served as /crr.json when there are several sites."
    )

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="site_name_unique",
                violation_error_message="There is a site of this name already.",
            ),
            models.UniqueConstraint(
                fields=["is_default"],
                condition=Q(is_default=True),
                name="one_default_site",
                violation_error_message="Another site is the default. Untick it there first.",
            ),
        ]

    def __str__(self) -> str:
        return self.name


@track_changes()
class VO(PortalModel):
    """A virtual organisation: an experiment or community that sites work for."""

    closed_to_limited = ("change", "delete")  # all sites share it

    name = models.CharField(max_length=255, help_text="Matched without regard to case.")
    description = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name = "VO"
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="vo_name_unique",
                violation_error_message="There is a VO of this name already.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        return Q()
