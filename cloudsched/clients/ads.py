"""From HTCondor's ads to the jobs that a group has and the slots that its VMs offer."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from cloudsched.clients.replies import sift
from cloudsched.clients.requirements import mismatch, required_value
from cloudsched.domain.demand import merge_jobs
from cloudsched.domain.readings import PoolReading
from cloudsched.domain.snapshot import (
    MAX_NUMBER,
    Amount,
    Epoch,
    Job,
    JobState,
    LongText,
    Name,
    Priority,
    Text,
)
from cloudsched.domain.vm_states import host_label, machine_key

JOB_STATES = {1: JobState.IDLE, 2: JobState.RUNNING, 4: JobState.COMPLETED, 5: JobState.HELD}
BUSY_SLOT_STATES = ("Matched", "Claimed", "Preempting")
KIB_PER_GB = 1024 * 1024
NO_WORKER_UNIVERSES = {7: "scheduler", 9: "grid", 12: "local"}


def _round_up(value: Any) -> Any:
    return math.ceil(value) if isinstance(value, float) and math.isfinite(value) else value


Request = Annotated[Amount, BeforeValidator(_round_up)]
RequestKiB = Annotated[int, Field(ge=0, le=MAX_NUMBER * KIB_PER_GB), BeforeValidator(_round_up)]


class JobAd(BaseModel):
    """The evaluated attributes of `count` jobs that are alike.

    Those that `as_job` converts are excluded from a dump. The rest are named as in `Job`.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    count: int = 1
    user: Text = Field("", alias="User")
    status: int = Field(alias="JobStatus", exclude=True)
    job_priority: Priority = Field(0, alias="JobPrio")
    queued: Epoch = Field(0, alias="QDate")
    cpus: Request = Field(1, alias="RequestCpus", exclude=True)
    cpus_provisioned: Request | None = Field(None, alias="CpusProvisioned", exclude=True)
    request_ram: Request = Field(0, alias="RequestMemory")
    disk_kib: RequestKiB = Field(0, alias="RequestDisk", exclude=True)
    swap_kib: RequestKiB = Field(0, alias="RequestSwap", exclude=True)
    instance_type: Text = Field("", alias="VMInstanceType")
    image: Text = Field("", alias="VMImage")
    network: Text = Field("", alias="VMNetwork")
    keep_alive: int = Field(-1, alias="VMKeepAlive", ge=-1, le=MAX_NUMBER, exclude=True)
    user_data: LongText = Field("", alias="VMUserData")
    target_alias: Text = ""

    def as_job(self) -> Job:
        return Job(
            **self.model_dump(),
            state=JOB_STATES.get(self.status, JobState.OTHER),
            request_cpus=self.cpus_provisioned or self.cpus,
            request_disk=math.ceil(self.disk_kib / KIB_PER_GB),
            request_swap=math.ceil(self.swap_kib / KIB_PER_GB),
            keep_alive=None if self.keep_alive == -1 else self.keep_alive,
        )


class SlotAd(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    machine: Name = Field(alias="Machine")
    slot_type: str = Field("", alias="SlotType")
    cloud_name: str = Field("", alias="cloud_name")


def _attributes(ad: type[BaseModel]) -> list[str]:
    return [field.alias for field in ad.model_fields.values() if field.alias]


JOB_ATTRIBUTES = ["GlobalJobId", "Requirements", "Owner", "JobUniverse", *_attributes(JobAd)]
SLOT_ATTRIBUTES = ["Name", "State", "group_name", "cs_host_id", *_attributes(SlotAd)]


class PoolAds:
    """A pool's ads, sorted by the group that they name."""

    def __init__(
        self,
        jobs: Iterable[dict[str, Any]],
        slots: Iterable[dict[str, Any]],
        claimed: Iterable[str],
        unread_schedds: Mapping[str, str] | None = None,
        collector_started: float = 0,
    ) -> None:
        """Sort the ads. `claimed` has the slot of each running job, as its schedd names it."""
        slots = list(slots)
        self._unread_schedds, self._collector_started = (
            dict(unread_schedds or {}),
            collector_started,
        )
        self._hosts = _jobs_by_host(slots, claimed)
        self._jobs, self._slots = defaultdict(list), defaultdict(list)
        for job in jobs:
            requirements = job.get("Requirements", "")
            alias = required_value(requirements, "target_alias")
            group = required_value(requirements, "group_name")
            self._jobs[group].append(job | {"target_alias": alias})
        for slot in slots:
            self._slots[str(slot.get("group_name")).lower()].append(slot)

    def read(self, group: str, submitters: Collection[str] = (), host_id: str = "") -> PoolReading:
        """One group's jobs and slots.

        With no `submitters`, anyone's jobs count. An empty `host_id` accepts any slot.
        """
        job_ads, unmatched = [], []
        for ad in self._jobs[group.lower()]:
            if submitters and str(ad.get("Owner")) not in submitters:
                continue
            if reason := _why_no_vm_matches(ad, group):
                unmatched.append(f"job {ad.get('GlobalJobId')} and any like it: {reason}")
            else:
                job_ads.append(ad)
        slot_ads = (
            ad for ad in self._slots[group.lower()] if host_id in ("", str(ad.get("cs_host_id")))
        )
        jobs = sift("job", job_ads, "GlobalJobId", JobAd.model_validate)
        slots = sift("slot", slot_ads, "Name", SlotAd.model_validate)
        return PoolReading(
            jobs=merge_jobs(ad.as_job() for ad in jobs.items.values()),
            machines=_jobs_by_machine(slots.items.values()),
            faults={"jobs": unmatched + jobs.faults, "slots": slots.faults},
            hosts=self._hosts,
            unread_schedds=self._unread_schedds,
            collector_started=self._collector_started,
        )


def _why_no_vm_matches(job: dict[str, Any], group: str) -> str:
    if JOB_STATES.get(job.get("JobStatus", 0)) != JobState.IDLE:
        return ""
    if universe := NO_WORKER_UNIVERSES.get(job.get("JobUniverse", 0)):
        return f"it is in the {universe} universe, which runs on no worker"
    advertised = {"group_name": group, "target_alias": job["target_alias"]}
    faults = (mismatch(job.get("Requirements", ""), *pair) for pair in advertised.items())
    return next(filter(None, faults), "")


def _jobs_by_machine(slots: Iterable[SlotAd]) -> dict[tuple[str, str], int]:
    jobs: dict[tuple[str, str], int] = defaultdict(int)
    for slot in slots:
        if slot.slot_type in ("Partitionable", "Dynamic"):
            jobs[machine_key(slot.cloud_name, slot.machine)] += slot.slot_type == "Dynamic"
    return dict(jobs)


def _jobs_by_host(slots: list[dict[str, Any]], claimed: Iterable[str]) -> dict[str, dict[str, int]]:
    """Count the jobs on each machine, by its slots or by the schedds, whichever says more."""
    # A collector that has just restarted lists no slots.
    by_slots: Counter[str] = Counter()
    for slot in slots:
        is_busy = slot.get("SlotType") == "Dynamic" or slot.get("State") in BUSY_SLOT_STATES
        by_slots[str(slot.get("Machine")).lower()] += is_busy
    by_schedds = Counter(name.rpartition("@")[2].lower() for name in claimed)
    hosts: dict[str, dict[str, int]] = defaultdict(dict)
    for machine in by_slots.keys() | by_schedds.keys():
        hosts[host_label(machine)][machine] = max(by_slots[machine], by_schedds[machine])
    return dict(hosts)
