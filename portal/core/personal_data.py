"""User names and DNs need a permission of their own.

An admin class or API view lists, in `personal_fields`, every name under which it offers them:
fields, columns, filters and search fields.
"""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from portal.core.models import VIEW_PERSONAL_DATA, User


@dataclass(frozen=True)
class WithheldNames:
    names: Collection[str]

    def __contains__(self, name: object) -> bool:
        """Whether it is one of the names, or a lookup on one, such as "=dn" or "dn__startswith"."""
        lookup = f"{name}__".lstrip("^=@$")
        return any(lookup.startswith(f"{withheld}__") for withheld in self.names)


def withheld_names(user: User | AnonymousUser, view: object) -> WithheldNames:
    names = getattr(view, "personal_fields", ())
    return WithheldNames(() if not names or user.has_perm(VIEW_PERSONAL_DATA) else names)
