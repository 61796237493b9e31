"""What an operator does to many clouds, flavors or VMs at once. Each change is logged."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, Cloud, Flavor
from portal.core.models import Change
from portal.core.validation import validate


@transaction.atomic
def change_clouds(clouds: Iterable[Cloud], **values: object) -> int:
    """Give clouds these values, such as `enabled` or `cores_ctl`. Says how many changed."""
    changed = [c for c in clouds if any(getattr(c, name) != values[name] for name in values)]
    for cloud in changed:
        for name, value in values.items():
            setattr(cloud, name, value)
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
    chosen = [vm for vm in vms if not vm.foreign and vm.state != VmState.MANUAL]
    for vm in chosen:
        set_state(vm, VmState.MANUAL, updater="")
    return len(chosen)


@transaction.atomic
def hand_back(vms: Iterable[VM]) -> int:
    """Return manual VMs to the scheduler. They count as running until a poll says otherwise."""
    chosen = [vm for vm in vms if not vm.foreign and vm.state == VmState.MANUAL]
    for vm in chosen:
        set_state(vm, VmState.RUNNING, updater="")
    return len(chosen)


def set_state(vm: VM, state: VmState, updater: str) -> None:
    changes = {"state": (vm.state, state.value), "retired by": (vm.updater, updater)}
    if vm.state != state:
        vm.since = timezone.now()
    vm.state, vm.updater = state.value, updater
    vm.save(update_fields=["state", "since", "updater"])
    Change.record(vm, {name: pair for name, pair in changes.items() if pair[0] != pair[1]})
