"""What the file needs to know about one kind of object, beyond what its serializer says."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Model, Q, QuerySet
from rest_framework.fields import Field

from portal.core.actor import current_user
from portal.core.api.base import PortalSerializer
from portal.core.models import visible_to_actor
from portal.core.models.base import permission_to


@dataclass(frozen=True, eq=False)
class Kind:
    name: str  # its key in the file
    serializer: type[PortalSerializer[Any]]
    # The fields that tell it from its siblings. With none, the parent has one at most.
    key: tuple[str, ...] = ("name",)
    parent: str = ""  # the foreign keys that lead to the object that it is written under
    children: tuple["Kind", ...] = ()
    # How the model tidies a part of the key under a parent, so that any spelling finds its row.
    tidy_key: Mapping[str, Callable[[str, Any], str]] = field(default_factory=dict)
    may_repeat: bool = False  # the portal lets several have one key
    may_be_a_name: bool = False  # an item may be its key alone
    is_fixed: bool = False  # the portal adds and removes these itself
    # Text fields that may be written as lists, and what the items are joined with.
    separators: Mapping[str, str] = field(default_factory=dict)
    need_secret: tuple[str, ...] = ()  # the fields that cannot be stored without its secret
    # The rows and fields that the portal fills in itself, which are neither exported nor pruned.
    own_rows: Q = field(default_factory=lambda: Q(pk__in=[]))
    own_fields: Callable[[Any], Collection[str]] = lambda row: ()
    # What an operator must be told about a row that is added or changed; empty if nothing.
    warning: Callable[[Any], str] = lambda row: ""
    # Why --prune must leave a row that the database would let it delete; empty if it need not.
    reason_to_keep: Callable[[Any], str] = lambda row: ""
    # Adds what a new row gets by itself, given the names of its lists in the file. Gives its place.
    complete: Callable[[Any, Collection[str]], str] = lambda row, listed: ""

    @property
    def model(self) -> type[Model]:
        return self.serializer.Meta.model

    @cached_property
    def fields(self) -> dict[str, Field[Any, Any, Any, Any]]:
        """Those that the file may have: the key, then all that the API lets a client write."""
        fields = dict(self.serializer().fields.items())
        writable = [name for name in fields if not fields[name].read_only and name != self.parent]
        return {name: fields[name] for name in (*self.key, *writable)}

    def rows(self, parent: Model | None) -> QuerySet[Any]:
        rows = visible_to_actor(self.model._default_manager.all())
        return rows.filter(**{self.parent: parent} if parent else {})

    def missing_permission(self, action: str) -> str:
        """The permission that the acting user lacks for this, if any. A command needs none."""
        user, permission = current_user(), permission_to(action, self.model)
        return permission if user and not user.has_perm(permission) else ""
