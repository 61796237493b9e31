"""What an operator does to many clouds, flavors or VMs at once. Each change is logged."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, Cloud, Flavor, VMLife
from cloudsched.models.lives import lock_clouds
from portal.core.actor import current_user
from portal.core.models import Change
from portal.core.validation import validate


@transaction.atomic
def change_clouds(clouds: Iterable[Cloud], **values: object) -> int:
    """Give clouds these values, such as `enabled` or `cores_ctl`. Says how many changed."""
    changed = [cloud for cloud in clouds if cloud.assign(**values)]
    for cloud in changed:
        validate(cloud, str(cloud))
        cloud.save(update_fields=values)
    return len(changed)


@transaction.atomic
def exclude_flavors(flavors: Iterable[Flavor], *, excluded: bool = True) -> int:
    """Exclude flavors on their clouds, or allow them again. Says how many clouds changed."""
    names = defaultdict(set)
    for flavor in flavors:
        names[flavor.cloud_id].add(flavor.name)
    changed = 0
    for cloud in Cloud.objects.select_for_update().filter(pk__in=names).order_by("pk"):
        before = set(cloud.excluded_flavors)
        after = before | names[cloud.pk] if excluded else before - names[cloud.pk]
        if after != before:
            changed += change_clouds([cloud], excluded_flavors=sorted(after))
    return changed


@transaction.atomic
def take_over(vms: Iterable[VM]) -> int:
    """Make own VMs manual, so that no plan touches them. Says how many changed."""
    chosen = [vm for vm in afresh(vms) if not vm.foreign and vm.state != VmState.MANUAL]
    for vm in chosen:
        set_state(vm, VmState.MANUAL, updater="")
        _note_keeper(vm, f"{operator()} took it over by hand.")
    return len(chosen)


@transaction.atomic
def hand_back(vms: Iterable[VM]) -> int:
    """Return manual VMs to the scheduler. They count as running until a poll says otherwise."""
    chosen = [vm for vm in afresh(vms) if not vm.foreign and vm.state == VmState.MANUAL]
    for vm in chosen:
        set_state(vm, VmState.RUNNING, updater="")
        _note_keeper(vm, f"{operator()} handed it back.")
    return len(chosen)


def afresh(vms: Iterable[VM]) -> list[VM]:
    """Lock these VMs' clouds, and give the VMs that still exist as they are now."""
    given = {vm.pk: vm for vm in vms}
    lock_clouds(vm.cloud_id for vm in given.values())
    present = [given[pk] for pk in VM.objects.filter(pk__in=given).values_list("pk", flat=True)]
    for vm in present:
        vm.refresh_from_db()
    return present


def operator() -> str:
    return str(current_user() or "An operator")


def _note_keeper(vm: VM, event: str) -> None:
    for life in VMLife.objects.filter(vm=vm):
        life.is_manual = vm.state == VmState.MANUAL
        life.cancel_retirement()
        life.note(event)
        life.save()


def set_state(vm: VM, state: VmState, updater: str) -> None:
    changes = {"state": (vm.state, state.value), "retired by": (vm.updater, updater)}
    if vm.state != state:
        vm.since = timezone.now()
    vm.state, vm.updater = state.value, updater
    vm.save(update_fields=["state", "since", "updater"])
    Change.record(vm, {name: pair for name, pair in changes.items() if pair[0] != pair[1]})
