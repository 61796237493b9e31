"""A step of a guide, as `core/step.html` shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    DONE = "done"
    TO_DO = "to do"
    WAITING = "waiting"  # for the portal or the calendar, and not for the operator
    PROBLEM = "problem"
    OPTIONAL = "optional"
    HIDDEN = "hidden"  # from this user


class Remark(NamedTuple):
    text: str
    url: str = ""


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    text: str
    state: State
    action: str
    url: str
    is_allowed: bool = True
    figure: str = ""  # what shows the state
    faults: Sequence[Remark] = ()  # each keeps the step from being done
    notes: Sequence[Remark] = ()

    @property
    def is_done(self) -> bool:
        return self.state is State.DONE
