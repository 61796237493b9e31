"""What one cycle of a scheduler would boot and retire."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple, TypeVar

from cloudsched.domain.capacity import Capacity, Size
from cloudsched.domain.snapshot import Flavor, Job, Vm, VmState
from cloudsched.domain.survey import GroupSurvey, Survey
from cloudsched.scheduling.domain.booting import Cycle, obstacle
from cloudsched.views.domain.rows import PlanLine

CYCLE_SECONDS = 10

# Who goes first when a cloud is over a ceiling. Manual VMs never do.
_EXPENDABLE = (VmState.ERROR, VmState.IDLE, VmState.UNREGISTERED, VmState.STARTING, VmState.RUNNING)

T = TypeVar("T")


class Batch(NamedTuple):
    """VMs of one flavor to boot on one cloud, for a row of waiting jobs."""

    capacity: Capacity
    flavor: Flavor
    job: Job
    vms: int
    reason: str

    def as_line(self) -> PlanLine:
        capacity, job, defaults = self.capacity, self.job, self.capacity.defaults
        return {
            "action": "boot",
            "group_name": capacity.group.name,
            "cloud_name": capacity.cloud.name,
            "flavor": capacity.qualified(self.flavor.name),
            "count": self.vms,
            "vmid": None,
            "hostname": None,
            "target_alias": job.target_alias or None,
            "image": job.image or defaults.image or None,
            "network": job.network or defaults.network or None,
            "keep_alive": defaults.keep_alive if job.keep_alive is None else job.keep_alive,
            "user_data": job.user_data or None,
            "reason": self.reason,
        }


def plan(survey: Survey, turn: int | None = None) -> list[PlanLine]:
    """The boots, then the retirements. `turn` numbers the cycle, and decides who goes first."""
    return [*(batch.as_line() for batch in batches(survey, turn)), *retirements(survey)]


def batches(survey: Survey, turn: int | None = None) -> Iterator[Batch]:
    turn = survey.now // CYCLE_SECONDS if turn is None else turn
    cycle = Cycle(survey)
    groups = [group for group in survey.groups.values() if group.waiting]
    for group in _rotated(groups, turn):
        # Rows advance once a round. In step with the groups, a row might lead only when its
        # group comes last, and never find room.
        if batch := _batch(cycle, group, turn // len(groups)):
            yield batch


def _rotated(items: list[T], turn: int) -> list[T]:
    first = turn % len(items) if items else 0
    return items[first:] + items[:first]


def _batch(cycle: Cycle, group: GroupSurvey, turn: int) -> Batch | None:
    for row in _rotated(group.waiting, turn):
        for capacity, flavor in row.choices:
            verdict = cycle.judge(capacity, flavor, group.shortfalls[row.job.target_alias])
            if verdict.vms and not obstacle(
                capacity, row.job, by_the_portal=group.group.is_scheduled
            ):
                cycle.boot(capacity, flavor, verdict.vms)
                return Batch(capacity, flavor, row.job, verdict.vms, verdict.reason)
    return None


def retirements(survey: Survey) -> Iterator[PlanLine]:
    # What is on its way out already is not asked for again, by its own cloud or by another.
    leaving: dict[Hashable, dict[str, Size]] = defaultdict(dict)
    for capacity in survey.clouds:
        due = set()
        for vm, age, timeout, allowed in survey.overdue(capacity):
            if not _is_marked(vm) and _may_retire(capacity, vm):
                due.add(vm.id)
                reason = f"{vm.state} for {age:,} s; {timeout} allows {allowed:,} s."
                yield _retirement(capacity, vm, reason.capitalize())
        leaving[capacity.project].update(
            (vm.id, capacity.size_of[vm.id])
            for vm in capacity.vms
            if vm.id in due or _is_marked(vm)
        )
    for capacity in survey.clouds:
        yield from _shed(capacity, leaving[capacity.project])


def _shed(capacity: Capacity, leaving: dict[str, Size]) -> Iterator[PlanLine]:
    """Retire enough VMs to bring a cloud back under its ceilings, and add them to `leaving`."""
    for limit in (limit for limit in capacity.limits if limit.room < 0 and not limit.is_suspect):
        own = (leaving[vm.id] for vm in capacity.vms if vm.id in leaving)
        freed = Size.total(leaving.values() if limit.project_wide else own)
        excess = -limit.room - freed.amount(limit.resource)
        staying = [
            vm
            for vm in capacity.vms
            if vm.state in _EXPENDABLE and vm.id not in leaving and _may_retire(capacity, vm)
        ]
        for vm in sorted(staying, key=lambda vm: (_EXPENDABLE.index(vm.state), -vm.since, vm.id)):
            size = capacity.size_of[vm.id]
            if excess > 0 and size.amount(limit.resource):
                excess -= size.amount(limit.resource)
                leaving[vm.id] = size
                yield _retirement(capacity, vm, f"Over a ceiling: {limit}.")


def _may_retire(capacity: Capacity, vm: Vm) -> bool:
    is_blind = capacity.group.is_scheduled and capacity.cloud.outage
    return not is_blind and vm.id not in capacity.cloud.spared


def _is_marked(vm: Vm) -> bool:
    return vm.state == VmState.RETIRING or (vm.state == VmState.ERROR and bool(vm.updater))


def _retirement(capacity: Capacity, vm: Vm, reason: str) -> PlanLine:
    return {
        "action": "retire",
        "group_name": capacity.group.name,
        "cloud_name": capacity.cloud.name,
        "flavor": capacity.qualified(vm.flavor) if vm.flavor else None,
        "count": 1,
        "vmid": vm.id,
        "hostname": vm.name or None,
        "target_alias": vm.target_alias or None,
        "image": None,
        "network": None,
        "keep_alive": None,
        "user_data": None,
        "reason": reason,
    }
