"""Telling an operator why a run of publishing wrote less than they may expect."""

from collections import defaultdict

from django.db.models import QuerySet

from accounting.apel.approval import Wait, waits_among
from accounting.apel.releasing import ticket
from accounting.apel.standing import Standing
from accounting.models import Month

TAKE_BACK = "None of its messages has left, so press Take back on its page, and publish it afresh."


def stoppages(months: QuerySet[Month]) -> dict[Month, str]:
    """Say of each month that is held, or waits for approval, what the operator has to do."""
    standings = Standing.of_all(months)
    held = {each.month: _held(each, each.held.reason) for each in standings if each.held}
    return held | {wait.month: awaiting_approval(wait) for wait in waits_among(standings)}


def awaiting_approval(wait: Wait) -> str:
    return (
        f"{wait.month} waits for approval ({wait.total}). {' '.join(wait.causes)} Look at it under "
        "APEL > Approval, or with accounting_pending."
    )


def why_nothing_went(months: QuerySet[Month]) -> list[str]:
    """Give a line for each reason, with the months that it applies to."""
    labels = defaultdict(list)
    for standing in Standing.of_all(months):
        labels[_reason(standing)].append(standing.month.label)
    return [f"{_span(each)}: {reason}" for reason, each in labels.items()]


def _held(standing: Standing, reason: str) -> str:
    way_out = (
        "Ask APEL to clear the month, and then release it. Its page and the finding month_held "
        "have the text of the ticket."
    )
    return f"{standing.month} is held. {reason} {way_out if ticket(standing) else TAKE_BACK}"


def _reason(standing: Standing) -> str:
    if standing.obstacle and not (standing.last and standing.obstacle == standing.target.obstacle):
        return standing.obstacle
    if not standing.is_summarised:
        return "It has just been changed, and goes with the next run."
    if left_out := standing.wrongly_left_out if standing.last else standing.left_out:
        counts = (f"{jobs:,} ({omission})" for omission, jobs in left_out.items())
        return f"Jobs left out: {', '.join(counts)}."
    return "Unchanged since it was last published." if standing.last else "There are no jobs."


def _span(labels: list[str]) -> str:
    if len(labels) <= 3:
        return ", ".join(labels)
    return f"{len(labels)} months from {labels[0]} to {labels[-1]}"
