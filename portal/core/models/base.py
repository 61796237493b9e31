"""Which rows a user may see. Every list, choice, search and export goes through `visible_to`."""

from functools import reduce
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ObjectDoesNotExist
from django.db import models
from django.db.models import Q

from portal.core.actor import current_user

if TYPE_CHECKING:
    from portal.core.models.users import User

ALL_ACTIONS = ("add", "change", "delete", "view")
NO_ROWS = Q(pk__in=[])

QuerySetT = TypeVar("QuerySetT", bound=models.QuerySet[Any])


class PortalModel(models.Model):
    # The foreign keys that lead to the site or cloud group that a row belongs to, such as
    # "resource__site". A limited user sees no row of a model that has none.
    owner_path: ClassVar[str] = ""
    # The foreign key to the row on whose page this one is edited, and in whose history it shows.
    part_of: ClassVar[str] = ""
    # What a limited user may not do with this model, whatever their roles.
    closed_to_limited: ClassVar[tuple[str, ...]] = ()

    class Meta:
        abstract = True

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        if not user.is_limited:
            return Q()
        return Q(**{f"{cls.owner_path}__operators": user}) if cls.owner_path else NO_ROWS

    def get_scope(self) -> str:
        """The row's owner as text, such as "core.site:3"; empty if it has none."""
        if not self.owner_path:
            return ""
        try:
            owner: Any = reduce(
                lambda row, name: row and getattr(row, name), self.owner_path.split("__"), self
            )
        except ObjectDoesNotExist:  # the owner went first in a cascading delete
            return ""
        return owner.get_scope() if owner else ""

    def get_additional_data(self) -> dict[str, Any]:
        """Give what django-auditlog stores beside each change: the row's scope, and its whole."""
        data: dict[str, Any] = {"scope": self.get_scope()}
        if whole := getattr(self, self.part_of, None):
            data |= {"part_of": whole.pk, "part_of_name": str(whole)}
        return data

    def assign(self, **values: Any) -> set[str]:
        """Set these fields without saving, and name those that had another value."""
        changed = {name for name, value in values.items() if getattr(self, name) != value}
        for name, value in values.items():
            setattr(self, name, value)
        return changed

    def lock_related(self) -> None:
        """Take the locks that this row's editors take before that of the row itself."""


class Owner(PortalModel):
    """What a user can be limited to: a site or a cloud group."""

    closed_to_limited = ("add", "delete")

    # Edited on the user's page, so that only those who manage users can hand out access.
    operators = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="%(app_label)s_%(class)ss", editable=False
    )

    class Meta:
        abstract = True

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        return Q(operators=user) if user.is_limited else Q()

    def get_scope(self) -> str:
        return f"{self._meta.label_lower}:{self.pk}"


class ScopedRecord(PortalModel):
    """A note about a row of any model, which keeps that row's scope and may outlive it."""

    scope = models.CharField(max_length=64, blank=True, editable=False, db_index=True)

    class Meta:
        abstract = True

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        if not user.is_limited:
            return Q()
        owner_models = [model for model in apps.get_models() if issubclass(model, Owner)]
        owners = [row for m in owner_models for row in m._default_manager.filter(operators=user)]
        return Q(scope__in=[owner.get_scope() for owner in owners])

    def get_scope(self) -> str:
        return self.scope


def permission_to(action: str, model: type[models.Model]) -> str:
    """Name the permission for an action on a model, such as "core.view_site"."""
    return f"{model._meta.app_label}.{action}_{model._meta.model_name}"


def visible_to(user: "User | AnonymousUser", queryset: QuerySetT) -> QuerySetT:
    if isinstance(user, AnonymousUser):
        return queryset.none()
    if issubclass(queryset.model, PortalModel):
        return queryset.filter(queryset.model.visible_rows(user))
    return queryset.none() if user.is_limited else queryset


def visible_to_actor(queryset: QuerySetT) -> QuerySetT:
    """As `visible_to`, for whoever is acting. Commands and scheduled tasks see every row."""
    user = current_user()
    return visible_to(user, queryset) if user else queryset


def lock_row(row: models.Model) -> bool:
    """Make other editors of a row wait until the transaction ends. False if the row is gone."""
    if isinstance(row, PortalModel):
        row.lock_related()
    stored = type(row)._base_manager.filter(pk=row.pk).order_by()
    return bool(stored.select_for_update(no_key=True).values_list("pk"))
