"""Storing what a poll has read: only what has changed, and never over what only the portal knows.

The caller holds a transaction. Whoever writes a cloud's VMs locks the cloud's row first, so that
polls and the scheduler's reports take turns.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db.models import Model
from django.utils import timezone

from cloudsched.domain import snapshot
from cloudsched.domain.readings import CloudReading, Listing, PoolReading, VmReading
from cloudsched.domain.snapshot import JOB_KEYS, VmState
from cloudsched.domain.vm_states import is_managed, machine_key, vm_state
from cloudsched.models import VM, Cloud, Flavor, Group, JobRow

# How long a VM that the scheduler has reported counts without the cloud having listed it.
UNSEEN_VM_LIFE = timedelta(minutes=10)
BATCH = 500

Row = TypeVar("Row", bound=Model)


class _Writes(Generic[Row]):
    """Gathers the changes to one table, and writes them in bulk."""

    def __init__(self, model: type[Row]) -> None:
        self.rows = model._default_manager
        self.changed: dict[int, Row] = {}
        self.fields: set[str] = set()

    def set(self, row: Row, values: Mapping[str, Any]) -> None:
        differing = {name for name, value in values.items() if getattr(row, name) != value}
        for name in differing:
            setattr(row, name, values[name])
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
        _store_vms(cloud, reading.vms)


def store_pool_reading(group: Group, reading: PoolReading) -> None:
    _store_jobs(group, reading.jobs)
    writes = _Writes(VM)
    names = dict(group.clouds.select_for_update().order_by("pk").values_list("pk", "name"))
    for vm in VM.objects.filter(cloud__in=names, foreign=False).select_for_update().order_by("pk"):
        jobs = reading.machines.get(machine_key(names[vm.cloud_id], vm.name))
        if jobs is not None or _job_slots(vm) is not None:
            writes.set(vm, {"job_slots": jobs or 0, "ran_job": vm.ran_job or bool(jobs)})
            writes.set(vm, _state(vm))
    writes.write()


def _store_quota(cloud: Cloud, quota: snapshot.Quota) -> None:
    values = {f"quota_{name}": limit for name, limit in asdict(quota).items()}
    if any(getattr(cloud, name) != limit for name, limit in values.items()):
        vars(cloud).update(values)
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


def _store_vms(cloud: Cloud, listing: Listing[VmReading]) -> None:
    writes = _Writes(VM)
    stored = {vm.vmid: vm for vm in cloud.vms.select_for_update().order_by("pk")}
    for vmid, seen in listing.items.items():
        # A spot request's row goes on as its instance's, with what the scheduler said of it.
        row_id = seen.former_id if seen.former_id in stored else vmid
        vm = stored.pop(row_id, None) or VM(cloud=cloud)
        is_own = bool(vm.reported_at) or is_managed(
            seen.name, cloud.group.name, cloud.name, settings.CLOUD_HOST_ID
        )
        facts = {name: getattr(seen, name) for name in ("flavor", "status", "cores", "ram")}
        writes.set(vm, {"job_slots": _job_slots(vm)})
        writes.set(vm, facts | {"vmid": vmid, "name": seen.name or vm.name, "foreign": not is_own})
        writes.set(vm, _state(vm))
    writes.write(
        gone=[
            vm
            for vmid, vm in stored.items()
            if vmid in listing.items or (listing.lacks(vmid) and not _is_awaited(vm))
        ]
    )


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


def _is_awaited(vm: VM) -> bool:
    """Whether the scheduler has just booted it, and the cloud has yet to list it."""
    return not vm.status and bool(
        vm.reported_at and timezone.now() < vm.reported_at + UNSEEN_VM_LIFE
    )


def _job_slots(vm: VM) -> int | None:
    if vm.job_slots is None and not vm.status:  # an imported VM has a state, but no facts
        return {VmState.IDLE.value: 0, VmState.RUNNING.value: 1}.get(vm.state)
    return vm.job_slots


def _state(vm: VM) -> dict[str, Any]:
    state = (
        ""
        if vm.foreign
        else vm_state(
            # Without a status, only HTCondor has spoken of it, which shows that it is up.
            vm.status or ("ERROR" if vm.state == VmState.ERROR else "ACTIVE"),
            manual=vm.state == VmState.MANUAL,
            retiring=bool(vm.updater) or vm.state == VmState.RETIRING,
            registered=vm.job_slots is not None,
            busy=bool(vm.job_slots),
        )
    )
    return {} if state == vm.state else {"state": state, "since": timezone.now()}
