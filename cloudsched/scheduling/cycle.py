"""One cycle of the scheduler: follow the VMs, then boot, mark, drain and delete."""

from collections.abc import Iterator
from concurrent.futures import as_completed
from dataclasses import dataclass, field

from cloudsched.models import Group, VMLife
from cloudsched.models.groups import groups_named
from cloudsched.scheduling import boots, retiring
from cloudsched.scheduling.domain.plan import batches
from cloudsched.scheduling.errands import Deed, Errand
from cloudsched.scheduling.following import follow
from cloudsched.snapshots.loading import load_survey
from cloudsched.snapshots.trust import RESTORED
from portal.core.errors import Refusal
from portal.core.locks import exclusive


@dataclass
class CycleUnderWay:
    """What a cycle has done already, and the calls whose replies are awaited."""

    groups: list[str]
    paused: list[Group]  # scheduled too, but not resumed since a restore
    deeds: list[Deed] = field(default_factory=list)
    errands: list[Errand] = field(default_factory=list)

    def finish(self) -> Iterator[Deed]:
        """Give all its deeds. Each reply is stored as it comes, and each has a deadline."""
        yield from self.deeds
        by_reply = {errand.reply: errand for errand in self.errands}
        for reply in as_completed(by_reply):
            yield from by_reply[reply].finish()

    def summary(self) -> str:
        """Finish, and say what was done. If any call failed, that is a `Refusal`."""
        deeds = list(self.finish())
        lines = [str(deed) for deed in sorted(deeds, key=lambda deed: deed.succeeded)]
        if not all(deed.succeeded for deed in deeds):
            raise Refusal(*lines)
        return "\n".join(lines) or self.why_idle

    @property
    def why_idle(self) -> str:
        if self.paused:
            return f"{', '.join(map(str, self.paused))}: {RESTORED}"
        return "Nothing to do." if self.groups else "Nothing to do: no group is scheduled."


def start_cycle(group_name: str | None = None, turn: int | None = None) -> CycleUnderWay:
    """Decide, store the intents and start the calls. The next cycle need not wait for them."""
    groups = groups_named(group_name)
    with exclusive("cloudsched.cycle"):
        follow()
        scheduled = groups.filter(is_scheduled=True)
        cycle = CycleUnderWay(
            groups=[group.name for group in scheduled if not group.restored_at],
            paused=[group for group in scheduled if group.restored_at],
        )
        requested = VMLife.objects.filter(began_at=None, ended_at=None)
        for life in requested.filter(cloud__group__is_scheduled=False):
            boots.give_up(life, "It was not booted, since the group was switched off.")
        if not cycle.groups:
            return cycle
        survey = load_survey().only(cycle.groups)
        cycle.deeds, by_hand = boots.boot_requested(survey)
        # The survey does not know of an operator's batch, so the plan's waits for the next cycle.
        errands = [by_hand] if by_hand else map(boots.boot_batch, batches(survey, turn))
        cycle.errands = list(filter(None, errands))
        cycle.deeds += retiring.mark_planned(survey)
        cycle.errands += retiring.send_off(cycle.groups)
        return cycle
