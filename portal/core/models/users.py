from django.contrib.auth.models import AbstractUser, Group
from django.db import models
from django.db.models import Q

from portal.core.models.base import ALL_ACTIONS, PortalModel
from portal.core.models.changes import track_changes

VIEW_PERSONAL_DATA = "core.view_personal_data"


@track_changes(exclude=["last_login"], mask=["password"], many_to_many=["groups"])
class User(AbstractUser, PortalModel):
    """An operator, or a program that holds a token."""

    closed_to_limited = ALL_ACTIONS

    is_staff = models.BooleanField(
        "may use the admin", default=True, help_text="Turn off for a program that uses the API."
    )
    is_limited = models.BooleanField(
        "limited",
        default=False,
        help_text="A limited user sees only the sites and cloud groups given to them.",
    )
    sso_identity = models.TextField(
        "single sign-on identity",
        blank=True,
        editable=False,
        help_text="The issuer and the subject, for a user whom single sign-on has made.",
    )

    class Meta:
        ordering = ["username"]
        permissions = [("view_personal_data", "Can see the user names and DNs of jobs")]
        constraints = [
            models.CheckConstraint(
                condition=~Q(is_limited=True, is_superuser=True),
                name="superuser_is_not_limited",
                violation_error_message="A superuser cannot be limited. Give them a role instead.",
            ),
            models.UniqueConstraint(
                fields=["sso_identity"], condition=~Q(sso_identity=""), name="sso_identity_unique"
            ),
        ]


@track_changes(many_to_many=["permissions"])
class Role(Group):
    """Django's group, under a name that cannot be taken for a cloud group."""

    class Meta:
        proxy = True
        ordering = ["name"]
