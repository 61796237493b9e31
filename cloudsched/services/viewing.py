"""The views, the plan and their explanations, as one user may see them.

A `user` of None is the command line or the portal itself, which sees everything.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cloudsched.domain import explain, rows
from cloudsched.domain.capacity import core_ceiling
from cloudsched.domain.plan import plan
from cloudsched.domain.snapshot import Job, JobState
from cloudsched.domain.survey import GroupSurvey, Survey
from cloudsched.domain.usage import usage
from cloudsched.domain.views import VIEWS
from cloudsched.models import Group
from cloudsched.services.loading import load_survey
from portal.core.errors import Conflict
from portal.core.models import VIEW_PERSONAL_DATA, User, visible_to

# What decides a cloud's answer to a job.
QUESTION_KEYS = (
    "request_cpus",
    "request_ram",
    "request_disk",
    "request_swap",
    "target_alias",
    "instance_type",
)


def view_rows(name: str, user: User | None, at: int | None = None) -> Sequence[Mapping[str, Any]]:
    found = VIEWS[name].compute(_narrowed(load_survey(at), user))
    if user and "user" in VIEWS[name].columns and not user.has_perm(VIEW_PERSONAL_DATA):
        return [{**row, "user": None} for row in found]
    return found


def plan_lines(
    user: User | None, at: int | None = None, turn: int | None = None
) -> list[rows.PlanLine]:
    """The user's groups' part of the one plan for all groups, which may compete for room."""
    survey = load_survey(at)
    visible = _narrowed(survey, user).groups
    return [line for line in plan(survey, turn) if line["group_name"] in visible]


def missing_flavors(user: User | None) -> list[rows.MissingFlavor]:
    clouds = _narrowed(load_survey(), user).clouds
    return [row for capacity in clouds for row in explain.missing_flavors(capacity)]


def cloud_usage(user: User | None) -> list[rows.CloudUsage]:
    """Each cloud's use against its ceilings."""
    return [usage(capacity) for capacity in _narrowed(load_survey(), user).clouds]


def core_ceilings() -> dict[str, int | None]:
    """By name, the cores that each group's enabled clouds can hold; None if nothing limits them.

    A project that several of a group's clouds share counts once, and foreign use is subtracted.
    """
    return {name: core_ceiling(group.clouds) for name, group in load_survey().groups.items()}


def why_waiting(group: Group, job: Job) -> list[rows.Explanation]:
    """Each cloud's answer to a job. Unless such a job is waiting, it counts as one more."""
    survey = load_survey()
    found = part_for(survey, group)
    idle = (other for other in found.group.jobs if other.state == JobState.IDLE)
    if not any(all(getattr(job, key) == getattr(x, key) for key in QUESTION_KEYS) for x in idle):
        found = GroupSurvey(replace(found.group, jobs=[*found.group.jobs, job]), found.clouds)
    return explain.why_waiting(survey, found, job)


def part_for(survey: Survey, group: Group) -> GroupSurvey:
    if found := survey.groups.get(group.name):
        return found
    raise Conflict(f"The group {group} has just been renamed or deleted.")


def _narrowed(survey: Survey, user: User | None) -> Survey:
    if user is None or not user.is_limited:
        return survey
    return survey.only(set(visible_to(user, Group.objects.all()).values_list("name", flat=True)))
