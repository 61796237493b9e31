"""Whether a cloud starts VMs for a job, how many, and why: for the plan and its explanation."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from cloudsched.domain.capacity import UNITS, Capacity, Limit, Size, tightest
from cloudsched.domain.catalogue import IMAGE, KEY_PAIR, NETWORK, resolve
from cloudsched.domain.demand import Shortfall
from cloudsched.domain.rules import names_in
from cloudsched.domain.snapshot import Flavor, Job, VmState, in_words
from cloudsched.domain.survey import Survey
from cloudsched.views.domain.rows import Cause
from portal.core.errors import Refusal

MAX_BATCH = 5
MAX_BOOTING_AT_ENDPOINT = 5
MIN_IDLE_TO_WAIT = 10  # or a tenth of the running VMs, if that is more
NO_CEILING = "Nothing limits the cloud's cores, so it gets no VM. Enter its cores control."


class Verdict(NamedTuple):
    cause: Cause
    reason: str
    vms: int = 0


def no_room(limit: Limit, flavor: Flavor) -> Verdict:
    each = Size.of(flavor).amount(limit.resource)
    takes = "" if limit.resource == "instances" else f" ({each:,} {UNITS[limit.resource]})"
    return Verdict(Cause(limit.kind), f"No room for {flavor.name}{takes}: {limit}.")


def obstacle(capacity: Capacity, job: Job, *, by_the_portal: bool) -> Verdict | None:
    """What keeps a cloud from booting for a job, however much room there is.

    Another scheduler has its own rules for a job with no image, and for a job's files.
    """
    cloud, group, defaults = capacity.cloud, capacity.group, capacity.defaults
    if cloud.no_boots:
        return Verdict(Cause.HELD, cloud.no_boots)
    if capacity.is_uncapped:
        return Verdict(Cause.NO_CEILING, NO_CEILING)
    image, network = job.image or defaults.image, job.network or defaults.network
    try:
        for kind, wanted in (IMAGE, image), (NETWORK, network), (KEY_PAIR, defaults.keyname):
            resolve(cloud.catalogue, kind, wanted)
    except Refusal as refusal:
        return Verdict(Cause.UNKNOWN_NAME, str(refusal))
    if not by_the_portal:
        return None
    if not image:
        return Verdict(Cause.UNKNOWN_NAME, "Neither the job nor the defaults name an image.")
    files = {file.name for file in group.metadata}
    if unknown := [name for name in names_in(job.user_data) if name not in files]:
        reason = f"The job's VMUserData names {unknown[0]}, which is no metadata file of the group."
        return Verdict(Cause.UNKNOWN_NAME, reason)
    return None


class Cycle:
    """One pass of the scheduler. A batch counts against its project and endpoint at once."""

    def __init__(self, survey: Survey) -> None:
        self._booting = Counter(
            {
                authurl: states[VmState.STARTING] + states[VmState.UNREGISTERED]
                for authurl, states in survey.contention.items()
            }
        )
        self._added: dict[Hashable, Size] = defaultdict(Size)
        # A later batch in a project must not push an earlier one over its own cloud's ceilings.
        self._promised: dict[Hashable, list[Limit]] = defaultdict(list)

    def judge(self, capacity: Capacity, flavor: Flavor, shortfall: Shortfall) -> Verdict:
        """Decide on a batch of a flavor that suits a job with this shortfall."""
        limit = tightest(self._limits(capacity), flavor)
        if limit and limit.slots(flavor) < 1:
            return no_room(limit, flavor)
        if (need := shortfall.need(flavor)) < 1:
            return Verdict(
                Cause.COVERED,
                f"There is room for {flavor.name}, but no need: the VMs that are up or starting "
                f"have {_sizes(shortfall.active)}, and jobs ask for {_sizes(shortfall.requested)}.",
            )
        if pressure := self._back_pressure(capacity, shortfall):
            return Verdict(Cause.BACK_PRESSURE, pressure)
        count, bound = min(
            (need, "that covers them"),
            (MAX_BATCH, f"a batch is at most {MAX_BATCH}"),
            *([(limit.slots(flavor), str(limit))] if limit else []),
            key=lambda choice: choice[0],
        )
        lack = f"Jobs lack {_sizes(shortfall.missing)}"
        return Verdict(Cause.CAN_START, f"{lack}. Start {count} of {flavor.name}: {bound}.", count)

    def boot(self, capacity: Capacity, flavor: Flavor, count: int) -> None:
        project = capacity.project
        self._booting[capacity.cloud.authurl] += count
        self._added[project] = Size.total([self._added[project], Size.of(flavor, count)])
        self._promised[project] += [
            limit._replace(name=f"other cloud's {limit.name}")
            for limit in capacity.limits
            if limit.project_wide
        ]

    def _limits(self, capacity: Capacity) -> list[Limit]:
        # A cloud boots once in a cycle at most, so its own controls are as the survey found them.
        added = self._added[capacity.project]
        limits = capacity.limits + self._promised[capacity.project]
        return [limit.after(added) if limit.project_wide else limit for limit in limits]

    def _back_pressure(self, capacity: Capacity, shortfall: Shortfall) -> str:
        if (booting := self._booting[capacity.cloud.authurl]) >= MAX_BOOTING_AT_ENDPOINT:
            return (
                f"{booting:,} VMs are starting or unregistered at this endpoint; "
                f"no more start until fewer than {MAX_BOOTING_AT_ENDPOINT} are."
            )
        most_idle = max(MIN_IDLE_TO_WAIT, shortfall.states[VmState.RUNNING] // 10)
        if (idle := shortfall.states[VmState.IDLE]) >= most_idle:
            return (
                f"{idle:,} VMs for the same target alias are idle; "
                f"no more start until fewer than {most_idle:,} are."
            )
        return ""


def _sizes(size: Size) -> str:
    return in_words(size.cores, size.ram, size.disk)
