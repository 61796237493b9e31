"""What a month adds up to, and how it differs from what APEL was given before."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from accounting.apel.domain.rows import AMOUNTS, Row, add_up, key_of, zeroed


class Change(NamedTuple):
    """One record as it was and as it is. A new one has no `before`."""

    before: Row | None
    after: Row


@dataclass(frozen=True)
class Revision:
    """How to bring the server's summaries or sync records for one month up to date."""

    # Every key that was ever sent, with zero totals for those that no longer exist.
    ledger: list[Row]
    changes: list[Change]

    def to_send(self, *, again: bool) -> list[Row]:
        """The whole month and its new withdrawals; with `again`, the old withdrawals too."""
        changed = {key_of(change.after) for change in self.changes}
        return [
            row for row in self.ledger if again or row["NumberOfJobs"] or key_of(row) in changed
        ]


def revise(ledger: list[Row], rows: list[Row]) -> Revision:
    pairs = paired(ledger, rows)
    changes = [pair for pair in pairs if pair.before != pair.after]
    return Revision([pair.after for pair in pairs], changes)


def paired(old: list[Row], new: list[Row]) -> list[Change]:
    """Each key of either list. One that is gone has zero totals."""
    before = {key_of(row): row for row in old}
    after = {key: zeroed(row) for key, row in before.items()} | {key_of(row): row for row in new}
    return [Change(before.get(key), row) for key, row in after.items()]


class JobTally:
    """Follows a stream of job rows: its fingerprint, and its totals by VO, benchmark and host."""

    _KEY = ("VO", "ServiceLevelType", "SubmitHost")

    def __init__(self) -> None:
        self._totals: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)

    def add(self, jobs: Iterable[Row]) -> tuple[int, str]:
        """Count in one day's jobs. Returns their number, and a digest that moves with any field."""
        digest, count = hashlib.sha256(), 0
        for job in jobs:
            count += 1
            digest.update(repr(tuple(job.values())).encode())
            total = self._totals[job["VO"], job["ServiceLevelType"], job["SubmitHost"]]
            total["NumberOfJobs"] += 1
            total["WallDuration"] += job["WallDuration"]
            total["CpuDuration"] += job["CpuDuration"]
        return count, digest.hexdigest()

    def rows(self) -> list[Row]:
        return [
            {**dict(zip(self._KEY, key, strict=True)), **total}
            for key, total in self._totals.items()
        ]


def totals(rows: Iterable[Row]) -> list[Row]:
    """The sums for each VO and benchmark type. They hold no personal data."""
    fields = ("VO", "ServiceLevelType", *AMOUNTS)
    return add_up(
        {field: row.get(field) for field in fields} for row in rows if row["NumberOfJobs"]
    )
