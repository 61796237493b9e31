from collections.abc import Iterator
from functools import cached_property
from math import isclose
from typing import Any

from accounting.apel.choices import figures_sent
from accounting.apel.domain.changes import LedgerUpdate, RowChange, update_ledger
from accounting.apel.domain.rows import Row
from accounting.apel.effects import Calculator
from accounting.apel.targets.base import Target


class SummaryTarget(Target):
    """A month that goes as summaries. APEL replaces them by key, and zeros withdraw a key."""

    @cached_property
    def rows(self) -> list[Row]:
        return Calculator().rows(self.month, self.terms)

    @property
    def changes(self) -> list[RowChange]:
        return self._update.changes

    @property
    def may_have_changed(self) -> bool:
        total = Calculator().total(self.month, self.terms)
        sent = figures_sent(self.last)
        is_the_same = total.jobs == sum(each.jobs for each in sent) and isclose(
            total.work, sum(each.work for each in sent)
        )
        return not is_the_same or bool(self.changes)  # the totals are far quicker to compare

    @property
    def ledger(self) -> dict[str, Any]:
        return super().ledger | {"summaries": self._update.ledger}

    def records(self) -> Iterator[Row]:
        return iter(self._to_send("summaries", self._update))

    @cached_property
    def _update(self) -> LedgerUpdate:
        return update_ledger(self._sent("summaries"), self.rows)
