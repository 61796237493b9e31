"""The plan and its explanations, as one user may see them. A `user` of None sees everything."""

from copy import copy

from cloudsched.domain.demand import hold_on
from cloudsched.domain.snapshot import Job
from cloudsched.domain.survey import GroupSurvey
from cloudsched.models import Cloud, Group
from cloudsched.scheduling.domain import explain
from cloudsched.scheduling.domain.booting import NO_CEILING
from cloudsched.scheduling.domain.plan import plan
from cloudsched.snapshots.loading import load_survey
from cloudsched.views.domain import rows
from cloudsched.views.viewing import narrowed, part_for
from portal.core.models import User

# What decides a cloud's answer to a job.
QUESTION_KEYS = (
    "request_cpus",
    "request_ram",
    "request_disk",
    "request_swap",
    "target_alias",
    "instance_type",
)


def plan_lines(
    user: User | None, at: int | None = None, turn: int | None = None
) -> list[rows.PlanLine]:
    """The user's groups' part of the one plan for all groups, which may compete for room."""
    survey = load_survey(at)
    visible = narrowed(survey, user).groups
    return [line for line in plan(survey, turn) if line["group_name"] in visible]


def missing_flavors(user: User | None) -> list[rows.MissingFlavor]:
    clouds = narrowed(load_survey(), user).clouds
    return [row for capacity in clouds for row in explain.missing_flavors(capacity)]


def why_waiting(group: Group, job: Job) -> list[rows.Explanation]:
    """Each cloud's answer to a job. Unless such a job is waiting, it counts as one more."""
    survey = load_survey()
    found = part_for(survey, group)
    idle = (row.job for row in found.waiting)
    alike = (x for x in idle if all(getattr(job, key) == getattr(x, key) for key in QUESTION_KEYS))
    if waiting := next(alike, None):
        job = waiting  # which has its image and its past too
    else:
        with_job = copy(found.group)  # `replace` would drop what is no key of a snapshot file
        with_job.jobs = [*with_job.jobs, job]
        found = GroupSurvey(with_job, found.clouds)
    return explain.why_waiting(survey, found, job)


def why_cloud_waits(cloud: Cloud) -> list[str]:
    """What keeps a cloud from booting at all, or else what is held back there."""
    group = part_for(load_survey(), cloud.group)
    for capacity in (each for each in group.clouds if each.cloud.name == cloud.name):
        if reason := capacity.cloud.no_boots or capacity.cloud.outage:
            return [reason]
        if capacity.is_uncapped:
            return [NO_CEILING]
        holds = (hold_on(capacity, row.job) for row in group.waiting)
        return [*capacity.cloud.refused.values(), *(hold.reason for hold in holds if hold)]
    return []
