"""After a restore, a group's VMs are left alone until an operator resumes it.

The backup does not know which VMs have been taken over since, or which have been booted.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from cloudsched.domain.vm_states import is_portals_name
from cloudsched.models import VM, Group, Poll, VMLife
from cloudsched.models.contextualising import host_id
from cloudsched.scheduling import boots, controls, orders
from cloudsched.scheduling.foresight import leaving
from portal.core.errors import Conflict
from portal.core.models import Change


class Prospects(NamedTuple):
    """What would follow if a group were resumed."""

    at_once: dict[VM, str]  # drained or deleted by the next cycles, each with the reason
    later: list[VM]  # whenever they time out
    strays: list[VM]
    unread: list[str]  # the clouds and the pool that have had no good poll since the restore

    def sentences(self) -> list[str]:
        lists: dict[str, Iterable[object]] = {
            "Resuming would at once drain or delete": self.at_once,
            "Resuming would delete, once they are idle": self.later,
            "Not in the backup, so never deleted unless they are taken back": self.strays,
            "Not read since the restore, so there may be more": self.unread,
        }
        found = [f"{start}: {', '.join(map(str, each))}." for start, each in lists.items() if each]
        return found or ["The portal has no VM there."]


def pause() -> None:
    has_vms = Q(pk__in=VMLife.objects.managed().values("cloud__group"))
    Group.objects.filter(Q(is_scheduled=True) | has_vms).update(restored_at=timezone.now())


def prospects(group: Group) -> Prospects:
    reasons = leaving()
    lives = VMLife.objects.managed().filter(cloud__group=group).select_related("vm__cloud")
    vms = {life.vm: reasons.get(life, "") for life in lives.order_by("pk") if life.vm}
    return Prospects(
        at_once={vm: reason for vm, reason in vms.items() if reason},
        later=[vm for vm, reason in vms.items() if not reason],
        strays=strays(group.vms),
        unread=[str(poll) for poll in _unread(group)],
    )


def strays(vms: QuerySet[VM]) -> list[VM]:
    """Those that have the names that this portal gives, and no life."""
    listed = vms.filter(life=None, reported_at=None, status__gt="", name__contains="--")
    return [
        vm
        for vm in listed.exclude(state="manual").select_related("cloud__group")
        if is_portals_name(vm.name, vm.cloud.group.name, vm.cloud.name, host_id())
    ]


@transaction.atomic
def resume(group: Group, take_over: Iterable[VM] = (), take_back: Iterable[VM] = ()) -> None:
    # What the backup has of a cloud may look fresh, but lacks the VMs that were booted since.
    Poll.objects.filter(pk__in=_unread(group).values("pk")).start_over()
    if not Group.objects.filter(pk=group.pk).exclude(restored_at=None).update(restored_at=None):
        raise Conflict(f"The group {group} is not paused after a restore.")
    controls.take_over(take_over)
    orders.adopt(take_back)
    for life in VMLife.objects.filter(cloud__group=group, began_at=None, ended_at=None):
        boots.give_up(life, "It was asked for before the backup, and may have been booted since.")
    group.restored_at = None
    Change.record(group, {"scheduling": ("paused after a restore", "resumed")})


def _unread(group: Group) -> QuerySet[Poll]:
    polls = Poll.objects.active().filter(group=group)
    return polls.exclude(succeeded_at__gt=group.restored_at) if group.restored_at else polls.none()
