"""Telling an operator why a run of publishing wrote less than they may expect."""

from collections import defaultdict

from django.db.models import QuerySet

from accounting.apel.standing import Standing
from accounting.models import Month


def held_notices(months: QuerySet[Month]) -> list[str]:
    return [
        f"{each.month} is held. {each.held.reason} Ask APEL to clear the month, and then release "
        "it. Its page and the finding month_held have the text of the ticket."
        for each in Standing.of_all(months.filter(held__isnull=False))
        if each.held
    ]


def why_nothing_went(months: QuerySet[Month]) -> list[str]:
    """Give a line for each reason, with the months that it applies to. Held months have none."""
    labels = defaultdict(list)
    for standing in Standing.of_all(months.filter(held=None)):
        labels[_reason(standing)].append(standing.month.label)
    return [f"{_span(each)}: {reason}" for reason, each in labels.items()]


def _reason(standing: Standing) -> str:
    if standing.is_left_out or (standing.obstacle and not standing.last):
        return standing.obstacle
    if left_out := standing.wrongly_left_out if standing.last else standing.left_out:
        counts = (f"{jobs:,} ({omission})" for omission, jobs in left_out.items())
        return f"Jobs left out: {', '.join(counts)}."
    return "Unchanged since it was last published." if standing.last else "There are no jobs."


def _span(labels: list[str]) -> str:
    if len(labels) <= 3:
        return ", ".join(labels)
    return f"{len(labels)} months from {labels[0]} to {labels[-1]}"
