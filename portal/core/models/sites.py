from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from portal.core.actor import current_user
from portal.core.models.base import Owner, PortalModel
from portal.core.models.changes import track_changes
from portal.core.models.renaming import Renamable

if TYPE_CHECKING:
    from portal.core.models.users import User


# These bear on other sites.
NOT_FOR_LIMITED_USERS = {"is_default": "which site is the default", "log_folder": "the log folder"}
_ONE_PIECE_OF_A_PATH = r"\A[A-Za-z0-9][A-Za-z0-9._+-]*\Z"


@track_changes(exclude=["former_names"])
class Site(Owner, Renamable):
    """A grid site, under the name that GOCDB or OSG Topology knows it by."""

    name = models.CharField(
        max_length=100,
        validators=[
            # The name becomes part of a URL and of a file name.
            RegexValidator(
                _ONE_PIECE_OF_A_PATH,
                "A site's name has letters, digits and . _ + - and starts with a letter or digit.",
            ),
            RegexValidator(r"\Aschema\Z", "/crr/schema.json is taken.", inverse_match=True),
        ],
        help_text="As in GOCDB. It names the CRR download and every APEL record.",
    )
    description = models.CharField(max_length=200, blank=True)
    is_default = models.BooleanField(
        "default",
        default=False,
        help_text="Served as /crr.json. While no site is ticked, the first that was added is.",
    )
    log_folder = models.CharField(
        max_length=100,
        blank=True,
        default="",
        validators=[RegexValidator(_ONE_PIECE_OF_A_PATH, "Give one folder's name, with no slash.")],
        help_text="Limited users may read logs only in the subfolder of this name. A new site "
        "gets its own name. Empty: they may only upload logs.",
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

    def save(self, *args: Any, **kwargs: Any) -> None:
        # A renamed site keeps its folder, which a new site of its old name must not inherit.
        lacks_folder = self._state.adding and not self.log_folder
        if lacks_folder and not Site.objects.filter(log_folder__iexact=self.name).exists():
            self.log_folder = self.name
        super().save(*args, **kwargs)

    def clean(self) -> None:
        user = current_user()
        if user and user.is_limited and (stored := Site.objects.filter(pk=self.pk).first()):
            faults = {
                name: f"A limited user cannot change {what}."
                for name, what in NOT_FOR_LIMITED_USERS.items()
                if getattr(self, name) != getattr(stored, name)
            }
            if faults:
                raise ValidationError(faults)

    def own_folders(self, folders: Iterable[Path]) -> list[Path]:
        """The part of these log folders in which the site's limited users may read."""
        return [folder / self.log_folder for folder in folders] if self.log_folder else []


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
