from typing import Any

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from portal.core.models import Token
from portal.core.models.base import permission_to

_ACTIONS = {"POST": "add", "PUT": "change", "PATCH": "change", "DELETE": "delete"}


class PortalPermission(BasePermission):
    """The admin's permissions: the view's own `permission`, or else its model's for the method."""

    def has_permission(self, request: Request, view: Any) -> bool:
        is_read_only = isinstance(request.auth, Token) and request.auth.is_read_only
        if is_read_only and request.method not in SAFE_METHODS:
            self.message = "This token is read-only."
            return False
        if request.method not in view.allowed_methods:
            return request.user.is_authenticated  # so that the reply is 405
        permission = getattr(view, "permission", None)
        if permission is None:
            action = _ACTIONS.get(request.method or "", "view")
            permission = permission_to(action, view.queryset.model)
        for needed in (permission, *getattr(view, "also_needs", ())):
            if not request.user.has_perm(needed):
                self.message = f"You need the permission {needed}."
                return False
        return True
