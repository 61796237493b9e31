"""Everything that the views and the plan are computed from.

These classes are also the snapshot file's format: a field is a key, and its annotation is what the
key may hold. RAM is in MB, disk and swap in GB, times in seconds. Empty text means "not set".
"""

import hashlib
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Annotated, NamedTuple, Self

from annotated_types import Interval, MaxLen, MinLen, Predicate

MAX_TEXT = 255
MAX_FLAVOR_REFERENCE = 2 * MAX_TEXT + 1  # cloud:name
MAX_LONG_TEXT = 2000
MAX_CONTENT = 1_000_000
MAX_NUMBER = 2**31 - 1
MAX_EPOCH = 32_503_680_000  # the year 3000, so that milliseconds are not taken for seconds

_NO_NUL = Predicate(lambda text: "\0" not in text)
Text = Annotated[str, MaxLen(MAX_TEXT), _NO_NUL]
LongText = Annotated[str, MaxLen(MAX_LONG_TEXT), _NO_NUL]
Name = Annotated[str, MinLen(1), MaxLen(MAX_TEXT), _NO_NUL]
Amount = Annotated[int, Interval(ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Interval(ge=1, le=MAX_NUMBER)]
Priority = Annotated[int, Interval(ge=-MAX_NUMBER - 1, le=MAX_NUMBER)]
Epoch = Annotated[int, Interval(ge=0, le=MAX_EPOCH)]


def in_words(cores: int, ram: int, disk: int, swap: int = 0) -> str:
    """Such as "2 cores, 4,096 MB of RAM", leaving out what there is none of."""
    units = "core" if cores == 1 else "cores", "MB of RAM", "GB of disk", "GB of swap"
    amounts = zip((cores, ram, disk, swap), units, strict=True)
    return ", ".join(f"{amount:,} {unit}" for amount, unit in amounts if amount > 0) or "nothing"


class _State(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.__members__.get(str(value).strip().upper())


class VmState(_State):
    STARTING = "starting"
    UNREGISTERED = "unregistered"
    IDLE = "idle"
    RUNNING = "running"
    RETIRING = "retiring"
    MANUAL = "manual"
    ERROR = "error"


class JobState(_State):
    IDLE = "idle"
    RUNNING = "running"
    HELD = "held"
    COMPLETED = "completed"
    OTHER = "other"


@dataclass(slots=True)
class Flavor:
    id: Name
    name: Name
    cores: Positive
    ram: Positive
    disk: Amount = 0
    swap: Amount = 0
    architectures: Text = ""  # separated by commas


class Image(NamedTuple):
    """What an image asks of a flavor. It is polled, and no part of the file."""

    architecture: str = ""
    min_ram: int = 0
    min_disk: int = 0
    own_disk: int = 0  # what a VM has if neither its flavor nor a boot volume gives it a disk


@dataclass(slots=True)
class Vm:
    id: Name
    name: Text = ""
    flavor: Text = ""
    state: VmState | None = None
    foreign: bool = False
    target_alias: Text = ""
    keep_alive: Amount | None = None
    since: Epoch = 0
    ran_job: bool = False
    updater: Text = ""
    cores: Amount = 0
    ram: Amount = 0


@dataclass(slots=True)
class Job:
    """`count` identical jobs, the oldest of which was queued at `queued`."""

    count: Amount = 1
    state: JobState = JobState.IDLE
    queued: Epoch = 0
    target_alias: Text = ""
    user: Text = ""
    job_priority: Priority = 0
    instance_type: Text = ""
    image: Text = ""
    network: Text = ""
    keep_alive: Amount | None = None
    user_data: LongText = ""
    request_cpus: Amount = 1
    request_ram: Amount = 0
    request_disk: Amount = 0
    request_swap: Amount = 0

    @property
    def size(self) -> str:
        return in_words(self.request_cpus, self.request_ram, self.request_disk, self.request_swap)

    @property
    def kind(self) -> str:
        """What the jobs of one row have in common, as a digest that names no user."""
        return hashlib.sha256(repr([getattr(self, key) for key in JOB_KEYS]).encode()).hexdigest()


# Jobs that agree on these share a row, and rows that tie are ordered by them.
JOB_KEYS = tuple(key.name for key in fields(Job) if key.name not in ("count", "state", "queued"))


class JobHold(NamedTuple):
    """VMs were booted for a kind of job, and got none."""

    booted_at: float
    most: float  # no VM is booted for such jobs while no more than this many wait
    is_final: bool
    reason: str

    def concerns(self, job: Job) -> bool:
        """Whether a job that those VMs were booted for is still waiting."""
        return job.queued <= self.booted_at


@dataclass(slots=True)
class Metadata:
    name: Name
    priority: Priority = 0
    enabled: bool = True
    mime_type: Name = "cloud-config"
    content: Annotated[str, MaxLen(MAX_CONTENT), _NO_NUL] = ""


@dataclass(slots=True)
class Defaults:
    flavor: Text = ""
    image: Text = ""
    keep_alive: Amount | None = None
    keyname: Text = ""
    network: Text = ""
    security_groups: LongText = ""

    def over(self, group: "Defaults") -> "Defaults":
        """A cloud's defaults, completed from its group's. The text "None" switches one off."""

        def choose(own: str, inherited: str) -> str:
            return "" if own == "None" else own or inherited

        return Defaults(
            flavor=choose(self.flavor, group.flavor),
            image=choose(self.image, group.image),
            keep_alive=group.keep_alive if self.keep_alive is None else self.keep_alive,
            keyname=choose(self.keyname, group.keyname),
            network=choose(self.network, group.network),
            security_groups=choose(self.security_groups, group.security_groups),
        )


@dataclass(slots=True)
class Quota:
    cores: Amount | None = None
    ram: Amount | None = None
    instances: Amount | None = None


@dataclass(slots=True)
class Cloud:
    name: Name
    priority: Priority = 0
    enabled: bool = True
    cloud_type: Name = "openstack"
    region: Text = ""
    authurl: LongText = ""
    project: Text = ""
    username: Text = ""
    cacertificate: LongText = ""
    project_domain_name: Text = ""
    project_domain_id: Text = ""
    user_domain_name: Text = ""
    user_domain_id: Text = ""
    vm_boot_volume: Text = ""
    spot_price: Annotated[float, Interval(ge=0, le=MAX_NUMBER)] | None = None
    cores_ctl: Amount | None = None
    cores_softmax: Amount | None = None
    ram_ctl: Amount | None = None
    quota: Quota = field(default_factory=Quota)
    defaults: Defaults = field(default_factory=Defaults)
    excluded_flavors: list[Name] = field(default_factory=list)
    excluded_metadata: list[Name] = field(default_factory=list)
    metadata: list[Metadata] = field(default_factory=list)
    flavors: list[Flavor] = field(default_factory=list)
    vms: list[Vm] = field(default_factory=list)
    # The rest is what the portal knows by itself, and no key of the file.
    outage: str = field(default="", init=False)  # why its data cannot be trusted
    no_boots: str = field(default="", init=False)  # why the portal boots nothing here for now
    catalogue: dict[str, dict[str, str]] = field(default_factory=dict, init=False)
    images: dict[str, Image] = field(default_factory=dict, init=False)  # by ID
    refused: dict[str, str] = field(default_factory=dict, init=False)  # why, by flavor's name
    job_holds: dict[str, JobHold] = field(default_factory=dict, init=False)  # by `Job.kind`
    spared: set[str] = field(default_factory=set, init=False)  # VMs that it may not retire

    @property
    def closed(self) -> str:
        """Why the cloud offers no flavor at all, or "" if it is usable."""
        return self.outage if self.enabled else "The cloud is disabled."


@dataclass(slots=True)
class Group:
    name: Name
    htcondor_fqdn: Text = ""
    htcondor_container_hostname: Text = ""
    htcondor_other_submitters: LongText = ""
    defaults: Defaults = field(default_factory=Defaults)
    aliases: dict[Name, list[Name]] = field(default_factory=dict)
    metadata: list[Metadata] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    clouds: list[Cloud] = field(default_factory=list)
    # The rest is what the portal knows by itself, and no key of the file.
    is_scheduled: bool = field(default=False, init=False)
    pool_fault: str = field(default="", init=False)  # why its jobs may be out of date
    is_silent: bool = field(default=False, init=False)  # they are too old to count at all


@dataclass(slots=True)
class Snapshot:
    groups: list[Group]
    now: Epoch
