"""Which VMs the next cycles would drain or delete, and which an edit would add to those."""

from collections.abc import Sequence
from typing import Any

from cloudsched.domain.snapshot import VmState
from cloudsched.models import VM, VMLife
from cloudsched.scheduling import retiring
from cloudsched.snapshots.loading import load_survey
from portal.core.consequences import Consequence, Watch
from portal.core.models import visible_to_actor
from portal.core.text import counted

HEADING = "These VMs will then be retired"


def leaving() -> dict[VMLife, str]:
    """Give each such VM's life, with the reason."""
    if not (lives := list(visible_to_actor(retiring.scheduled()))):
        return {}
    planned = retiring.planned(load_survey())
    reasons = ((life, _why_leaving(life, life.vm, planned)) for life in lives if life.vm)
    return {life: reason for life, reason in reasons if reason}


def _why_leaving(life: VMLife, vm: VM, planned: dict[Any, str]) -> str:
    if life.is_killed:
        return "An operator has killed it."
    if vm.updater or vm.state == VmState.RETIRING:
        return "It is marked to retire."
    return planned.get(retiring.plan_key(vm, life.cloud), "")


def condition(vm: VM) -> str:
    """What an operator should know of a VM before it is put at risk."""
    if vm.foreign:
        return "foreign: nothing shows that it is a worker"
    state = "manual: an operator has taken it over" if vm.state == VmState.MANUAL else vm.state
    return f"{state}, with {counted(vm.job_slots, 'job')}" if vm.job_slots else state


class _SomeVms(Consequence):
    def __repr__(self) -> str:
        """Leave the VMs out of what is confirmed. A busy cloud's would never be the same twice."""
        return self.heading


class Retirements(Watch):
    """Watches an edit for VMs that go because of it, as when a ceiling is lowered."""

    def __init__(self, rows: Sequence[Any] = ()) -> None:
        self._before = leaving()
        self.added: list[VMLife] = []

    def note_edit(self) -> bool:
        self.added = [life for life in leaving() if life not in self._before]
        return bool(self.added)

    def consequences(self) -> list[Consequence]:
        vms = {f"{life.cloud}: {life}": condition(life.vm) for life in self.added if life.vm}
        outcome = (
            "Each is drained, and is deleted once it has no job. Take over any that must stay."
        )
        return [_SomeVms(HEADING, vms, outcome)] if vms else []

    def warnings(self) -> list[str]:
        """The same in a sentence, less the VMs' states, which soon differ from a preview's."""
        names = ", ".join(f"{life.cloud}: {life}" for life in self.added)
        return [f"{HEADING}: {names}."] if names else []
