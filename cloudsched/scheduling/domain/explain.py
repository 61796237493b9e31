"""Why no VM is starting for a job, and why a flavor is not available."""

from cloudsched.domain import demand
from cloudsched.domain.capacity import Capacity, tightest
from cloudsched.domain.snapshot import Flavor, Image, Job
from cloudsched.domain.survey import GroupSurvey, Survey
from cloudsched.scheduling.domain.booting import Cycle, Verdict, no_room, obstacle
from cloudsched.views.domain.rows import Cause, Explanation, MissingFlavor

SWITCHED_OFF = "The group is switched off, so the portal does not carry this out."


def why_waiting(survey: Survey, group: GroupSurvey, job: Job) -> list[Explanation]:
    """Each cloud's answer to one of the group's idle jobs, if that job were served first."""
    cycle = Cycle(survey)
    answers: list[Explanation] = []
    for capacity in group.clouds:
        verdict = _answer(cycle, group, capacity, job)
        answers.append(
            {"cloud_name": capacity.cloud.name, "cause": verdict.cause, "reason": verdict.reason}
        )
    return answers


def _answer(cycle: Cycle, group: GroupSurvey, capacity: Capacity, job: Job) -> Verdict:
    pool_down = Verdict(Cause.POOL_DOWN, group.group.pool_fault)
    if group.group.is_silent:
        return pool_down
    if demand.is_held(capacity, job):
        return Verdict(Cause.HELD, capacity.cloud.job_holds[job.kind].reason)
    if not (demand.alias_allows(capacity, job) and (flavor := demand.first_offer(capacity, job))):
        return _why_no_offer(capacity, job)
    shortfall = group.shortfalls[job.target_alias]
    hindered = obstacle(capacity, job, by_the_portal=True)
    verdict = hindered or cycle.judge(capacity, flavor, shortfall)
    if verdict.cause == Cause.CAN_START and not group.group.is_scheduled:
        return Verdict(Cause.SWITCHED_OFF, f"{SWITCHED_OFF} {verdict.reason}")
    # That there is no need can be said only of jobs that are up to date.
    return pool_down if verdict.cause == Cause.COVERED and pool_down.reason else verdict


def missing_flavors(capacity: Capacity) -> list[MissingFlavor]:
    """The cloud's flavors that `available_resources` leaves out."""
    offered = {flavor.name for flavor in capacity.offers}
    verdicts = ((f, _why_missing(capacity, f)) for f in capacity.flavors if f.name not in offered)
    return [
        {
            "group_name": capacity.group.name,
            "cloud_name": capacity.cloud.name,
            "flavor": capacity.qualified(flavor.name),
            "cause": verdict.cause,
            "reason": verdict.reason,
        }
        for flavor, verdict in verdicts
    ]


def _why_missing(capacity: Capacity, flavor: Flavor) -> Verdict:
    if capacity.cloud.closed:
        return Verdict(Cause.CLOSED, capacity.cloud.closed)
    if flavor.name in capacity.cloud.refused and flavor in capacity.allowed:
        return Verdict(Cause.HELD, capacity.cloud.refused[flavor.name])
    limit = tightest(capacity.limits, flavor)
    if limit is None or flavor.name in capacity.cloud.excluded_flavors:
        return Verdict(Cause.EXCLUDED, f"{flavor.name} is excluded on this cloud.")
    return no_room(limit, flavor)


def _why_no_offer(capacity: Capacity, job: Job) -> Verdict:
    if not demand.alias_allows(capacity, job):
        defined = job.target_alias in capacity.group.aliases
        fault = "does not list this cloud" if defined else "is not defined in this group"
        return Verdict(Cause.ALIAS, f"The job's target alias, {job.target_alias}, {fault}.")
    if capacity.cloud.closed:
        return Verdict(Cause.CLOSED, capacity.cloud.closed)
    # An allowed flavor says more than an excluded one: it lacks only room, or has been refused.
    if flavor := next(demand.suitable(capacity, capacity.allowed + capacity.flavors, job), None):
        return _why_missing(capacity, flavor)
    return _why_none_suits(capacity, job)


def _why_none_suits(capacity: Capacity, job: Job) -> Verdict:
    image = capacity.image(job.image)
    if required := demand.required_flavor(capacity, job):
        whose = "The job's instance type" if job.instance_type else "The default flavor"
        for flavor in (each for each in capacity.flavors if capacity.is_named(each, required)):
            if fault := demand.image_fault(flavor, image, is_required=True):
                return Verdict(Cause.NO_FLAVOR, f"{whose}, {required}, {fault}.")
            return Verdict(Cause.TOO_SMALL, f"{whose}, {required}, {_lacks(flavor, image, job)}.")
        return Verdict(Cause.NO_FLAVOR, f"{whose}, {required}, is no flavor of this cloud.")
    if not capacity.flavors:
        return Verdict(Cause.NO_FLAVOR, "The cloud has no flavors.")
    faults = [(f, demand.image_fault(f, image, is_required=False)) for f in capacity.flavors]
    largest, fault = next((pair for pair in reversed(faults) if not pair[1]), faults[-1])
    if fault:
        reason = f"No flavor can run the image. The largest, {largest.name}, {fault}."
        return Verdict(Cause.NO_FLAVOR, reason)
    return Verdict(
        Cause.TOO_SMALL,
        f"No flavor is big enough. The largest, {largest.name}, {_lacks(largest, image, job)}.",
    )


def _lacks(flavor: Flavor, image: Image, job: Job) -> str:
    amounts = (
        (flavor.cores, job.request_cpus, "cores"),
        (flavor.ram, job.request_ram, "MB of RAM"),
        (demand.disk_of(flavor, image), job.request_disk, "GB of disk"),
        (flavor.swap, job.request_swap, "GB of swap"),
    )
    short = (f"{has:,} of the {asked:,} {unit}" for has, asked, unit in amounts if has < asked)
    return f"has only {' and '.join(short)} asked for"
