"""All that decides what APEL gets of a month, other than the arrival of its jobs and CE records."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self

from accounting.apel.domain.policy import Policy
from accounting.domain.attribution import Attribution, BenchmarkPeriod, Rule
from accounting.domain.message_formats import Format
from accounting.domain.records import BenchmarkType


class Cause(StrEnum):
    """Why a month waits for approval."""

    BENCHMARKS = "A benchmark has changed."
    RULES = "A mapping rule has changed."
    POLICY = "The choice of what is sent has changed."
    NAME = "The site has been renamed."
    CORRECTIONS = "Jobs have been corrected."
    SHORTFALL = "Since the restore, a CE has fewer jobs or less core time than was sent."


@dataclass(frozen=True)
class Terms:
    """While a closed month's terms stand, only late records can have changed it."""

    site_name: str
    rules: list[Rule]
    benchmarks: list[BenchmarkPeriod]  # those that are valid on some day of the month
    policy: Policy
    correction_count: int
    # The site's present one, for its power ratings and erased names. Neither is a term.
    present: Attribution = field(compare=False, repr=False)

    def as_json(self) -> dict[str, Any]:
        """Give what a publication stores, with dates and levels left to the field's encoder."""
        return {
            "site_name": self.site_name,
            "rules": [rule._asdict() for rule in self.rules],
            "benchmarks": [period._asdict() for period in self.benchmarks],
            "policy": self.policy.as_json(),
            "correction_count": self.correction_count,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], form: Format, present: Attribution) -> Self:
        return cls(
            stored["site_name"],
            [Rule(**rule) for rule in stored["rules"]],
            [_period(**period) for period in stored["benchmarks"]],
            Policy.from_json(stored["policy"], form),
            stored["correction_count"],
            present,
        )

    def by_the_time_of(self, later: "Terms") -> Self:
        """Let go the local jobs whose grace period has ended since, which needs no approval."""
        then, now = self.policy.local_before, later.policy.local_before
        if then is None or now is None:
            return self
        return replace(self, policy=replace(self.policy, local_before=max(then, now)))

    def changes_to(self, later: "Terms") -> list[Cause]:
        """Name the parts that differ, whether or not that alters the month."""
        differs = {
            Cause.BENCHMARKS: self.benchmarks != later.benchmarks,
            Cause.RULES: self.rules != later.rules,
            Cause.POLICY: self.by_the_time_of(later).policy != later.policy,
            Cause.NAME: self.site_name.lower() != later.site_name.lower(),  # as APEL compares them
            Cause.CORRECTIONS: self.correction_count != later.correction_count,
        }
        return [cause for cause, has_changed in differs.items() if has_changed]


def _period(**stored: Any) -> BenchmarkPeriod:
    readers: dict[str, Any] = {
        "valid_from": date.fromisoformat,
        "valid_until": date.fromisoformat,
        "type": BenchmarkType,
        "level": Decimal,
    }
    typed = {name: read(stored[name]) for name, read in readers.items() if stored[name]}
    return BenchmarkPeriod(**stored | typed)
