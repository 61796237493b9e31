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
from cloudsched.domain.survey import GroupSurvey, Survey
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


def planned(survey: Survey, limit: int | None = None) -> dict[tuple[str, str, str | None], str]:
    """The plan's reason for each VM that it retires, by `plan_key`."""
    lines = islice(retirements(survey), limit)
    return {(x["group_name"], x["cloud_name"], x["vmid"]): x["reason"] for x in lines}


def plan_key(vm: VM, cloud: Cloud) -> tuple[str, str, str]:
    return cloud.group.name, cloud.name, vm.vmid


def mark_planned(survey: Survey) -> list[Deed]:
    if not (reasons := planned(survey, MAX_MARKS)):
        return []
    overdue = {late.vm.id for capacity in survey.clouds for late in survey.overdue(capacity)}
    unmarked = scheduled().filter(vm__vmid__in=[vmid for *_, vmid in reasons], vm__updater="")
    deeds = []
    with transaction.atomic():
        lock_clouds(unmarked.values_list("cloud", flat=True))
        for life in unmarked:
            if (vm := life.vm) and (reason := reasons.get(plan_key(vm, life.cloud))):
                if vm.vmid in overdue:
                    _count_setback(life, vm, survey.groups[life.cloud.group.name])
                deeds.append(mark(life, vm, UPDATER, reason))
    return deeds


def send_off(group_names: Collection[str]) -> list[Errand]:
    """Drain the marked VMs that need it, and delete those that can safely go."""
    marked = scheduled().filter(cloud__group__name__in=group_names)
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


def scheduled() -> QuerySet[VMLife]:
    """The only VMs that a cycle may touch."""
    lives = VMLife.objects.filter(cloud__group__is_scheduled=True, vm__foreign=False)
    lives = lives.exclude(vm__state=VmState.MANUAL).select_related("vm")
    return lives.prefetch_related("cloud__group").order_by("pk")


def _count_setback(life: VMLife, vm: VM, group: GroupSurvey) -> None:
    """Note a VM that has timed out without joining, or without a job though its own still wait."""
    if vm.job_slots is None:
        life.has_failed = True
        if life.origin != VMLife.Origin.ADOPTED and life.cloud.group.has_polled_pool:
            setbacks.never_joined(life.cloud_id)
    elif vm.state == VmState.IDLE and not vm.ran_job:
        for job in (row.job for row in group.waiting):
            if job.queued <= life.began_at.timestamp() and job.kind == life.job_kind:
                setbacks.got_no_job(life, job)


def _sort(
    lives: QuerySet[VMLife], now: datetime
) -> tuple[dict[Group, dict[VMLife, str]], dict[Cloud, dict[VMLife, str]]]:
    """Those to drain, each with its machine's name, and those to delete, each with the reason."""
    drains: dict[Group, dict[VMLife, str]] = defaultdict(dict)
    deletes: dict[Cloud, dict[VMLife, str]] = defaultdict(dict)
    # The polls come first: a VM's slots must be at least as new as the time that vouches for them.
    good = Poll.objects.active().filter(cloud=None, failures=0)
    pools = {poll.group_id: poll for poll in good}
    waiting = set(JobRow.objects.filter(state=JobState.IDLE).values_list("group", flat=True))
    # Those tried longest ago come first, so that one that always fails holds up no other.
    tried = (F(name).asc(nulls_first=True) for name in ("delete_tried_at", "drain_tried_at"))
    for life in lives.order_by(*tried, "pk"):
        if not (vm := life.vm) or vm.vmid.startswith(ASKED_FOR):
            continue
        cloud, pool = life.cloud, pools.get(life.cloud.group_id)
        leaver = leaver_of(life, vm, pool, now, jobs_wait=cloud.group_id in waiting)
        pool_read_at = pool.succeeded_at if pool else None
        if reason := leaver.why_delete(now, pool_read_at):
            is_in_reach = cloud.is_where_listed and (cloud.is_polled or life.is_killed)
            if is_in_reach and len(deletes[cloud]) < MAX_CALLS:
                deletes[cloud][life] = reason
        elif pool_read_at and leaver.needs_drain(now) and len(drains[cloud.group]) < MAX_CALLS:
            drains[cloud.group][life] = vm.machine
    return drains, deletes


def leaver_of(life: VMLife, vm: VM, pool: Poll | None, now: datetime, *, jobs_wait: bool) -> Leaver:
    come_alive = timedelta(seconds=settings.CLOUD_VM_TIMEOUTS["come_alive"])
    return Leaver(
        marked_at=life.marked_at or now,
        is_killed=life.is_killed,
        is_down=vm.status in DOWN,
        has_registered=bool(vm.machine),
        may_yet_join=jobs_wait and not life.has_failed and now < life.began_at + come_alive,
        has_slots=vm.has_slots,
        may_have_unseen_jobs=bool(pool and pool.unread_schedds),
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
    if fault and life.drained_at:  # a master that has been told to stop withdraws its ad
        life.drains += 1
        return noted(life, "Its master has taken the drain, so the portal waits for its jobs.")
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
