"""What an operator does to many clouds, flavors or VMs at once. Each change is logged."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, Cloud, Flavor, VMLife
from cloudsched.models.lives import lock_clouds
from portal.core.actor import current_user
from portal.core.errors import Conflict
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


def take_over(vms: Iterable[VM]) -> int:
    """Make own VMs manual, so that no plan touches them. Says how many changed.

    It refuses those that are being deleted only after it has saved the others.
    """
    with transaction.atomic():
        chosen = [vm for vm in afresh(vms) if not vm.foreign and vm.state != VmState.MANUAL]
        lost = [vm for vm in chosen if hasattr(vm, "life") and vm.life.is_being_deleted]
        for vm in (vm for vm in chosen if vm not in lost):
            set_state(vm, VmState.MANUAL, updater="")
            _note_keeper(vm, f"{operator()} took it over by hand.")
    if lost:
        others = ["The others are taken over."] if len(chosen) > len(lost) else []
        too_late = (f"It is too late for {vm}: its cloud was asked to delete it." for vm in lost)
        raise Conflict(*too_late, *others)
    return len(chosen)


@transaction.atomic
def hand_back(vms: Iterable[VM]) -> int:
    """Return manual VMs to the scheduler. Says how many changed."""
    chosen = [vm for vm in afresh(vms) if not vm.foreign and vm.state == VmState.MANUAL]
    for vm in chosen:
        if vm.status or vm.job_slots is not None:
            state = vm.state_by_facts(manual=False)
        else:  # no poll has seen it, so it has just been booted or is from a snapshot
            state = VmState.STARTING if vm.reported_at else VmState.RUNNING
        set_state(vm, state, updater="")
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
