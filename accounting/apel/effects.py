"""What a change of terms does to a month, apart from what late records do to it."""

from dataclasses import replace

from accounting.apel.domain.figures import Shift
from accounting.apel.domain.rows import Row
from accounting.apel.domain.terms import Cause, Terms
from accounting.apel.domain.totalling import total_of
from accounting.domain.columns import Columns
from accounting.models import Month
from accounting.summaries.records import as_records, summary_columns


def summary_rows(month: Month, terms: Terms) -> list[Row]:
    """Give the summaries that would be sent of the month's present jobs on these terms."""
    return _rows(month, terms, _summaries(month, terms))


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
    old, new = _summaries(month, before), _summaries(month, after)
    shift = Shift.between([total_of(old, before.policy)], [total_of(new, after.policy)])
    if (shift.sent_jobs, shift.sent_work_hours) != (shift.jobs, shift.work_hours):
        return shift
    if shift.jobs and Cause.NAME in changes:
        return shift
    return None if _rows(month, before, old) == _rows(month, after, new) else shift


def _rows(month: Month, terms: Terms, summaries: Columns) -> list[Row]:
    return terms.policy.summary_rows(as_records(month, summaries))


def _summaries(month: Month, terms: Terms) -> Columns:
    return summary_columns(month, terms.policy.local_before, terms.attribution)
