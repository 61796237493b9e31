"""Stores what a poll has read. It writes only changes, and keeps what only the portal knows.

The caller holds a transaction. Whoever writes a cloud's VMs locks the cloud's row first, so that
polls and the scheduler's reports take turns.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from cloudsched.domain import snapshot
from cloudsched.domain.readings import CloudReading, Listing, PoolReading, VmReading
from cloudsched.domain.snapshot import JOB_KEYS, MAX_TEXT, VmState
from cloudsched.domain.vm_states import AD_LIFETIME, ASKED_FOR, host_label, is_managed, machine_key
from cloudsched.models import VM, Cloud, Flavor, Group, JobRow, VMLife
from cloudsched.polling.whereabouts import confirm_place
from portal.core.models import PortalModel

# How long a VM that the scheduler has reported counts without the cloud having listed it.
UNSEEN_VM_LIFE = timedelta(minutes=10)
BATCH = 500

Row = TypeVar("Row", bound=PortalModel)


class _Writes(Generic[Row]):
    """Gathers the changes to one table, and writes them in bulk."""

    def __init__(self, model: type[Row]) -> None:
        self.rows = model._default_manager
        self.changed: dict[int, Row] = {}
        self.fields: set[str] = set()

    def set(self, row: Row, values: Mapping[str, Any]) -> None:
        differing = row.assign(**values)
        if row.pk and differing:
            self.fields |= differing
        if differing or not row.pk:
            self.changed[id(row)] = row

    def write(self, gone: Iterable[Row] = ()) -> None:
        doomed = [row.pk for row in gone]
        for start in range(0, len(doomed), BATCH):
            self.rows.filter(pk__in=doomed[start : start + BATCH]).delete()
        if old := [row for row in self.changed.values() if row.pk]:
            self.rows.bulk_update(old, list(self.fields), BATCH)
        self.rows.bulk_create([row for row in self.changed.values() if not row.pk], BATCH)


def store_cloud_reading(cloud: Cloud, reading: CloudReading, read_at: datetime) -> None:
    Cloud.objects.filter(pk=cloud.pk).update(polled_at=read_at)
    cloud.refresh_from_db()
    if reading.quota:
        _store_quota(cloud, reading.quota)
    if reading.flavors:
        _store_flavors(cloud, reading.flavors)
    if reading.vms:
        confirm_place(cloud, reading.vms)
        _store_vms(cloud, reading.vms, read_at)


def store_pool_reading(group: Group, reading: PoolReading) -> None:
    _store_jobs(group, reading.jobs)
    writes = _Writes(VM)
    names = dict(group.clouds.select_for_update().order_by("pk").values_list("pk", "name"))
    lives = VMLife.objects.filter(cloud__in=names, ended_at=None)
    ours = set(lives.values_list("vm", flat=True))
    may_be_hidden = ours - _would_be_listed(lives, reading) if reading.unread_schedds else set()
    for vm in VM.objects.filter(cloud__in=names, foreign=False).select_for_update().order_by("pk"):
        machines = _machines(vm, group.name, names[vm.cloud_id], reading, is_ours=vm.pk in ours)
        if machines or (_job_slots(vm) is not None and vm.pk not in may_be_hidden):
            jobs = sum(machines.values())
            writes.set(vm, {"job_slots": jobs, "ran_job": vm.ran_job or bool(jobs)})
            machine = min(machines, default=vm.machine)[:MAX_TEXT]
            writes.set(vm, {"has_slots": bool(machines), "machine": machine} | _state(vm))
    writes.write()


def _would_be_listed(lives: QuerySet[VMLife], reading: PoolReading) -> set[int | None]:
    """The VMs whose missing slots show that no job is left, though a schedd cannot confirm it.

    They have taken a drain, and the collector has not lost their slots in a restart.
    """
    drained = lives.exclude(drained_at=None).values_list("vm", "joined_at")
    long_ago = timezone.now() - AD_LIFETIME
    return {
        vm
        for vm, joined_at in drained
        if reading.collector_started < max(joined_at or long_ago, long_ago).timestamp()
    }


def _machines(vm: VM, group: str, cloud: str, pool: PoolReading, is_ours: bool) -> dict[str, int]:
    """The number of jobs on each of the pool's machines that is this VM.

    Slots must name the VM's group and cloud, unless the VM is known by other means. A VM keeps
    advertising the names that it was booted under, whatever has been renamed since.
    """
    is_renamed = vm.name.count("--") >= 3 and not vm.name.startswith(f"{group}--{cloud}--")
    found = {}
    for name in filter(None, [vm.name, *vm.dns_names]):
        is_named = machine_key(cloud, name) in pool.machines
        for machine, jobs in pool.hosts.get(host_label(name), {}).items():
            # EC2's DNS names repeat from region to region, but for their domains.
            is_same = name not in vm.dns_names or machine in (name, host_label(name))
            if is_named or (is_same and (is_ours or is_renamed or machine == vm.machine)):
                found[machine] = jobs
    return found


def _store_quota(cloud: Cloud, quota: snapshot.Quota) -> None:
    values = {f"quota_{name}": limit for name, limit in asdict(quota).items()}
    if cloud.assign(**values):
        cloud.save(update_fields=values)  # so that the change log has it


def _store_flavors(cloud: Cloud, listing: Listing[snapshot.Flavor]) -> None:
    writes = _Writes(Flavor)
    stored = {row.name: row for row in cloud.flavors.all()}
    for flavor in listing.items.values():
        values = asdict(flavor)
        values["flavor_id"] = values.pop("id")
        row = stored.pop(flavor.name, None) or Flavor(cloud=cloud)
        writes.set(row, values)
    writes.write(
        gone=[
            row
            for row in stored.values()
            if listing.lacks(row.flavor_id) or row.flavor_id in listing.items  # under a new name
        ]
    )


def _store_vms(cloud: Cloud, listing: Listing[VmReading], read_at: datetime) -> None:
    writes = _Writes(VM)
    stored = {vm.vmid: vm for vm in cloud.vms.select_for_update().order_by("pk")}
    for vmid, seen in listing.items.items():
        vm = _take(stored, vmid, seen) or VM(cloud=cloud, foreign=True)
        # A VM stays whose it was, even if its group or cloud has been renamed.
        is_own = not vm.foreign or _is_named_ours(seen, cloud)
        # A guest keeps the host name that it was booted with.
        name = (vm.name if vm.reported_at else "") or seen.name or vm.name
        facts = {key: getattr(seen, key) for key in ("flavor", "status", "cores", "ram", "fault")}
        writes.set(vm, {"job_slots": _job_slots(vm), "dns_names": list(seen.dns_names)})
        writes.set(vm, facts | {"vmid": vmid, "name": name, "foreign": not is_own})
        writes.set(vm, _state(vm))
    gone = []
    for vmid, seen in listing.ended.items():
        if ended := _take(stored, vmid, seen):
            VMLife.objects.filter(vm=ended).update(end_reason=seen.fault or "It gives no reason.")
            gone.append(ended)
    gone += [
        vm
        for vmid, vm in stored.items()
        if vmid in listing.items or (listing.lacks(vmid) and not _is_awaited(vm, read_at))
    ]
    writes.write(gone)


def _take(stored: dict[str, VM], vmid: str, seen: VmReading) -> VM | None:
    """Remove a listed VM's row from `stored`. A spot request's or a lost boot's has another ID."""
    known_ids = (known for known in (seen.former_id, ASKED_FOR + seen.name) if known in stored)
    return stored.pop(next(known_ids, None) or vmid, None)


def _is_named_ours(seen: VmReading, cloud: Cloud) -> bool:
    name = f"{seen.owner}--" if seen.owner else seen.name
    return is_managed(name, cloud.group.name, cloud.name, settings.CLOUD_HOST_ID)


def _store_jobs(group: Group, jobs: list[snapshot.Job]) -> None:
    def key(job: snapshot.Job | JobRow) -> tuple[Any, ...]:
        return job.state, *(getattr(job, name) for name in JOB_KEYS)

    writes = _Writes(JobRow)
    stored = {key(row): row for row in group.job_rows.all()}
    for job in jobs:
        polled = JobRow.of(job, group)
        row = stored.pop(key(job), polled)
        writes.set(row, {"count": polled.count, "queued": polled.queued})
    writes.write(gone=stored.values())


def _is_awaited(vm: VM, read_at: datetime) -> bool:
    """Whether the scheduler has just booted it, and the cloud has yet to list it."""
    if vm.status or not (vm.reported_at and read_at < vm.reported_at + UNSEEN_VM_LIFE):
        return False
    return not VMLife.objects.filter(vm=vm, deleted_at__lt=read_at).exists()


def _job_slots(vm: VM) -> int | None:
    if vm.job_slots is None and not vm.status:  # an imported VM has a state, but no facts
        return {VmState.IDLE.value: 0, VmState.RUNNING.value: 1}.get(vm.state)
    return vm.job_slots


def _state(vm: VM) -> dict[str, Any]:
    state = "" if vm.foreign else vm.state_by_facts(manual=vm.state == VmState.MANUAL)
    return {} if state == vm.state else {"state": state, "since": timezone.now()}
