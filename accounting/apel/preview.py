"""A plan as an operator reads it. It holds DNs."""

from dataclasses import dataclass
from itertools import islice

from accounting.apel.domain.changes import Change, paired
from accounting.apel.domain.messages import Message
from accounting.apel.domain.policy import Hold
from accounting.apel.planning import Day, Plan
from accounting.models import Month

MAX_CHANGES = 200
MAX_MESSAGE_NUMBER = 1_000_000


@dataclass(frozen=True)
class Preview:
    message_format: str
    obstacle: str
    is_due: bool
    jobs: int
    jobs_before: int
    held: dict[Hold, int]
    totals: list[Change]
    changed_summaries: int
    # The first MAX_CHANGES of them.
    changes: list[Change]
    days: list[Day]
    message: Message | None
    has_next_message: bool
    held_because: str = ""


def preview(month: Month, *, again: bool, message: int) -> Preview:
    """What publishing would do now, with the exact text of the message of this number, from 1."""
    plan = Plan(month, again=again)
    content = plan.content
    totals = paired(plan.last.totals if plan.last else [], content.totals)
    found = list(islice(plan.messages(), message - 1, message + 1))
    return Preview(
        message_format=plan.policy.format.name,
        obstacle=plan.obstacle,
        is_due=plan.is_due,
        jobs=content.jobs,
        jobs_before=plan.last.jobs if plan.last else 0,
        held=plan.held_jobs(),
        totals=sorted(totals, key=lambda total: total.after["VO"] or ""),
        changed_summaries=len(content.summaries.changes),
        changes=content.summaries.changes[:MAX_CHANGES],
        days=content.days,
        message=found[0] if found else None,
        has_next_message=len(found) > 1,
        held_because=plan.conflict,
    )
