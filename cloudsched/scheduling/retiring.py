"""Retiring: a VM is marked, drained through HTCondor, and deleted once it has no slots."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from itertools import chain, islice, starmap
from operator import methodcaller

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from cloudsched.domain.snapshot import JobState, VmState
from cloudsched.domain.survey import Survey
from cloudsched.domain.vm_states import ASKED_FOR, DOWN
from cloudsched.models import VM, Cloud, Group, JobRow, Poll, VMLife
from cloudsched.models.lives import lock_clouds
from cloudsched.polling.connections import drain_machines
from cloudsched.scheduling import setbacks
from cloudsched.scheduling.domain.plan import retirements
from cloudsched.scheduling.domain.retiring import Leaver
from cloudsched.scheduling.errands import Deed, Errand, call_in_turn, deadline_seconds, noted
from portal.core.errors import Refusal
from portal.core.text import storable
from portal.core.threads import in_thread

UPDATER = "scheduler"
# In one cycle. The rest wait for the next, which keeps each transaction and each errand short.
MAX_MARKS = 100
MAX_CALLS = 20  # to one cloud or pool


def mark(life: VMLife, vm: VM, updater: str, reason: str) -> Deed:
    """Mark a VM to retire. The caller has locked the cloud's row."""
    if vm.state != VmState.ERROR:
        vm.state, vm.since = VmState.RETIRING.value, timezone.now()
    vm.updater = updater
    vm.save(update_fields=["state", "since", "updater"])
    life.marked_at = timezone.now()
    return noted(life, f"Marked to retire. {reason}")


def mark_planned(survey: Survey) -> list[Deed]:
    lines = list(islice(retirements(survey), MAX_MARKS))
    if not lines:
        return []
    reasons = {(x["group_name"], x["cloud_name"], x["vmid"]): x["reason"] for x in lines}
    overdue = {late.vm.id for capacity in survey.clouds for late in survey.overdue(capacity)}
    unmarked = _scheduled().filter(vm__vmid__in=[line["vmid"] for line in lines], vm__updater="")
    deeds = []
    with transaction.atomic():
        lock_clouds(unmarked.values_list("cloud", flat=True))
        for life in unmarked:
            vm, cloud = life.vm, life.cloud
            if vm and (reason := reasons.get((cloud.group.name, cloud.name, vm.vmid))):
                if vm.vmid in overdue and vm.job_slots is None:
                    _never_joined(life)
                deeds.append(mark(life, vm, UPDATER, reason))
    return deeds


def send_off(group_names: Collection[str]) -> list[Errand]:
    """Drain the marked VMs that need it, and delete those that can safely go."""
    marked = _scheduled().filter(cloud__group__name__in=group_names)
    marked = marked.filter(Q(vm__updater__gt="") | Q(vm__state=VmState.RETIRING))
    now = timezone.now()
    # Looking first spares the cycle a write lock while VMs only wait for their jobs to end.
    drains, deletes = _sort(marked, now)
    due = [life for lives in (*drains.values(), *deletes.values()) for life in lives]
    unstamped = list(marked.filter(marked_at=None))
    if not due and not unstamped:
        return []
    with transaction.atomic():
        lock_clouds(life.cloud_id for life in (*due, *unstamped))
        marked.filter(pk__in=[life.pk for life in unstamped]).update(marked_at=now)
        drains, deletes = _sort(marked.filter(pk__in=[life.pk for life in due]), now)
        for life in chain.from_iterable(drains.values()):
            life.drain_tried_at = now
            life.save_changes()
        for reasons in deletes.values():
            for life, reason in reasons.items():
                if not life.delete_tried_at:
                    life.note(f"Asking the cloud to delete it. {reason}")
                life.delete_tried_at = now
                life.save_changes()
    return [*starmap(_drain, drains.items()), *starmap(_delete, deletes.items())]


def _scheduled() -> QuerySet[VMLife]:
    """The only VMs that a cycle may touch."""
    lives = VMLife.objects.filter(cloud__group__is_scheduled=True, vm__foreign=False)
    lives = lives.exclude(vm__state=VmState.MANUAL).select_related("vm")
    return lives.prefetch_related("cloud__group").order_by("pk")


def _never_joined(life: VMLife) -> None:
    life.has_failed = True
    if life.origin != VMLife.Origin.ADOPTED and life.cloud.group.has_polled_pool:
        setbacks.never_joined(life.cloud_id)


def _sort(
    lives: QuerySet[VMLife], now: datetime
) -> tuple[dict[Group, dict[VMLife, str]], dict[Cloud, dict[VMLife, str]]]:
    """Those to drain, each with its machine's name, and those to delete, each with the reason."""
    drains: dict[Group, dict[VMLife, str]] = defaultdict(dict)
    deletes: dict[Cloud, dict[VMLife, str]] = defaultdict(dict)
    # The polls come first: a VM's slots must be at least as new as the time that vouches for them.
    good = Poll.objects.active().filter(cloud=None, failures=0)
    read_at = dict(good.values_list("group", "succeeded_at"))
    waiting = set(JobRow.objects.filter(state=JobState.IDLE).values_list("group", flat=True))
    # Those tried longest ago come first, so that one that always fails holds up no other.
    tried = (F(name).asc(nulls_first=True) for name in ("delete_tried_at", "drain_tried_at"))
    for life in lives.order_by(*tried, "pk"):
        if not (vm := life.vm) or vm.vmid.startswith(ASKED_FOR):
            continue
        leaver, cloud = _leaver(life, vm, now, life.cloud.group_id in waiting), life.cloud
        pool_read_at = read_at.get(cloud.group_id)
        if reason := leaver.why_delete(now, pool_read_at):
            if (cloud.is_polled or life.is_killed) and len(deletes[cloud]) < MAX_CALLS:
                deletes[cloud][life] = reason
        elif pool_read_at and leaver.needs_drain(now) and len(drains[cloud.group]) < MAX_CALLS:
            drains[cloud.group][life] = vm.machine
    return drains, deletes


def _leaver(life: VMLife, vm: VM, now: datetime, jobs_wait: bool) -> Leaver:
    come_alive = timedelta(seconds=settings.CLOUD_VM_TIMEOUTS["come_alive"])
    return Leaver(
        marked_at=life.marked_at or now,
        is_killed=life.is_killed,
        is_down=vm.status in DOWN,
        has_registered=bool(vm.machine),
        may_yet_join=jobs_wait and not life.has_failed and now < life.began_at + come_alive,
        has_slots=vm.has_slots,
        jobs=vm.job_slots or 0,
        drains=life.drains,
        drain_tried_at=life.drain_tried_at,
        drained_at=life.drained_at,
        delete_tried_at=life.delete_tried_at,
    )


def _drain(group: Group, machines: dict[VMLife, str]) -> Errand:
    def call() -> dict[str, str]:
        try:
            return drain_machines(group, list(machines.values()), deadline_seconds())
        except Refusal as refusal:
            return dict.fromkeys(machines.values(), str(refusal))

    @transaction.atomic
    def store(faults: dict[str, str]) -> list[Deed]:
        return [_drained(life, faults.get(machines[life], "")) for life in _afresh(machines)]

    return Errand(in_thread(call), store)


def _drained(life: VMLife, fault: str) -> Deed:
    life.error = storable(fault)
    if fault:
        return noted(life, f"The drain failed. {fault}", succeeded=False)
    if life.marked_at:  # unless an operator has taken it over meanwhile
        life.drains, life.drained_at = life.drains + 1, timezone.now()
    return noted(life, "Drained: its master was told to stop once its jobs have ended.")


def _delete(cloud: Cloud, lives: Collection[VMLife]) -> Errand:
    @transaction.atomic
    def store(replies: list[Refusal | None]) -> list[Deed]:
        reply_to = dict(zip(lives, replies, strict=False))
        untried = [life.pk for life in lives if life not in reply_to]
        deeds = [_deleted(life, reply_to[life]) for life in _afresh(lives) if life in reply_to]
        VMLife.objects.filter(pk__in=untried).update(delete_tried_at=None)
        return deeds

    calls = [methodcaller("delete", life.vm.vmid) for life in lives if life.vm]
    return call_in_turn(cloud, calls, store)


def _deleted(life: VMLife, refusal: Refusal | None) -> Deed:
    life.error = storable(refusal or "")
    if refusal:
        return noted(
            life, f"The delete failed, and will be tried again. {refusal}", succeeded=False
        )
    life.deleted_at = life.deleted_at or timezone.now()
    return noted(life, "Deleted. It counts until the cloud stops listing it.")


def _afresh(lives: Collection[VMLife]) -> Iterable[VMLife]:
    """Lock these lives' clouds, and give the lives as they are now."""
    lock_clouds(life.cloud_id for life in lives)
    rows = VMLife.objects.filter(pk__in=[life.pk for life in lives])
    return rows.prefetch_related("cloud__group").order_by("pk")
