"""Where a cloud's VMs are: the settings that decide whose flavors, quota and VMs a poll finds."""

from collections.abc import Mapping

_LOCATION = ("cloud_type", "authurl", "region")
_PROJECT = ("project", "project_id", "project_domain_name", "project_domain_id")
_LOGIN = ("username", "user_id", "application_credential_id", "application_credential_name")
PLACE = (*_LOCATION, *_PROJECT, *_LOGIN)


def moves(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """The settings that now name another place.

    A new login, or a project that is named in a further way, may well be the same place. Only a
    poll can tell.
    """
    return [
        name
        for name in (*_LOCATION, *_PROJECT)
        if _plain(before[name]) != _plain(after[name])
        and (name in _LOCATION or (before[name] and after[name]))
    ]


def _plain(value: str) -> str:
    return value.rstrip("/").removesuffix("/v3")
