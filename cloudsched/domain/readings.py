"""What a poll reads from a cloud or an HTCondor pool, in terms that fit every kind of cloud."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass
class Listing(Generic[Item]):
    """The sound items of a reply by id, and what was set aside."""

    items: dict[str, Item] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    # The ids of the items set aside; None stands for one whose id could not be read.
    unread: set[str | None] = field(default_factory=set)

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
