"""A snapshot with its sums worked out once, for all the views and the plan to share."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cloudsched.domain import demand
from cloudsched.domain.capacity import Capacity, measure
from cloudsched.domain.snapshot import Group, Snapshot, Vm, VmState


class Timeouts(NamedTuple):
    """How many seconds a VM may do no work before it is due to retire."""

    error_delay: int
    come_alive: int
    job_alive: int
    keep_alive: int


class Overdue(NamedTuple):
    vm: Vm
    age: int
    reason: str  # the name of the timeout that ran out
    allowed: int


@dataclass
class GroupSurvey:
    group: Group
    clouds: list[Capacity]  # by priority, then name

    @cached_property
    def waiting(self) -> list[demand.Waiting]:
        return demand.waiting_jobs(self.group, self.clouds)

    @cached_property
    def shortfalls(self) -> dict[str, demand.Shortfall]:
        return demand.shortfalls(self.group, self.clouds, self.waiting)


@dataclass
class Survey:
    now: int
    timeouts: Timeouts
    groups: dict[str, GroupSurvey]  # by name
    contention: dict[str, Counter[VmState | None]]  # all groups' own VMs at each authurl

    @classmethod
    def of(cls, snapshot: Snapshot, timeouts: Timeouts) -> "Survey":
        in_order = sorted(snapshot.groups, key=lambda group: group.name)
        groups = {group.name: GroupSurvey(group, []) for group in in_order}
        contention: dict[str, Counter[VmState | None]] = defaultdict(Counter)
        for capacity in measure(snapshot.groups):
            groups[capacity.group.name].clouds.append(capacity)
            if capacity.vms:
                contention[capacity.cloud.authurl].update([vm.state for vm in capacity.vms])
        return cls(snapshot.now, timeouts, groups, dict(sorted(contention.items())))

    def only(self, names: Container[str]) -> "Survey":
        """Some groups' part of it. The other groups still count as foreign use and contention."""
        groups = {name: group for name, group in self.groups.items() if name in names}
        urls = {capacity.cloud.authurl for group in groups.values() for capacity in group.clouds}
        contention = {url: states for url, states in self.contention.items() if url in urls}
        return replace(self, groups=groups, contention=contention)

    @property
    def clouds(self) -> list[Capacity]:
        return [capacity for group in self.groups.values() for capacity in group.clouds]

    def overdue(self, capacity: Capacity) -> Iterator[Overdue]:
        """The cloud's own VMs that have done no work for too long."""
        for vm in capacity.vms:
            if reason := _TIMEOUT_OF.get((vm.state, vm.ran_job)):
                allowed = getattr(self.timeouts, reason)
                if reason == "keep_alive":
                    choices = vm.keep_alive, capacity.defaults.keep_alive, allowed
                    allowed = next(seconds for seconds in choices if seconds is not None)
                if (age := self.now - vm.since) > allowed:
                    yield Overdue(vm, age, reason, allowed)


# By a VM's state and whether it has run a job.
_TIMEOUT_OF: dict[tuple[VmState | None, bool], str] = {
    (VmState.ERROR, False): "error_delay",
    (VmState.ERROR, True): "error_delay",
    (VmState.STARTING, False): "come_alive",
    (VmState.STARTING, True): "come_alive",
    (VmState.UNREGISTERED, False): "come_alive",
    (VmState.UNREGISTERED, True): "come_alive",
    (VmState.IDLE, False): "job_alive",
    (VmState.IDLE, True): "keep_alive",
}
