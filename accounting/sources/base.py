"""The seam between a source of jobs and the ingest, which knows nothing else of any source."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from accounting.domain.corrections import Correction
from accounting.domain.counts import Counts
from accounting.models import LogSource
from accounting.sources.readers import READERS, Reader
from accounting.sources.readers.chunks import Parsed
from accounting.sources.shipper.script import Unreadable
from portal.core.errors import Refusal
from portal.core.text import storable


class Delivery(NamedTuple):
    """Some records, and the means to note that they need not be read again."""

    records: Parsed
    # Called in the transaction that stores the records, so a kill keeps both or neither.
    checkpoint: Callable[[Counts], None]
    # How far the run has come, in any unit.
    done: int
    total: int
    # Whether its records replace the stored jobs of their keys.
    replace: bool = False
    # Whether its records were all read before, so that those of frozen months are not late.
    repeats: bool = False
    # Whether the next one can be had at once, so that it may share this one's transaction.
    next_is_ready: Callable[[], bool] = lambda: False


class Feed(ABC):
    """One run's reading of one source. The ingest holds the source's lock while it uses this."""

    # Set by a feed that gives what was stored before, and not what a log has.
    correction: Correction | None = None

    def __init__(self, source: LogSource, paths: Sequence[Path] | None = None) -> None:
        self.source = source
        # If these are given, they are read wherever they lie, in place of the source's own.
        self.paths = paths
        # What could not be read at all, such as a whole file. It holds up nothing else.
        self.errors: list[str] = []
        # What the operator should know of the run, though nothing went wrong.
        self.notes: list[str] = []
        # Set before a run to have everything given again, and replace the stored jobs.
        self.replace = False

    @abstractmethod
    def deliveries(self) -> Generator[Delivery, None, None]:
        """Give all that follows the last checkpoint. Each is stored before the next is made."""

    def release(self) -> None:  # noqa: B027
        """Let go of the input, now that even a power cut cannot undo what was stored from it."""


def reader_for(source: LogSource) -> Reader:
    if source.is_arc:
        raise Refusal(
            "This source reads ARC's database, which cannot be uploaded. "
            "Give the source its path, or connect a shipper."
        )
    site_names = (source.site.name, *source.site.former_names)
    return READERS[source.format](ZoneInfo(source.time_zone), source.submit_host, site_names)


@contextmanager
def noting_errors(errors: list[str], name: str) -> Iterator[None]:
    """Add to `errors` why the log of this name cannot be read, so that it holds up no other."""
    try:
        yield
    except (Refusal, Unreadable, OSError) as error:
        errors.append(storable(f"{name}: {getattr(error, 'strerror', error)}"))
