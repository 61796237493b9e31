"""Stores what another scheduler reports, so that it counts before the next poll.

A report that is sent twice changes nothing the second time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, Cloud
from cloudsched.models.lives import lock_clouds
from cloudsched.scheduling.controls import set_state
from portal.core.errors import Refusal
from portal.core.models import Change


@dataclass(frozen=True)
class Booted:
    cloud: Cloud
    vmid: str
    flavor: str
    hostname: str = ""
    target_alias: str = ""
    keep_alive: int | None = None


@dataclass(frozen=True)
class Retired:
    cloud: Cloud
    vmid: str
    updater: str


@dataclass
class Receipt:
    """How many VMs were news to the portal, and why any was left as it is."""

    booted: int = 0
    retired: int = 0
    ignored: list[str] = field(default_factory=list)


@transaction.atomic
def report(booted: Sequence[Booted], retired: Sequence[Retired]) -> Receipt:
    lock_clouds({entry.cloud.pk for entry in booted} | {entry.cloud.pk for entry in retired})
    receipt = Receipt(booted=sum(map(_note_boot, booted)))
    for entry in retired:
        vm = entry.cloud.vms.filter(vmid=entry.vmid).first()
        if vm is None:
            receipt.ignored.append(f"{entry.cloud} lists no VM {entry.vmid}.")
        elif vm.foreign or vm.state == VmState.MANUAL:
            kind = "foreign" if vm.foreign else "manual"
            receipt.ignored.append(f"{entry.cloud}: {entry.vmid} is {kind}, and never retires.")
        elif not vm.updater:
            state = VmState.ERROR if vm.state == VmState.ERROR else VmState.RETIRING
            set_state(vm, state, entry.updater)
            receipt.retired += 1
    return receipt


def _note_boot(entry: Booted) -> bool:
    cloud = entry.cloud
    vm = cloud.vms.filter(vmid=entry.vmid).first()
    if vm and vm.reported_at:
        return False
    if vm is None:
        names = entry.flavor, entry.flavor.removeprefix(f"{cloud.name}:")
        if not (flavor := cloud.flavors.filter(name__in=names).first()):
            raise Refusal(f"{cloud} has no flavor named {entry.flavor}, given for {entry.vmid}.")
        vm = VM(
            cloud=cloud, vmid=entry.vmid, flavor=flavor.name, cores=flavor.cores, ram=flavor.ram
        )
    # A poll may have seen it first. That knows its state better, but not what it was booted for.
    vm.state = vm.state or VmState.STARTING.value
    vm.name = vm.name or entry.hostname
    vm.foreign = False
    vm.target_alias = entry.target_alias
    vm.keep_alive = entry.keep_alive
    vm.reported_at = timezone.now()
    vm.save()
    Change.record(vm, {"booted": (None, vm.flavor)})
    return True
