"""The change log: django-auditlog's entries, with the actor, the channel and the scope added."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from auditlog.models import AbstractLogEntry
from auditlog.registry import auditlog
from django.apps import apps
from django.contrib.auth import get_permission_codename
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.db.models import Q

from portal.core.actor import Channel, current_channel, current_user
from portal.core.models.base import ScopedRecord

if TYPE_CHECKING:
    from portal.core.models.users import User

ModelClassT = TypeVar("ModelClassT", bound=type[models.Model])


def track_changes(
    *, exclude: Iterable[str] = (), mask: Iterable[str] = (), many_to_many: Iterable[str] = ()
) -> Callable[[ModelClassT], ModelClassT]:
    """Log every `save` and `delete` of a model. `update` and `bulk_create` are not logged."""

    def register(model: ModelClassT) -> ModelClassT:
        auditlog.register(
            model,
            include_fields=[f.name for f in model._meta.fields if f.name not in {"id", *exclude}],
            mask_fields=list(mask),
            m2m_fields=set(many_to_many),
        )
        return model

    return register


class Change(AbstractLogEntry, ScopedRecord):
    """One object made, changed, deleted or, if it holds secrets, read."""

    channel = models.CharField(max_length=8, choices=Channel)
    actor_name = models.CharField("who", max_length=150, blank=True)  # outlives the account

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.get_action_display().capitalize()} {self.object_repr}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            self.actor = current_user()
            self.actor_name = self.actor.username if self.actor else ""
            self.channel = current_channel()
            self.scope = (self.additional_data or {}).get("scope", "")
        super().save(*args, **kwargs)

    @classmethod
    def record(cls, row: models.Model, changes: Mapping[str, tuple[object, object]]) -> None:
        """Log what no `save` shows, as {name: (before, after)}: a bulk import, for one."""
        cls.objects.log_create(row, action=cls.Action.UPDATE, changes=dict(changes))

    @classmethod
    def record_access(cls, row: models.Model, what: str) -> None:
        cls.objects.log_create(row, action=cls.Action.ACCESS, changes={"read": (None, what)})

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        """The log shows nothing of a model that the user may not view."""
        viewable = [
            model
            for model in apps.get_models()
            if user.has_perm(
                f"{model._meta.app_label}.{get_permission_codename('view', model._meta)}"
            )
        ]
        content_types = ContentType.objects.get_for_models(*viewable).values()
        return super().visible_rows(user) & Q(content_type__in=content_types)
