"""What a poll reads from a cloud or an HTCondor pool, in terms that fit every kind of cloud."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cloudsched.domain.snapshot import Flavor, Image, Job, Quota
from portal.core.text import counted

Item = TypeVar("Item")


@dataclass
class Listing(Generic[Item]):
    """The sound items of a reply by id, and what was set aside."""

    items: dict[str, Item] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    # The ids of the items set aside; None stands for one whose id could not be read.
    unread: set[str | None] = field(default_factory=set)
    ended: dict[str, Item] = field(default_factory=dict)  # listed, but as gone for good

    def set_aside(self, item_id: str | None, fault: str) -> None:
        self.unread.add(item_id)
        self.faults.append(fault)

    def lacks(self, item_id: str) -> bool:
        """Whether the reply proves that this item is gone."""
        return not (item_id in self.items or item_id in self.unread or None in self.unread)


@dataclass(frozen=True)
class VmReading:
    name: str
    flavor: str
    status: str  # in Nova's words: BUILD, ACTIVE, ERROR, SHUTOFF and so on
    cores: int = 0
    ram: int = 0
    former_id: str | None = None  # of the spot request that became this instance
    owner: str = ""  # EC2's `csv2` tag: group--cloud--hostid
    dns_names: tuple[str, ...] = ()
    fault: str = ""  # the cloud's reason for an error


@dataclass
class Catalogue:
    """A cloud's images, networks and key pairs. A login may be allowed to list only some kinds."""

    names: dict[str, dict[str, str]] = field(default_factory=dict)  # by kind, then by ID
    unlisted: dict[str, str] = field(default_factory=dict)  # why a kind could not be listed
    images: dict[str, Image] = field(default_factory=dict)  # by ID


@dataclass(frozen=True)
class CloudReading:
    """A part that was not due is None."""

    flavors: Listing[Flavor] | None = None
    quota: Quota | None = None
    vms: Listing[VmReading] | None = None
    catalogue: Catalogue | None = None

    def __str__(self) -> str:
        listings = {"flavor": self.flavors, "VM": self.vms}
        found = [counted(len(part.items), noun) for noun, part in listings.items() if part]
        kinds = self.catalogue.names if self.catalogue else {}
        found += [counted(len(names), kind) for kind, names in kinds.items()]
        return ", ".join([*(["the quota"] if self.quota else []), *found])

    @property
    def faults(self) -> dict[str, list[str]]:
        """What was set aside, for each part that was read."""
        parts = vars(self).items()
        return {name: getattr(part, "faults", []) for name, part in parts if part is not None}


@dataclass(frozen=True)
class PoolReading:
    """One group's share of a pool."""

    jobs: list[Job]
    # The number of jobs on each VM that is registered, by `vm_states.machine_key`.
    machines: dict[tuple[str, str], int]
    faults: dict[str, list[str]]
    # The number of jobs on every machine of the pool, whoever it says that it belongs to, by
    # `vm_states.host_label` and then by its whole name.
    hosts: dict[str, dict[str, int]]
    unread_schedds: dict[str, str]  # why, by name
    collector_started: float  # as an epoch

    def __str__(self) -> str:
        jobs = counted(sum(job.count for job in self.jobs), "job")
        unread = (f"but not the schedd {name}" for name in self.unread_schedds)
        return ", ".join([jobs, counted(len(self.machines), "registered VM"), *unread])
