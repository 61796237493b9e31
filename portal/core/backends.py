from functools import cache
from typing import Any

from django.apps import apps
from django.contrib.auth.backends import ModelBackend

from portal.core.models.base import ALL_ACTIONS, permission_to


@cache
def _closed_to_limited_users() -> frozenset[str]:
    return frozenset(
        permission_to(action, model)
        for model in apps.get_models()
        for action in getattr(model, "closed_to_limited", ALL_ACTIONS)
    )


class PasswordBackend(ModelBackend):
    """Django's backend, less the permissions that would let a limited user affect other sites.

    Any backend that grants a permission settles the matter, so others must derive from this one.
    """

    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        granted = super().get_all_permissions(user_obj, obj)
        is_limited = user_obj.is_authenticated and user_obj.is_limited
        return granted - _closed_to_limited_users() if is_limited else granted
