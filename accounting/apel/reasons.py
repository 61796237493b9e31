"""Telling an operator why a run of publishing wrote less than they may expect."""

from collections import defaultdict
from collections.abc import Iterable

from accounting.apel.planning import Plan
from accounting.models import HeldMonth, Month


def held_notices(months: Iterable[Month]) -> list[str]:
    held = HeldMonth.objects.filter(month__in=months).select_related("month__site")
    return [
        f"{each.month} is held. {each.reason} Ask APEL to clear the month, and then release it. "
        "Its page and the finding month_held have the text of the ticket."
        for each in held.order_by("month__month")
    ]


def why_nothing_went(months: Iterable[Month]) -> list[str]:
    """One line for each reason, with the months that it applies to. Held months are not listed."""
    labels = defaultdict(list)
    for month in months:
        if reason := _reason(Plan(month)):
            labels[reason].append(month.label)
    return [f"{_span(sorted(each))}: {reason}" for reason, each in labels.items()]


def _reason(plan: Plan) -> str:
    if plan.held:
        return ""
    if plan.is_left_out or (plan.obstacle and not plan.last):
        return plan.obstacle
    left_out = [
        f"{jobs:,} ({hold})"
        for hold, jobs in plan.held_jobs().items()
        if hold.is_fault or not plan.last
    ]
    if left_out:
        return f"Jobs left out: {', '.join(left_out)}."
    return "Unchanged since it was last published." if plan.last else "There are no jobs."


def _span(labels: list[str]) -> str:
    if len(labels) <= 3:
        return ", ".join(labels)
    return f"{len(labels)} months from {labels[0]} to {labels[-1]}"
