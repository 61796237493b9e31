"""The portal's user for a person whom the provider vouches for."""

import hashlib
import logging
import re
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction

from portal.core.errors import Refusal
from portal.core.models import User
from portal.core.text import printable

logger = logging.getLogger(__name__)

_DETAILS = {"email": "email", "first_name": "given_name", "last_name": "family_name"}
_MAX_LENGTH = 140


def account_for(identity: str, claims: Mapping[str, Any]) -> User:
    """Find or make the user, and give them just the roles that their groups map to."""
    roles = _roles_for(claims.get(settings.OIDC_GROUPS_CLAIM) or [])
    user = User.objects.filter(sso_identity=identity).first()
    if not roles:
        if user:
            user.groups.clear()  # so that their tokens lose their power too
        if settings.OIDC_GROUPS_CLAIM not in claims:
            raise _no_groups(claims)
        raise Refusal("None of your groups has a role in this portal. Ask its administrator.")
    with transaction.atomic():
        user = user or _new_user(identity, claims)
        for field, claim in _DETAILS.items():
            setattr(user, field, printable(str(claims.get(claim) or ""))[:_MAX_LENGTH])
        user.save()
        user.groups.set(roles)
    return user


def _no_groups(claims: Mapping[str, Any]) -> Refusal:
    logger.warning(
        "Single sign-on gave no claim %s, which PORTAL_OIDC_GROUPS_CLAIM names. It gave: %s.",
        settings.OIDC_GROUPS_CLAIM,
        printable(", ".join(sorted(claims))),
    )
    return Refusal(
        "Your identity provider named no groups, so you have no role in this portal. "
        "Its administrator can see in the portal's log what came instead."
    )


def _roles_for(groups: str | list[str]) -> list[Group]:
    groups = [groups] if isinstance(groups, str) else groups
    names = {role for group in groups for role in settings.OIDC_ROLES.get(str(group), ())}
    roles = list(Group.objects.filter(name__in=names))
    if unknown := names - {role.name for role in roles}:
        raise Refusal(f"PORTAL_OIDC_ROLES names no existing role: {', '.join(sorted(unknown))}.")
    return roles


def _new_user(identity: str, claims: Mapping[str, Any]) -> User:
    wanted = str(claims.get("preferred_username") or claims.get("email") or claims["sub"])
    username = re.sub(r"[^\w.@+-]", "_", wanted)[:_MAX_LENGTH]
    if User.objects.filter(username__iexact=username).exists():  # a name proves nothing
        username += "-" + hashlib.sha256(identity.encode()).hexdigest()[:8]
    user = User(
        username=username, sso_identity=identity, is_limited=settings.OIDC_NEW_USERS_LIMITED
    )
    user.set_unusable_password()
    return user
