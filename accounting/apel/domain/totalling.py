"""What a month's records would add up to at APEL, found without making the records."""

from decimal import Decimal
from math import fsum

import numpy as np

from accounting.apel.domain.figures import Figure
from accounting.apel.domain.policy import Policy
from accounting.apel.domain.wire import wire_level
from accounting.domain.columns import Column, Columns, keys_of, only
from accounting.domain.grouping import numbered
from accounting.domain.message_formats import Kind
from accounting.domain.records import SENDING_KEY, BenchmarkType, ServiceLevel

TOTALLED = (*SENDING_KEY, "benchmark_level", "processors", "wall_duration", "number_of_jobs")


def total_of(summaries: Columns, policy: Policy) -> Figure:
    """Give the sum of the figures of `policy.summary_rows`, from the `TOTALLED` columns."""
    kinds, of_kind = numbered(list(keys_of(summaries, SENDING_KEY)))
    is_sent = np.array([not policy.omission_of(*kind) for kind in kinds], bool)
    sent = only(summaries, is_sent[of_kind])
    # As Python's integers, which no product overflows.
    wall, cores = sent["wall_duration"].astype(object), sent["processors"].astype(object)
    numerator, denominator = _levels(sent, policy)
    if policy.format.kind is Kind.NORMALISED:  # whose durations are rounded, with halves going up
        work = (2 * wall * numerator + denominator) // (2 * denominator) * cores
    else:
        work = wall * cores * numerator / denominator
    return Figure("", "", int(sent["number_of_jobs"].sum()), sum(wall * cores), fsum(work))


def _levels(summaries: Columns, policy: Policy) -> Column:
    """Give the level that normalises each, as a numerator and a denominator."""

    def as_a_fraction(kind: str, level: Decimal) -> tuple[int, int]:
        if policy.format.kind is not Kind.NORMALISED:
            level = Decimal(str(wire_level(float(level))))
        return ServiceLevel(BenchmarkType(kind), level).normalised().level.as_integer_ratio()

    levels, of_level = numbered(list(keys_of(summaries, ("benchmark_type", "benchmark_level"))))
    return np.array([as_a_fraction(*each) for each in levels], object).reshape(-1, 2)[of_level].T
