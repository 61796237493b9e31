from collections.abc import Collection, Iterable

from cloudsched.models import Group
from portal.core.errors import Refusal
from portal.core.models import Change, Role, Site, User

_BACKEND = "portal.core.backends.PasswordBackend"


def set_access(user: User, sites: Iterable[Site], cloud_groups: Iterable[Group]) -> None:
    """Choose what the user sees while they are limited."""
    before = _access(user)
    user.core_sites.set(sites)
    user.cloudsched_groups.set(cloud_groups)
    after = _access(user)
    if changes := {name: (before[name], now) for name, now in after.items() if before[name] != now}:
        Change.record(user, changes)


def check_access(
    is_limited: bool, sites: Collection[Site], cloud_groups: Collection[Group]
) -> None:
    if (sites or cloud_groups) and not is_limited:
        raise Refusal(
            "A user who is not limited sees every site and cloud group. "
            "Make them limited, or choose none."
        )


def has_administrator() -> bool:
    """Whether someone can log in to the admin and manage users."""
    managers = User.objects.with_perm("core.change_user", backend=_BACKEND)
    return managers.filter(is_staff=True, is_limited=False).exists()


def require_an_administrator() -> None:
    """Refuse if nobody can manage users. Call it in the transaction that the refusal must undo."""
    # Two administrators who remove each other at once take turns here.
    list(Role.objects.filter(name="administrator").select_for_update(no_key=True))
    if not has_administrator():
        raise Refusal(
            "Nobody would be left who can manage users. Make someone else an administrator first."
        )


def _access(user: User) -> dict[str, str]:
    return {
        "sites": ", ".join(map(str, Site.objects.filter(operators=user))),
        "cloud groups": ", ".join(map(str, Group.objects.filter(operators=user))),
    }
