"""What a month adds up to, and how it differs from what APEL was given before."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from accounting.apel.domain.rows import AMOUNTS, Row, add_up_by, key_of, zeroed


class RowChange(NamedTuple):
    """One record as it was and as it is. A new one has no `before`."""

    before: Row | None
    after: Row


@dataclass(frozen=True)
class LedgerUpdate:
    """How to bring the server's summaries or sync records for one month up to date."""

    # Every key that was ever sent, with zero totals for those that no longer exist.
    ledger: list[Row]
    changes: list[RowChange]

    def to_send(self, *, again: bool) -> list[Row]:
        """Give the whole month and its new withdrawals; with `again`, the old ones too."""
        withdrawn = {key_of(row) for _, row in self.changes if not row["NumberOfJobs"]}
        return [
            row for row in self.ledger if again or row["NumberOfJobs"] or key_of(row) in withdrawn
        ]


def update_ledger(ledger: list[Row], rows: list[Row]) -> LedgerUpdate:
    pairs = paired(ledger, rows)
    changes = [pair for pair in pairs if pair.before != pair.after]
    return LedgerUpdate([pair.after for pair in pairs], changes)


def paired(old: list[Row], new: list[Row]) -> list[RowChange]:
    """Pair the rows of each key of either list. One that is gone has zero totals."""
    if not old:
        return [RowChange(None, row) for row in new]
    before = {key_of(row): row for row in old}
    after = {key: zeroed(row) for key, row in before.items()} | {key_of(row): row for row in new}
    return [RowChange(before.get(key), row) for key, row in after.items()]


def totals(rows: Iterable[Row]) -> list[Row]:
    """Add up by VO and benchmark type. The sums hold no personal data."""
    fields = ("VO", "ServiceLevelType", *AMOUNTS)
    return add_up_by(fields, [row for row in rows if row["NumberOfJobs"]])
