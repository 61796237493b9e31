from typing import Any

import jwt
from django.conf import settings
from django.http import HttpRequest
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from portal.core.backends import PasswordBackend
from portal.core.models import User
from portal.core.sso import provider
from portal.core.sso.accounts import account_for

CLOCK_SKEW_SECONDS = 60


class SingleSignOnBackend(OIDCAuthenticationBackend, PasswordBackend):
    """The library matches users by e-mail and checks neither audience nor issuer; this does."""

    get_settings = staticmethod(provider.get_setting)
    get_user = PasswordBackend.get_user  # the library's keeps a deactivated user logged in

    def __init__(self) -> None:
        """Skip the set-up, which asks the provider, since each permission check makes a backend."""

    def authenticate(self, request: HttpRequest | None, *_: Any, **credentials: Any) -> User | None:
        if not credentials.get("nonce"):
            return None  # a password login
        super().__init__()
        return super().authenticate(request, **credentials)

    def get_payload_data(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        return jwt.decode(
            token,
            key,
            algorithms=[self.OIDC_RP_SIGN_ALGO],
            audience=self.OIDC_RP_CLIENT_ID,
            issuer=provider.issuer(),
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "sub"]},
        )

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        details = self.get_userinfo(access_token, id_token, payload)
        if details.get("sub") != payload["sub"]:
            raise jwt.InvalidTokenError("the user's details are about somebody else")
        claims = {**payload, **details}  # providers differ in which of the two has the groups
        return account_for(f"{settings.OIDC_ISSUER.rstrip('/')} {payload['sub']}", claims)
