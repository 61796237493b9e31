"""What the OpenAPI schema must say of every route: how to log in, and how it can fail."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.plumbing import build_bearer_security_scheme_object

from portal.core.api.errors import ErrorSerializer

_ERRORS = {
    "400": "The request is not valid.",
    "401": "No valid token or session.",
    "403": "The user or token may not do this.",
    "404": "No such object or page.",
    "429": "Too many requests; see Retry-After.",
    "503": "The database or the disk is not available.",
}
_WRITE_ERRORS = {
    "409": "The request clashes with what is stored.",
    "413": "The body is too large.",
    "415": "The body is of another type.",
}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            body = self.resolve_serializer(ErrorSerializer(), "response").ref
            errors = _ERRORS if self.method == "GET" else _ERRORS | _WRITE_ERRORS
            for status, description in errors.items():
                content = {"application/json": {"schema": body}}
                operation["responses"].setdefault(
                    status, {"description": description, "content": content}
                )
        return operation


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "portal.core.api.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, Any]:
        return build_bearer_security_scheme_object("Authorization", "Bearer")
