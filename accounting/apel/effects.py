"""What a change of terms does to a month, apart from what late records do to it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from accounting.apel.domain.figures import Shift
from accounting.apel.domain.rows import Row
from accounting.apel.domain.terms import Cause, Terms
from accounting.apel.domain.totalling import total_of
from accounting.domain.attribution import Attribution, BenchmarkPeriod, Rule
from accounting.domain.columns import Columns
from accounting.models import Month
from accounting.summaries.assessing import Assessor
from accounting.summaries.records import as_records, summary_columns
from portal.core.models import Site


class Assessors:
    """Keeps an assessor while the terms stay the same, as it learns what later months need."""

    def __init__(self) -> None:
        self._of = lru_cache(maxsize=3)(_new_assessor)

    def summaries(self, month: Month, terms: Terms) -> Columns:
        assessor = self._of(month.site, terms.present, tuple(terms.rules), tuple(terms.benchmarks))
        return summary_columns(month, terms.policy.local_before, assessor)


def summary_rows(month: Month, terms: Terms) -> list[Row]:
    """Give the summaries that would be sent of the month's present jobs on these terms."""
    return _rows(month, terms, Assessors().summaries(month, terms))


def effect(month: Month, before: Terms, after: Terms, assessors: Assessors) -> Shift | None:
    """Add the same jobs up on both terms. Give None if APEL would get the same records.

    Summaries judge a month of job records too, since they tell apart all that terms can change.
    """
    if not (changes := set(before.changes_to(after)) - {Cause.CORRECTIONS}):
        return None
    before = before.by_the_time_of(after)
    # Jobs with no VO that have gone stay at APEL, so the same ones count on both sides.
    policy = replace(before.policy, without_vo=after.policy.without_vo)
    before = replace(before, policy=replace(policy, name_at_apel=after.policy.name_at_apel))
    old, new = assessors.summaries(month, before), assessors.summaries(month, after)
    shift = Shift.between([total_of(old, before.policy)], [total_of(new, after.policy)])
    if (shift.sent_jobs, shift.sent_work_hours) != (shift.jobs, shift.work_hours):
        return shift
    if shift.jobs and Cause.NAME in changes:
        return shift
    return None if _rows(month, before, old) == _rows(month, after, new) else shift


def _rows(month: Month, terms: Terms, summaries: Columns) -> list[Row]:
    return terms.policy.summary_rows(as_records(month, summaries))


def _new_assessor(
    site: Site, present: Attribution, rules: Sequence[Rule], benchmarks: Sequence[BenchmarkPeriod]
) -> Assessor:
    attribution = Attribution(list(rules), benchmarks, present.power_ratings, present.reveal)
    return Assessor(site, attribution)
