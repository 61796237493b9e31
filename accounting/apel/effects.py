"""What a change of terms does to a month, apart from what late records do to it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from accounting.apel.domain.figures import Figure, Shift
from accounting.apel.domain.rows import Row
from accounting.apel.domain.terms import Cause, Terms
from accounting.apel.domain.totalling import TOTALLED, total_of
from accounting.domain.attribution import Attribution, BenchmarkPeriod, Rule
from accounting.domain.columns import Columns
from accounting.models import Month
from accounting.models.summaries import SUMMARY_COLUMNS
from accounting.summaries.assessing import Assessor
from accounting.summaries.records import as_records, summary_columns
from portal.core.models import Site


class Calculator:
    """Applies terms to months. What it learns from one month speeds up the next."""

    def __init__(self) -> None:
        self._of = lru_cache(maxsize=3)(_new_assessor)

    def total(self, month: Month, terms: Terms) -> Figure:
        """Add up what `rows` would give."""
        return total_of(self._summaries(month, terms, TOTALLED), terms.policy)

    def rows(self, month: Month, terms: Terms) -> list[Row]:
        """Give the summaries that would be sent of the month's present jobs on these terms."""
        summaries = self._summaries(month, terms, SUMMARY_COLUMNS)
        return terms.policy.summary_rows(as_records(month, summaries))

    def _summaries(self, month: Month, terms: Terms, names: Sequence[str]) -> Columns:
        assessor = self._of(month.site, terms.present, tuple(terms.rules), tuple(terms.benchmarks))
        return summary_columns(month, terms.policy.local_before, assessor, names)


def effect(month: Month, before: Terms, after: Terms, calculator: Calculator) -> Shift | None:
    """Add the same jobs up on both terms. Give None if APEL would get the same records.

    Summaries judge a month of job records too, since they tell apart all that terms can change.
    """
    if not (changes := set(before.changes_to(after)) - {Cause.CORRECTIONS}):
        return None
    before = before.by_the_time_of(after)
    # Jobs with no VO that have gone stay at APEL, so the same ones count on both sides.
    policy = replace(before.policy, without_vo=after.policy.without_vo)
    before = replace(before, policy=replace(policy, name_at_apel=after.policy.name_at_apel))
    shift = Shift.between([calculator.total(month, before)], [calculator.total(month, after)])
    if (shift.sent_jobs, shift.sent_work_hours) != (shift.jobs, shift.work_hours):
        return shift
    if shift.jobs and Cause.NAME in changes:
        return shift
    return None if calculator.rows(month, before) == calculator.rows(month, after) else shift


def _new_assessor(
    site: Site, present: Attribution, rules: Sequence[Rule], benchmarks: Sequence[BenchmarkPeriod]
) -> Assessor:
    attribution = Attribution(list(rules), benchmarks, present.power_ratings, present.reveal)
    return Assessor(site, attribution)
