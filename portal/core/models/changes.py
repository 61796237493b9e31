"""The change log: django-auditlog's entries, with the actor, the channel and the scope added."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from auditlog.models import AbstractLogEntry
from auditlog.registry import auditlog
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.db.models import Q
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from portal.core.actor import Channel, current_channel, current_user
from portal.core.models.base import ScopedRecord, permission_to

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
            data = self.additional_data or {}
            self.scope = data.get("scope", "")
            if whole := data.get("part_of_name"):
                self.object_repr = f"{self.object_repr} of {whole}"
        super().save(*args, **kwargs)

    @property
    def author(self) -> str:
        return self.actor_name or f"a {self.channel}"

    @property
    def sentence(self) -> str:
        """Who did what, such as "bob changed site A (description)."."""
        what = f"{self.content_type.name} {self.object_repr}"
        if self.action == self.Action.UPDATE:
            return f"{self.author} changed {what} ({', '.join(self.changes or ())})."
        return (
            f"{self.author} {'added' if self.action == self.Action.CREATE else 'deleted'} {what}."
        )

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        """Each field's name, with its text before and after."""
        rows = []
        for name, values in sorted((self.changes or {}).items()):
            if isinstance(values, dict):  # a many-to-many field lists what was added or taken away
                members = ", ".join(values["objects"])
                values = (None, members) if values["operation"] == "add" else (members, None)
            before, after = map(_text, values)
            if before or after:
                rows.append((name, before, after))
        return rows

    @classmethod
    def about(cls, rows: models.QuerySet[Any]) -> models.QuerySet["Change"]:
        """The entries for these rows and for their parts, deleted parts included."""
        kind_of, ids = ContentType.objects.get_for_model, rows.order_by().values("pk")
        found = Q(content_type=kind_of(rows.model), object_id__in=ids)
        for relation in rows.model._meta.related_objects:
            model = relation.related_model
            if getattr(model, "part_of", "") == relation.field.name:
                parts = model._base_manager.filter(**{f"{model.part_of}__in": ids}).values("pk")
                found |= Q(content_type=kind_of(model)) & (
                    Q(object_id__in=parts) | Q(whole__in=ids)
                )
        whole = Cast(KT("additional_data__part_of"), models.BigIntegerField())
        return cls.objects.alias(whole=whole).filter(found)

    @classmethod
    def record(cls, row: models.Model, changes: Mapping[str, tuple[object, object]]) -> None:
        """Log what no `save` shows, as {name: (before, after)}: a bulk import, for one."""
        cls.objects.log_create(row, action=cls.Action.UPDATE, changes=dict(changes))

    @classmethod
    def record_access(cls, row: models.Model, what: str) -> None:
        cls.objects.log_create(row, action=cls.Action.ACCESS, changes={"read": (None, what)})

    @classmethod
    def visible_rows(cls, user: "User") -> Q:
        """Leave out the changes to models that the user may not view, and to others' tokens."""
        viewable = [m for m in apps.get_models() if user.has_perm(permission_to("view", m))]
        content_types = ContentType.objects.get_for_models(*viewable).values()
        visible = super().visible_rows(user) & Q(content_type__in=content_types)
        if user.has_perm("core.change_user"):
            return visible
        token = apps.get_model("core.Token")
        is_of_a_token = Q(content_type=ContentType.objects.get_for_model(token))
        return visible & (~is_of_a_token | Q(object_id__in=user.tokens.values("pk")))


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
