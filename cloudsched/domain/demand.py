"""What a group's jobs ask for, which flavors suit them, and how far its VMs cover them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from cloudsched.domain.capacity import Capacity, Size
from cloudsched.domain.rules import names_in
from cloudsched.domain.snapshot import (
    JOB_KEYS,
    Flavor,
    Group,
    Image,
    Job,
    JobHold,
    JobState,
    VmState,
)

ACTIVE_STATES = (VmState.STARTING, VmState.UNREGISTERED, VmState.IDLE, VmState.RUNNING)
USUAL_ARCHITECTURE = "x86_64"

_job_key = attrgetter(*JOB_KEYS)


def merge_jobs(jobs: Iterable[Job]) -> list[Job]:
    """One row for all jobs that differ only in when they were queued."""
    rows: dict[tuple[Any, ...], Job] = {}
    for job in jobs:
        key = (job.state, _job_key(job))
        if row := rows.get(key):
            row.count += job.count
            row.queued = min(row.queued, job.queued) if job.count else row.queued
        elif job.count:
            rows[key] = replace(job)
    return list(rows.values())


def alias_allows(capacity: Capacity, job: Job) -> bool:
    alias = job.target_alias
    return not alias or capacity.cloud.name in capacity.group.aliases.get(alias, ())


def hold_on(capacity: Capacity, job: Job) -> JobHold | None:
    """What is known of VMs that were booted here for these very jobs, and got none."""
    holds = capacity.cloud.job_holds
    return hold if holds and (hold := holds.get(job.kind)) and hold.concerns(job) else None


def is_held(capacity: Capacity, job: Job) -> bool:
    hold = hold_on(capacity, job)
    return hold is not None and job.count <= hold.most


def required_flavor(capacity: Capacity, job: Job) -> str:
    """The only flavor that the job may have on this cloud, or "" for any."""
    default = capacity.defaults.flavor
    return job.instance_type or (default and capacity.qualified(default))


def suitable(capacity: Capacity, flavors: Iterable[Flavor], job: Job) -> Iterator[Flavor]:
    """Those of the flavors that are big enough, run the image, and are the required one if any."""
    required, image = required_flavor(capacity, job), capacity.image(job.image)
    return (
        flavor
        for flavor in flavors
        if flavor.cores >= job.request_cpus
        and flavor.ram >= job.request_ram
        and flavor.swap >= job.request_swap
        and disk_of(flavor, image) >= job.request_disk
        and (not required or capacity.is_named(flavor, required))
        and not image_fault(flavor, image, is_required=bool(required))
    )


def disk_of(flavor: Flavor, image: Image) -> float:
    """A disk of unknown size passes for any."""
    return flavor.disk or image.own_disk or math.inf


def image_fault(flavor: Flavor, image: Image, *, is_required: bool) -> str:
    """Why a flavor cannot run an image, or "" if it can."""
    # Where nobody has chosen the flavor, an image that could not be looked up is of the usual kind.
    kind = image.architecture or ("" if is_required else USUAL_ARCHITECTURE)
    if kind and flavor.architectures and kind not in names_in(flavor.architectures):
        return f"is for {flavor.architectures}, and the image for {kind}"
    if flavor.ram < image.min_ram:
        return f"has less than the {image.min_ram:,} MB of RAM that the image needs"
    if disk_of(flavor, image) < image.min_disk:
        return f"has less than the {image.min_disk:,} GB of disk that the image needs"
    return ""


def first_offer(capacity: Capacity, job: Job) -> Flavor | None:
    """The smallest flavor that suits the job and has room."""
    return next(suitable(capacity, capacity.preferred, job), None)


@dataclass(slots=True)
class Waiting:
    """A row of idle jobs, and the flavor that each cloud could start for it now."""

    job: Job
    choices: list[tuple[Capacity, Flavor]]
    fits: bool


def waiting_jobs(group: Group, capacities: list[Capacity]) -> list[Waiting]:
    """The group's idle jobs, most urgent first."""
    rows = []
    idle = merge_jobs(job for job in group.jobs if job.state == JobState.IDLE)
    for job in sorted(idle, key=_urgency):
        clouds = [c for c in capacities if alias_allows(c, job) and not is_held(c, job)]
        choices = [(cloud, offer) for cloud in clouds if (offer := first_offer(cloud, job))]
        fits = bool(choices) or any(any(suitable(c, c.allowed, job)) for c in clouds)
        rows.append(Waiting(job, choices, fits))
    return rows


def _urgency(job: Job) -> tuple[Any, ...]:
    return -job.job_priority, job.queued, *(-1 if v is None else v for v in _job_key(job))


@dataclass(slots=True)
class Shortfall:
    """Demand against supply, for one target alias of a group."""

    requested: Size
    active: Size
    unfit_jobs: int
    states: Counter[VmState | None]

    @property
    def missing(self) -> Size:
        """Negative for a surplus."""
        return self.requested.less(self.active)

    def need(self, flavor: Flavor) -> int:
        """How many VMs of a flavor would cover it."""
        missing = self.missing
        pairs = (
            (missing.cores, flavor.cores),
            (missing.ram, flavor.ram),
            (missing.disk, flavor.disk),
        )
        return max(-(-amount // each) for amount, each in pairs if each)


def shortfalls(
    group: Group, capacities: list[Capacity], waiting: list[Waiting]
) -> dict[str, Shortfall]:
    """A shortfall for each alias that has an idle or running job, in the aliases' order."""
    requests: dict[str, list[Size]] = defaultdict(list)
    unfit: Counter[str] = Counter()
    running = [job for job in group.jobs if job.state == JobState.RUNNING and job.count]
    for job in running + [row.job for row in waiting if row.fits]:
        each = job.request_cpus, job.request_ram, job.request_disk
        requests[job.target_alias].append(Size(*(amount * job.count for amount in each)))
    for job in (row.job for row in waiting if not row.fits):
        unfit[job.target_alias] += job.count

    sizes, states = defaultdict(list), defaultdict(list)
    for capacity in capacities:
        for vm in capacity.vms:
            if vm.state in ACTIVE_STATES:
                sizes[vm.target_alias].append(capacity.size_of[vm.id])
                states[vm.target_alias].append(vm.state)
    return {
        alias: Shortfall(
            requested=Size.total(requests[alias]),
            active=Size.total(sizes[alias]),
            unfit_jobs=unfit[alias],
            states=Counter(states[alias]),
        )
        for alias in sorted({*requests, *unfit})
    }
