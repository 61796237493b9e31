"""What a check reports. A stored observation, with its silence and its alerts, is a finding."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from portal.core.text import counted as counted  # the checks word their evidence with it


class Severity(StrEnum):
    SERIOUS = "serious"  # work is being lost or misreported, or cannot start
    WARNING = "warning"  # what the site declares and what it does disagree
    NOTICE = "notice"


@dataclass(frozen=True)
class Fix:
    """The admin page on which to put it right, with the values to fill in."""

    label: str
    page: str
    row_id: int | None = None
    query: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Observation:
    rule: str
    severity: Severity
    subject: str
    message: str
    evidence: str
    way_out: str
    fix: Fix
    # Tells apart two observations of one rule and subject, such as a share of two resources.
    within: str = ""


def moment(time: datetime) -> str:
    """Not "3 hours ago", which would be wrong by the time that an e-mail is read."""
    return f"{time:%Y-%m-%d %H:%M} UTC"
