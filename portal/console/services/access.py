from collections.abc import Iterable

from cloudsched.models import Group
from portal.core.models import Change, Site, User


def set_access(user: User, sites: Iterable[Site], cloud_groups: Iterable[Group]) -> None:
    """Choose what the user sees while they are limited."""
    before = _access(user)
    user.core_sites.set(sites)
    user.cloudsched_groups.set(cloud_groups)
    after = _access(user)
    if changes := {name: (before[name], now) for name, now in after.items() if before[name] != now}:
        Change.record(user, changes)


def _access(user: User) -> dict[str, str]:
    return {
        "sites": ", ".join(map(str, Site.objects.filter(operators=user))),
        "cloud groups": ", ".join(map(str, Group.objects.filter(operators=user))),
    }
