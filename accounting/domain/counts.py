from collections.abc import Callable
from dataclasses import astuple, dataclass, field, replace
from operator import add

from portal.core.text import counted

# Is told how far some work has come, and how far it has to go.
Progress = Callable[[int, int], None]

EXAMPLES = 10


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
    rematched: int = 0  # stored jobs that the CE records gave another identity
    examples: tuple[str, ...] = field(default=(), compare=False)  # ids of replaced jobs

    def __add__(self, other: "Counts") -> "Counts":
        total = Counts(*map(add, astuple(self), astuple(other)))
        return replace(total, examples=total.examples[:EXAMPLES])

    @property
    def numbers(self) -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if name != "examples"}

    @property
    def sentence(self) -> str:
        replaced = f"{self.replaced:,} replaced jobs, " if self.replaced else ""
        return (
            f"Read {self.read:,} records: {self.added:,} new jobs, {replaced}{self.ce_records:,} "
            f"new CE records, {self.duplicates:,} duplicates, {self.skipped:,} skipped, "
            f"{self.rejected:,} rejected."
        )

    @property
    def remarks(self) -> list[str]:
        """Say what the numbers of the `sentence` do not."""
        said = [
            (
                self.rematched,
                f"CE records changed the VO, user or CE of {counted(self.rematched, 'job')}.",
            ),
            (
                self.frozen,
                f"Skipped {counted(self.frozen, 'record')} of frozen months. If they were never "
                "counted, thaw those months and read the logs again.",
            ),
        ]
        return [sentence for count, sentence in said if count]

    @property
    def forecast(self) -> list[str]:
        """Say the same of a run that is still to come."""
        if not self.read:
            return ["No record was found that is still to be read."]
        new = f"{counted(self.added, 'new job')} and {counted(self.ce_records, 'CE record')}"
        among = f" Among them: {', '.join(self.examples)}." if self.examples else ""
        said = [
            (self.replaced, f"It will replace {counted(self.replaced, 'stored job')}.{among}"),
            (
                self.rematched,
                f"CE records will change the VO, user or CE of {counted(self.rematched, 'job')}.",
            ),
            (not (self.replaced or self.rematched), "No stored job will change."),
            (self.frozen, f"{counted(self.frozen, 'record')} of frozen months will be skipped."),
            (self.rejected, f"{counted(self.rejected, 'record')} will be rejected."),
        ]
        return [
            f"The run will add {new}, and find {counted(self.duplicates, 'duplicate')}.",
            *(sentence for count, sentence in said if count),
        ]


def jobs_and_records(jobs: int, ce_records: int) -> str:
    return f"{counted(jobs, 'job')} and {counted(ce_records, 'CE record')}"
