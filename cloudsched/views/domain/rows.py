"""The columns of each view and of the plan, in order, under cloudscheduler's names."""

from enum import StrEnum
from typing import Literal, TypedDict


class CloudColumns(TypedDict):
    group_name: str
    cloud_name: str
    cloud_priority: int
    region: str | None
    cloud_type: str
    htcondor_fqdn: str | None
    htcondor_container_hostname: str | None
    htcondor_other_submitters: str | None
    vm_boot_volume: str | None
    spot_price: float | None
    authurl: str | None
    cacertificate: str | None
    project_domain_name: str | None
    project_domain_id: str | None
    project: str | None
    user_domain_name: str | None
    user_domain_id: str | None
    username: str | None
    default_flavor: str | None
    default_image: str | None
    default_keep_alive: int | None
    default_keyname: str | None
    default_network: str | None
    default_security_groups: str | None
    VMs: int
    VMs_max: int | None
    cores_ctl: int | None
    cores_softmax: int | None
    cores_limit: int | None
    cores_max: int | None
    cores_used: int
    cores_foreign: int
    disk_used: int
    ram_ctl: int | None
    ram_max: int | None
    ram_limit: int | None
    ram_used: int
    ram_foreign: int
    swap_used: int


class AvailableResource(CloudColumns):
    flavor: str
    flavor_id: str
    flavor_slots: int | None
    flavor_cores: int
    flavor_disk: int
    flavor_ram: int
    flavor_swap: int
    flavor_VMs: int
    flavor_starting: int
    flavor_unregistered: int
    flavor_idle: int
    flavor_running: int
    flavor_retiring: int
    flavor_error: int
    flavor_manual: int
    updater: str | None


class IdleJobGroup(TypedDict):
    group_name: str
    target_alias: str | None
    user: str | None
    job_priority: int
    instance_type: str | None
    image: str | None
    network: str | None
    keep_alive: int | None
    user_data: str | None
    request_cpus: int
    request_ram: int
    request_disk: int
    request_swap: int
    idle: int
    queue_date: int
    flavors: list[str]
    fits: bool


class ResourceShortfall(TypedDict):
    group_name: str
    target_alias: str | None
    request_cores: int
    request_ram: int
    request_disk: int
    unfit_jobs: int
    starting: int
    unregistered: int
    idle: int
    running: int
    active_cores: int
    active_ram: int
    active_disk: int
    shortfall_cores: int
    shortfall_ram: int
    shortfall_disk: int


class IdleVm(TypedDict):
    group_name: str
    cloud_name: str
    vmid: str
    hostname: str | None
    poller_status: str
    age: int
    reason: str
    allowed: int


class CollatedFile(TypedDict):
    name: str
    source: Literal["group", "cloud"]
    mime_type: str


class MetadataCollation(TypedDict):
    group_metadata: dict[str, dict[str, list[CollatedFile]]]


class ResourceContention(TypedDict):
    authurl: str | None
    VMs: int
    starting: int
    unregistered: int
    idle: int
    running: int
    retiring: int
    manual: int
    error: int


class PlanLine(TypedDict):
    """Boot `count` VMs of a flavor, or retire the one VM `vmid`."""

    action: Literal["boot", "retire"]
    group_name: str
    cloud_name: str
    flavor: str | None
    count: int
    vmid: str | None
    hostname: str | None
    target_alias: str | None
    image: str | None
    network: str | None
    keep_alive: int | None
    user_data: str | None
    reason: str


class Cause(StrEnum):
    CAN_START = "can_start"
    CLOSED = "closed"
    ALIAS = "alias"
    NO_FLAVOR = "no_flavor"
    EXCLUDED = "excluded"
    TOO_SMALL = "too_small"
    QUOTA = "quota"
    CONTROL = "control"
    BACK_PRESSURE = "back_pressure"
    COVERED = "covered"
    POOL_DOWN = "pool_down"
    HELD = "held"
    UNKNOWN_NAME = "unknown_name"
    NO_CEILING = "no_ceiling"
    SWITCHED_OFF = "switched_off"


class Explanation(TypedDict):
    """One cloud's answer to "why is no VM starting?"."""

    cloud_name: str
    cause: Cause
    reason: str


class MissingFlavor(Explanation):
    group_name: str
    flavor: str


class Gauge(TypedDict):
    """`ceiling` is the most for the cloud's own VMs, set by `limit`. Null is no limit."""

    own: int
    foreign: int
    free: int | None
    ceiling: int | None
    limit: str | None


class CloudUsage(TypedDict):
    """`closed` says why a cloud offers nothing, and `binding` which limit runs out first."""

    group_name: str
    cloud_name: str
    closed: str | None
    cores: Gauge
    ram: Gauge
    instances: Gauge
    states: dict[str, int]
    binding: str | None


class LaunchFile(CollatedFile):
    content: str


class Launch(AvailableResource):
    """All that starting a VM takes. `worker_cert` and `worker_key` are gzipped, then base64."""

    project_id: str | None
    password: str | None
    application_credential_id: str | None
    application_credential_secret: str | None
    worker_cert: str | None
    worker_key: str | None
    metadata: list[LaunchFile]
