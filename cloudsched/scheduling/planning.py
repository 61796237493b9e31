"""The plan and its explanations, as one user may see them. A `user` of None sees everything."""

from copy import copy

from cloudsched.domain.snapshot import Job, JobState
from cloudsched.domain.survey import GroupSurvey
from cloudsched.models import Group
from cloudsched.scheduling.domain import explain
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
    idle = (other for other in found.group.jobs if other.state == JobState.IDLE)
    if not any(all(getattr(job, key) == getattr(x, key) for key in QUESTION_KEYS) for x in idle):
        with_job = copy(found.group)  # `replace` would drop what is no key of a snapshot file
        with_job.jobs = [*with_job.jobs, job]
        found = GroupSurvey(with_job, found.clouds)
    return explain.why_waiting(survey, found, job)
