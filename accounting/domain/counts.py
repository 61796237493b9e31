from collections.abc import Callable
from dataclasses import astuple, dataclass
from operator import add

from portal.core.text import counted

# Is told how far some work has come, and how far it has to go.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Counts:
    """What became of the records that were read."""

    read: int = 0
    added: int = 0  # jobs
    ce_records: int = 0  # added too
    duplicates: int = 0
    skipped: int = 0
    rejected: int = 0
    frozen: int = 0  # those of the skipped that are of a frozen month
    replaced: int = 0  # jobs that were stored with other values

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, astuple(self), astuple(other)))

    @property
    def sentence(self) -> str:
        replaced = f"{self.replaced:,} replaced jobs, " if self.replaced else ""
        return (
            f"Read {self.read:,} records: {self.added:,} new jobs, {replaced}{self.ce_records:,} "
            f"new CE records, {self.duplicates:,} duplicates, {self.skipped:,} skipped, "
            f"{self.rejected:,} rejected."
        )


def jobs_and_records(jobs: int, ce_records: int) -> str:
    return f"{counted(jobs, 'job')} and {counted(ce_records, 'CE record')}"
