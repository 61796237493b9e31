"""The provider's endpoints, by discovery, which mozilla-django-oidc lacks."""

from functools import cache
from typing import Any

import requests
from django.conf import settings
from mozilla_django_oidc.utils import import_from_settings

from portal.core.errors import Refusal

_ENDPOINTS = {
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "authorization_endpoint",
    "OIDC_OP_TOKEN_ENDPOINT": "token_endpoint",
    "OIDC_OP_USER_ENDPOINT": "userinfo_endpoint",
    "OIDC_OP_JWKS_ENDPOINT": "jwks_uri",
}


def get_setting(name: str, *default: object) -> Any:
    """Stands in for the library's `get_settings`."""
    if name in _ENDPOINTS:
        return _configuration(settings.OIDC_ISSUER)[_ENDPOINTS[name]]
    if name == "OIDC_TOKEN_USE_BASIC_AUTH":
        methods = _configuration(settings.OIDC_ISSUER).get("token_endpoint_auth_methods_supported")
        return not methods or "client_secret_basic" in methods
    return import_from_settings(name, *default)


def issuer() -> str:
    """Give the issuer as the provider spells it, with or without a final slash."""
    return _configuration(settings.OIDC_ISSUER)["issuer"]


@cache
def _configuration(issuer_url: str) -> dict[str, Any]:
    base = issuer_url.rstrip("/")
    reply = requests.get(f"{base}/.well-known/openid-configuration", timeout=settings.OIDC_TIMEOUT)
    reply.raise_for_status()
    configuration = reply.json()
    if configuration.get("issuer") not in (base, f"{base}/"):
        raise Refusal("The identity provider goes by another name than PORTAL_OIDC_ISSUER.")
    if missing := [key for key in _ENDPOINTS.values() if key not in configuration]:
        raise Refusal(f"The identity provider has no {', '.join(missing)}.")
    return configuration
