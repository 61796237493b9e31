"""The views and each cloud's use, as one user may see them.

A `user` of None is the command line or the portal itself, which sees everything.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from cloudsched.domain.capacity import core_ceiling
from cloudsched.domain.survey import GroupSurvey, Survey
from cloudsched.models import Group
from cloudsched.snapshots.loading import load_survey
from cloudsched.views.domain import rows
from cloudsched.views.domain.usage import usage
from cloudsched.views.domain.views import VIEWS
from portal.core.errors import Conflict
from portal.core.models import VIEW_PERSONAL_DATA, User, visible_to


def view_rows(name: str, user: User | None, at: int | None = None) -> Sequence[Mapping[str, Any]]:
    found = VIEWS[name].compute(narrowed(load_survey(at), user))
    if user and "user" in VIEWS[name].columns and not user.has_perm(VIEW_PERSONAL_DATA):
        return [{**row, "user": None} for row in found]
    return found


def cloud_usage(user: User | None) -> list[rows.CloudUsage]:
    """Each cloud's use against its ceilings."""
    return [usage(capacity) for capacity in narrowed(load_survey(), user).clouds]


def core_ceilings() -> dict[str, int | None]:
    """By name, the cores that each group's enabled clouds can hold; None if nothing limits them.

    A project that several of a group's clouds share counts once, and foreign use is subtracted.
    """
    return {name: core_ceiling(group.clouds) for name, group in load_survey().groups.items()}


def part_for(survey: Survey, group: Group) -> GroupSurvey:
    if found := survey.groups.get(group.name):
        return found
    raise Conflict(f"The group {group} has just been renamed or deleted.")


def narrowed(survey: Survey, user: User | None) -> Survey:
    """The part of a survey that a user may see."""
    if user is None or not user.is_limited:
        return survey
    return survey.only(set(visible_to(user, Group.objects.all()).values_list("name", flat=True)))
