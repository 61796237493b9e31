"""What the OpenAPI schema must say of every route: how to log in, and how it can fail."""

from copy import deepcopy
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.plumbing import build_bearer_security_scheme_object
from drf_spectacular.utils import OpenApiParameter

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
    "412": "If-Match does not name the object's present ETag.",
    "413": "The body is too large.",
    "415": "The body is of another type.",
}
# The web server refuses it, so the reply is not the portal's JSON.
_ADDRESS_TOO_LONG = {
    "description": "The address, with its query, is too long.",
    "content": {"text/html": {"schema": {"type": "string"}}},
}
_IF_MATCH = OpenApiParameter(
    "If-Match",
    location=OpenApiParameter.HEADER,
    description="The ETag that came with the object. If it has changed since, the reply is 412.",
)


class AutoSchema(openapi.AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        is_edit = self.method in ("PUT", "PATCH", "DELETE")
        return [*super().get_override_parameters(), *([_IF_MATCH] if is_edit else [])]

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
            if any(parameter["in"] == "query" for parameter in operation.get("parameters", ())):
                operation["responses"]["414"] = deepcopy(_ADDRESS_TOO_LONG)
        return operation


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "portal.core.api.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, Any]:
        return build_bearer_security_scheme_object("Authorization", "Bearer")
