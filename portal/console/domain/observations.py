"""What a check reports. A stored observation, with its silence and its alerts, is a finding."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from portal.console.domain.rules import Rule, Severity


@dataclass(frozen=True)
class Fix:
    """The admin page on which to put it right, with the values to fill in."""

    label: str
    page: str
    row_id: int | None = None
    query: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Observation:
    rule: Rule
    subject: str
    message: str
    evidence: str
    way_out: str
    fix: Fix
    # Tells apart two observations of one rule and subject, such as a share of two resources.
    within: str = ""
    is_mild: bool = False

    @property
    def severity(self) -> Severity:
        return self.rule.mild_severity if self.is_mild else self.rule.severity


def moment(time: datetime) -> str:
    """Write a time in full. "3 hours ago" would be wrong by the time that an e-mail is read."""
    return f"{time:%Y-%m-%d %H:%M} UTC"
