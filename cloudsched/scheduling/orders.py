"""What an operator asks of the scheduler. The next cycle makes the calls, and each is logged."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, Cloud, Group, VMLife
from cloudsched.scheduling.boots import SHARED_WITH_VM, flavor_with_room, new_life
from cloudsched.scheduling.controls import afresh, operator
from cloudsched.scheduling.domain.booting import MAX_BATCH
from cloudsched.scheduling.errands import noted
from cloudsched.scheduling.hindrances import hindrance, why_out_of_reach, why_unwatched
from cloudsched.scheduling.retiring import mark
from cloudsched.snapshots.loading import load_survey
from portal.core.errors import Refusal
from portal.core.models import Change, visible_to_actor
from portal.core.text import counted


@transaction.atomic
def stop_all() -> list[Group]:
    """Switch off every scheduled group that the user may see, and give them. Their VMs run on."""
    stopped = list(visible_to_actor(Group.objects.filter(is_scheduled=True)))
    for group in stopped:
        group.is_scheduled = False
        group.save(update_fields=["is_scheduled"])
    return stopped


@transaction.atomic
def resume(cloud: Cloud) -> bool:
    """Let a cloud boot at once, with all its flavors and for all jobs. Says if any was held."""
    waiting = Q(paused_at__isnull=False) | Q(boot_retry_at__gt=timezone.now())
    cleared = {"paused_at": None, "never_joined": 0, "never_worked": 0, "boot_retry_at": None}
    was_waiting = Cloud.objects.filter(waiting, pk=cloud.pk).update(**cleared)
    holds, _ = cloud.holds.all().delete()
    if was_waiting or holds:
        Change.record(cloud, {"boots": ("held", "resumed")})
    return bool(was_waiting or holds)


def boot(cloud: Cloud, flavor: str, count: int = 1) -> list[VMLife]:
    """Ask for VMs whether or not a job waits. They keep within the cloud's ceilings."""
    if not 1 <= count <= MAX_BATCH:
        raise Refusal(f"Boot 1 to {MAX_BATCH} VMs at a time.")
    flavor = flavor_with_room(load_survey(), cloud, flavor, count)[1].name
    lives = [new_life(cloud, origin=VMLife.Origin.HAND, flavor=flavor) for _ in range(count)]
    with transaction.atomic():
        for life in lives:
            life.note(f"{operator()} asked for it by hand.")
            life.save()
        Change.record(cloud, {"booted by hand": (None, f"{count} of {flavor}")})
    return lives


@transaction.atomic
def retire(vms: Iterable[VM]) -> int:
    """Have VMs drained, and deleted once their jobs have ended. Says how many it marked."""
    chosen = [(vm, _life(vm)) for vm in afresh(vms)]
    if manual := [vm for vm, _ in chosen if vm.state == VmState.MANUAL]:
        raise Refusal(*(f"{vm} is manual. Hand it back first." for vm in manual))
    for vm, _ in chosen:
        if reason := why_unwatched(vm.cloud):
            raise Refusal(f"{vm} would not go. {reason}")
    unmarked = [(vm, life) for vm, life in chosen if not vm.updater]
    for vm, life in unmarked:
        _mark(life, vm, f"{operator()} asked for that.")
        Change.record(vm, {"retired by": ("", vm.updater)})
    return len(unmarked)


@transaction.atomic
def kill(vms: Iterable[VM]) -> int:
    """Have VMs deleted at once, with any jobs on them. Says how many were not killed yet."""
    alive = [(vm, life) for vm in afresh(vms) if not (life := _life(vm)).is_killed]
    for vm, life in alive:
        life.is_killed, life.is_manual, life.delete_tried_at = True, False, None
        _mark(life, vm, f"{operator()} killed it, with {vm.job_slots or 0} jobs running.")
        Change.record(vm, {"killed by": ("", vm.updater)})
    return len(alive)


@transaction.atomic
def adopt(vms: Iterable[VM]) -> int:
    """Let the portal drain and delete VMs that it did not boot. Says how many are new to it."""
    chosen = [vm for vm in afresh(vms) if not hasattr(vm, "life")]
    for vm in chosen:
        _check_adoptable(vm)
        if vm.foreign:
            vm.foreign, vm.state, vm.since = False, vm.state_by_facts(manual=False), timezone.now()
            vm.save(update_fields=["foreign", "state", "since"])
        now = timezone.now()
        life = VMLife(cloud=vm.cloud, vm=vm, origin=VMLife.Origin.ADOPTED, began_at=now, up_at=now)
        for key in SHARED_WITH_VM:
            setattr(life, key, getattr(vm, key))
        life.is_manual = vm.state == VmState.MANUAL
        life.note(f"{operator()} adopted it.")
        life.save()
        Change.record(vm, {"adopted by": ("", operator())})
    return len(chosen)


def why_undeletable(owner: Cloud | Group) -> str:
    if vms := VMLife.objects.managed().filter(vm__in=owner.vms.all()).count():
        return (
            f"{owner} cannot be deleted while the portal has {counted(vms, 'VM')} there, since "
            "nothing would ever delete them. Retire them or take them over first."
        )
    return ""


def _check_adoptable(vm: VM) -> None:
    if not vm.status:
        raise Refusal(f"No poll has seen {vm}. Only a VM that its cloud lists can be adopted.")
    twins = VM.objects.filter(vmid=vm.vmid, foreign=False).exclude(pk=vm.pk)
    if (twins if vm.foreign else twins.exclude(life=None)).exists():
        raise Refusal(f"{vm} belongs to another cloud of this portal, in the same project.")


def _life(vm: VM) -> VMLife:
    if not hasattr(vm, "life"):
        raise Refusal(f"The portal did not boot {vm}, so it leaves it alone. Adopt it first.")
    if reason := why_out_of_reach(vm.cloud):
        raise Refusal(reason)
    return vm.life


def _mark(life: VMLife, vm: VM, reason: str) -> None:
    mark(life, vm, operator(), reason)
    if held_up_by := hindrance(life):
        noted(life, f"It cannot go yet. {held_up_by}")
