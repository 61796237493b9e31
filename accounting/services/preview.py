"""A plan as an operator reads it. It holds DNs."""

from dataclasses import dataclass
from itertools import islice

from accounting.domain.apel.changes import Change, paired
from accounting.domain.apel.messages import Message
from accounting.domain.apel.policy import Hold
from accounting.models import Month
from accounting.services.planning import Day, Plan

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
    )
