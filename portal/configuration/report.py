"""What applying a file did, or would do."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Action = Literal["added", "changed", "removed"]


@dataclass(frozen=True)
class Difference:
    action: Action
    place: str
    # By field. A secret is a mask.
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)

    @property
    def fields(self) -> list[tuple[str, Any, Any]]:
        return [(name, self.before.get(name), value) for name, value in self.after.items()]


@dataclass
class Report:
    changes: list[Difference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        actions = [change.action for change in self.changes]
        return {action: actions.count(action) for action in ("added", "changed", "removed")}

    def __str__(self) -> str:
        return ", ".join(f"{count} {action}" for action, count in self.counts.items())

    def as_json(self) -> dict[str, Any]:
        return self.counts | asdict(self)
