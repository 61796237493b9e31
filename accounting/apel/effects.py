"""What a change of terms does to a month, apart from what late records do to it."""

from dataclasses import replace

from accounting.apel.domain.figures import Shift, figures_of
from accounting.apel.domain.rows import Row
from accounting.apel.domain.terms import Cause, Terms
from accounting.models import Month
from accounting.summaries.records import summary_records


def summary_rows(month: Month, terms: Terms) -> list[Row]:
    """Give the summaries that would be sent of the month's present jobs on these terms."""
    policy = terms.policy
    return policy.summary_rows(summary_records(month, policy.local_before, terms.attribution))


def effect(month: Month, before: Terms, after: Terms) -> Shift | None:
    """Add the same jobs up on both terms. Give None if APEL would get the same records.

    Summaries judge a month of job records too, since they tell apart all that terms can change.
    """
    if not (changes := set(before.changes_to(after)) - {Cause.CORRECTIONS}):
        return None
    before = before.by_the_time_of(after)
    # Jobs with no VO that have gone stay at APEL, so the same ones count on both sides.
    policy = replace(before.policy, without_vo=after.policy.without_vo)
    before = replace(before, policy=replace(policy, name_at_apel=after.policy.name_at_apel))
    old, new = summary_rows(month, before), summary_rows(month, after)
    if old == new and not (new and Cause.NAME in changes):
        return None
    return Shift.between(figures_of(old), figures_of(new))
