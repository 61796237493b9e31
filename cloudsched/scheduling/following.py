"""Brings the lives of the portal's VMs, and their hours, up to date with what polls have found."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery, Value
from django.db.models.functions import Concat
from django.utils import timezone

from cloudsched.domain.snapshot import VmState
from cloudsched.domain.vm_states import ACTIVE, ASKED_FOR
from cloudsched.models import VM, Hold, VMHours, VMLife
from cloudsched.models.lives import lock_clouds
from cloudsched.scheduling import setbacks

COUNT_EVERY = timedelta(hours=1)  # besides whenever a VM starts or stops running jobs
KEPT_FOR = timedelta(days=90)  # a life, once it has ended; its hours stay
MAX_AT_ONCE = 300  # the rest wait for the next cycle, which keeps each transaction short

_CHANGED = (
    Q(vm=None)
    | ~Q(vmid=F("vm__vmid"))
    | Q(counted_at=None, vm__status__gt="")
    | Q(up_at=None, vm__status__in=ACTIVE)
    | Q(up_at=None, has_failed=False, deleted_at=None, vm__status="ERROR")
    | Q(joined_at=None, vm__job_slots__isnull=False)
    | Q(is_busy=False, vm__job_slots__gt=0)
    | Q(is_busy=True, vm__job_slots=0)
)


def follow() -> None:
    """Update the lives of the portal's VMs, in groups that are off too, since it calls no cloud."""
    now = timezone.now()
    living = VMLife.objects.filter(ended_at=None, began_at__isnull=False).order_by()
    uncounted = Q(counted_at__lt=now - COUNT_EVERY)
    if due := dict(living.filter(_CHANGED | uncounted).values_list("pk", "cloud")[:MAX_AT_ONCE]):
        with transaction.atomic():
            lock_clouds(due.values())
            hours = _Hours(now)
            lives = living.filter(pk__in=due).select_related("vm").prefetch_related("cloud")
            for life in lives.order_by("pk"):
                hours.count(life)
                if life.vm:
                    _update(life, life.vm, now)
                else:
                    _end(life, now)
                life.save_changes()
            hours.store()
    _revive()
    if (old := VMLife.objects.filter(ended_at__lt=now - KEPT_FOR)).exists():
        old.delete()
        Hold.objects.filter(until__lt=now - KEPT_FOR).delete()


def _update(life: VMLife, vm: VM, now: datetime) -> None:
    if life.vmid != vm.vmid:
        life.vmid = vm.vmid
        life.note(f"The cloud lists it as {vm.vmid}.")
    if vm.status:
        life.counted_at = now
    if not life.up_at and vm.status in ACTIVE:
        life.up_at = now
        life.note("It is up.")
        setbacks.came_up(life)
    if not (life.up_at or life.has_failed or life.deleted_at) and vm.status == "ERROR":
        _failed(life, f"The cloud could not start it: {vm.fault or 'it gives no reason.'}")
    if not life.joined_at and vm.job_slots is not None:
        life.joined_at = now
        life.note("It has joined the pool.")
        if life.origin != VMLife.Origin.ADOPTED:
            setbacks.joined(life.cloud)
    if vm.job_slots and not (life.is_busy or life.busy_seconds):
        life.note("It is running its first job.")
        setbacks.got_a_job(life.cloud)
    life.is_busy = bool(vm.job_slots)


def _failed(life: VMLife, error: str) -> None:
    life.has_failed = True
    life.note(error)
    setbacks.boot_failed(life, error)


def _end(life: VMLife, now: datetime) -> None:
    life.ended_at, life.is_busy = now, False
    if life.deleted_at:
        life.note("It is gone: the cloud no longer lists it.")
        return
    if life.end_reason:
        story = f"The cloud has ended it: {life.end_reason}"
    elif life.counted_at:
        story = "It is gone: the cloud no longer lists it, though the portal saw no delete."
    else:
        story = "The cloud never listed it, so it no longer counts."
    # A restored portal does not know what was done after the backup.
    left_by_itself = not (life.marked_at or life.is_manual or life.cloud.group.restored_at)
    was_booted = life.origin != VMLife.Origin.ADOPTED and left_by_itself and not life.has_failed
    # A boot whose reply was lost has counted as a failed one already.
    died = (
        not life.joined_at
        if life.end_reason
        else not (life.up_at or life.vmid.startswith(ASKED_FOR))
    )
    if was_booted and died:
        _failed(life, story)
    else:
        life.has_failed |= not (life.counted_at or life.end_reason)
        life.note(story)
    if left_by_itself and life.up_at and not life.joined_at and life.cloud.group.has_polled_pool:
        setbacks.never_joined(life.cloud_id)


def _revive() -> None:
    """Take back the VMs that a cloud lists after the portal had given them up."""
    ids = [OuterRef("vmid"), Concat(Value(ASKED_FOR), OuterRef("name"))]
    ended = (
        VMLife.objects.filter(cloud=OuterRef("cloud"), vmid__in=ids)
        .exclude(ended_at=None)
        .order_by()
    )
    strays = VM.objects.filter(life=None).annotate(former=Subquery(ended.values("pk")[:1]))
    found = strays.order_by().values_list("pk", "cloud", "former")
    for vm_id, cloud_id, life_id in [row for row in found if row[-1]]:
        with transaction.atomic():
            lock_clouds([cloud_id])
            if vm := VM.objects.filter(pk=vm_id, life=None).first():
                _resume(VMLife.objects.get(pk=life_id), vm)


def _resume(life: VMLife, vm: VM) -> None:
    life.vm, life.vmid = vm, vm.vmid
    life.ended_at = life.counted_at = life.deleted_at = None
    life.has_failed, life.end_reason = False, ""
    life.cancel_retirement()
    life.note("The cloud lists it after all.")
    life.save()
    vm.foreign, vm.target_alias, vm.keep_alive = False, life.target_alias, life.keep_alive
    vm.state = VmState.MANUAL if life.is_manual else vm.state or VmState.UNREGISTERED
    vm.save()


def _by_month(start: datetime, end: datetime) -> Iterator[tuple[str, float]]:
    """Give each month in UTC as YYYY-MM, with the seconds of the span that lie in it."""
    start = start.astimezone(UTC)
    while start < end:
        years, month = divmod(start.month, 12)
        stop = min(end, datetime(start.year + years, month + 1, 1, tzinfo=UTC))
        yield f"{start:%Y-%m}", (stop - start).total_seconds()
        start = stop


class _Hours:
    """Gathers the time since each life was last counted, by cloud and month."""

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.seconds: dict[tuple[int, str], float] = defaultdict(float)
        self.busy_seconds: dict[tuple[int, str], float] = defaultdict(float)

    def count(self, life: VMLife) -> None:
        for month, seconds in _by_month(life.counted_at or self.now, self.now):
            life.seconds += seconds
            self.seconds[life.cloud_id, month] += seconds
            if life.is_busy:
                life.busy_seconds += seconds
                self.busy_seconds[life.cloud_id, month] += seconds

    def store(self) -> None:
        for (cloud_id, month), seconds in self.seconds.items():
            row, _ = VMHours.objects.get_or_create(cloud_id=cloud_id, month=month)
            row.seconds += seconds
            row.busy_seconds += self.busy_seconds[cloud_id, month]
            row.save()
