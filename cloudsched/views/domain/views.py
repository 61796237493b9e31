"""The six scheduler views. Each is a pure function from a survey to ordered rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from cloudsched.domain.capacity import Capacity
from cloudsched.domain.snapshot import Metadata, Vm, VmState
from cloudsched.domain.survey import Survey
from cloudsched.views.domain import rows


def available_resources(survey: Survey) -> list[rows.AvailableResource]:
    return [row for capacity in survey.clouds for row in offered_by(capacity)]


def offered_by(capacity: Capacity) -> Iterator[rows.AvailableResource]:
    """One cloud's rows of `available_resources`."""
    cloud_columns = _cloud_columns(capacity)
    vms_of: dict[str, list[Vm]] = defaultdict(list)
    for vm in capacity.vms:
        vms_of[vm.flavor].append(vm)
    for flavor in capacity.offers:
        vms = vms_of.get(flavor.name, ())
        states = [vm.state for vm in vms]
        yield {
            **cloud_columns,
            "flavor": capacity.qualified(flavor.name),
            "flavor_id": flavor.id,
            "flavor_slots": capacity.slots(flavor),
            "flavor_cores": flavor.cores,
            "flavor_disk": flavor.disk,
            "flavor_ram": flavor.ram,
            "flavor_swap": flavor.swap,
            "flavor_VMs": len(vms),
            "flavor_starting": states.count(VmState.STARTING),
            "flavor_unregistered": states.count(VmState.UNREGISTERED),
            "flavor_idle": states.count(VmState.IDLE),
            "flavor_running": states.count(VmState.RUNNING),
            "flavor_retiring": states.count(VmState.RETIRING),
            "flavor_error": states.count(VmState.ERROR),
            "flavor_manual": states.count(VmState.MANUAL),
            "updater": ",".join(sorted({vm.updater for vm in vms if vm.updater})) or None,
        }


def _cloud_columns(capacity: Capacity) -> rows.CloudColumns:
    group, cloud, defaults = capacity.group, capacity.cloud, capacity.defaults
    return {
        "group_name": group.name,
        "cloud_name": cloud.name,
        "cloud_priority": cloud.priority,
        "region": cloud.region or None,
        "cloud_type": cloud.cloud_type,
        "htcondor_fqdn": group.htcondor_fqdn or None,
        "htcondor_container_hostname": group.htcondor_container_hostname or None,
        "htcondor_other_submitters": group.htcondor_other_submitters or None,
        "vm_boot_volume": cloud.vm_boot_volume or None,
        "spot_price": cloud.spot_price,
        "authurl": cloud.authurl or None,
        "cacertificate": cloud.cacertificate or None,
        "project_domain_name": cloud.project_domain_name or None,
        "project_domain_id": cloud.project_domain_id or None,
        "project": cloud.project or None,
        "user_domain_name": cloud.user_domain_name or None,
        "user_domain_id": cloud.user_domain_id or None,
        "username": cloud.username or None,
        "default_flavor": capacity.qualified(defaults.flavor) if defaults.flavor else None,
        "default_image": defaults.image or None,
        "default_keep_alive": defaults.keep_alive,
        "default_keyname": defaults.keyname or None,
        "default_network": defaults.network or None,
        "default_security_groups": defaults.security_groups or None,
        "VMs": capacity.used.instances,
        "VMs_max": cloud.quota.instances,
        "cores_ctl": cloud.cores_ctl,
        "cores_softmax": cloud.cores_softmax,
        "cores_limit": capacity.ceiling("cores"),
        "cores_max": capacity.ceiling("cores"),
        "cores_used": capacity.used.cores,
        "cores_foreign": capacity.foreign.cores,
        "disk_used": capacity.used.disk,
        "ram_ctl": cloud.ram_ctl,
        "ram_max": capacity.ceiling("ram"),
        "ram_limit": capacity.ceiling("ram"),
        "ram_used": capacity.used.ram,
        "ram_foreign": capacity.foreign.ram,
        "swap_used": capacity.used.swap,
    }


def groups_of_idle_jobs(survey: Survey) -> list[rows.IdleJobGroup]:
    return [
        {
            "group_name": name,
            "target_alias": row.job.target_alias or None,
            "user": row.job.user or None,
            "job_priority": row.job.job_priority,
            "instance_type": row.job.instance_type or None,
            "image": row.job.image or None,
            "network": row.job.network or None,
            "keep_alive": row.job.keep_alive,
            "user_data": row.job.user_data or None,
            "request_cpus": row.job.request_cpus,
            "request_ram": row.job.request_ram,
            "request_disk": row.job.request_disk,
            "request_swap": row.job.request_swap,
            "idle": row.job.count,
            "queue_date": row.job.queued,
            "flavors": [cloud.qualified(flavor.name) for cloud, flavor in row.choices],
            "fits": row.fits,
        }
        for name, group in survey.groups.items()
        for row in group.waiting
    ]


def active_resource_shortfall(survey: Survey) -> list[rows.ResourceShortfall]:
    return [
        {
            "group_name": name,
            "target_alias": alias or None,
            "request_cores": shortfall.requested.cores,
            "request_ram": shortfall.requested.ram,
            "request_disk": shortfall.requested.disk,
            "unfit_jobs": shortfall.unfit_jobs,
            "starting": shortfall.states[VmState.STARTING],
            "unregistered": shortfall.states[VmState.UNREGISTERED],
            "idle": shortfall.states[VmState.IDLE],
            "running": shortfall.states[VmState.RUNNING],
            "active_cores": shortfall.active.cores,
            "active_ram": shortfall.active.ram,
            "active_disk": shortfall.active.disk,
            "shortfall_cores": shortfall.missing.cores,
            "shortfall_ram": shortfall.missing.ram,
            "shortfall_disk": shortfall.missing.disk,
        }
        for name, group in survey.groups.items()
        for alias, shortfall in group.shortfalls.items()
    ]


def idle_vms(survey: Survey) -> list[rows.IdleVm]:
    found: list[rows.IdleVm] = [
        {
            "group_name": capacity.group.name,
            "cloud_name": capacity.cloud.name,
            "vmid": vm.id,
            "hostname": vm.name or None,
            "poller_status": str(vm.state),
            "age": age,
            "reason": reason,
            "allowed": allowed,
        }
        for capacity in survey.clouds
        for vm, age, reason, allowed in survey.overdue(capacity)
    ]
    return sorted(found, key=lambda row: (row["group_name"], row["cloud_name"], row["vmid"]))


def collate(capacity: Capacity) -> list[tuple[Metadata, Literal["group", "cloud"]]]:
    """The files that contextualise a new VM on a cloud, in order, and whose each is."""
    excluded = set(capacity.cloud.excluded_metadata)
    files: list[tuple[Metadata, Literal["group", "cloud"]]]
    files = [(file, "group") for file in capacity.group.metadata if file.name not in excluded]
    files += [(file, "cloud") for file in capacity.cloud.metadata]
    files.sort(key=lambda entry: (entry[0].priority, entry[0].name))  # stable: group stays first
    return [(file, source) for file, source in files if file.enabled]


def metadata_collation_json(survey: Survey) -> list[rows.MetadataCollation]:
    def listing(capacity: Capacity) -> list[rows.CollatedFile]:
        return [
            {"name": file.name, "source": source, "mime_type": file.mime_type}
            for file, source in collate(capacity)
        ]

    collation = {
        name: {capacity.cloud.name: listing(capacity) for capacity in group.clouds}
        for name, group in survey.groups.items()
    }
    return [{"group_metadata": collation}]


def resource_contention(survey: Survey) -> list[rows.ResourceContention]:
    return [
        {
            "authurl": authurl or None,
            "VMs": states.total(),
            "starting": states[VmState.STARTING],
            "unregistered": states[VmState.UNREGISTERED],
            "idle": states[VmState.IDLE],
            "running": states[VmState.RUNNING],
            "retiring": states[VmState.RETIRING],
            "manual": states[VmState.MANUAL],
            "error": states[VmState.ERROR],
        }
        for authurl, states in survey.contention.items()
    ]


class View(NamedTuple):
    compute: Callable[[Survey], Sequence[Mapping[str, Any]]]
    row_type: type
    summary: str

    @property
    def columns(self) -> list[str]:
        return list(self.row_type.__annotations__)


VIEWS = {
    view.compute.__name__: view
    for view in (
        View(
            available_resources,
            rows.AvailableResource,
            "Each flavor that a cloud can start now. A cloud's rows are alternatives: "
            "they do not add up.",
        ),
        View(
            groups_of_idle_jobs,
            rows.IdleJobGroup,
            "What is waiting, and the flavor that each cloud could start for it.",
        ),
        View(
            active_resource_shortfall,
            rows.ResourceShortfall,
            "What jobs ask for, less what VMs supply. A negative shortfall is a surplus.",
        ),
        View(idle_vms, rows.IdleVm, "VMs that have done no work for too long, and should retire."),
        View(
            metadata_collation_json,
            rows.MetadataCollation,
            "The files that contextualise a new VM on each cloud, in order.",
        ),
        View(
            resource_contention,
            rows.ResourceContention,
            "How busy all groups together keep each endpoint.",
        ),
    )
}
