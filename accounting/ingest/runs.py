"""One run of a source: storing all that is new, each job exactly once, and summarising it.

A delivery's records, its counts and its checkpoint are one transaction. If some records are read
twice all the same, as when two sources hold copies of a log, the jobs' unique key drops them.
"""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from django.db import Error
from django.utils import timezone

from accounting.domain.counts import Counts
from accounting.ingest.moves import settle
from accounting.ingest.store import Store
from accounting.ingest.unfreezing import unfreeze_complete_months
from accounting.models import LogSource
from accounting.sources.base import Feed
from accounting.sources.feeds import feed_for
from accounting.sql import bulk
from accounting.sql.locks import site_transaction
from accounting.summaries.summarise import summarise
from portal.core.background import report_progress
from portal.core.errors import Conflict
from portal.core.locks import exclusive
from portal.core.text import storable

Progress = Callable[[int, int], None]

ERRORS_KEPT = 20


class Outcome(NamedTuple):
    counts: Counts
    errors: list[str]  # of whole files and paths


def read_source(source: LogSource, progress: Progress = report_progress) -> Outcome:
    """Read what is new under a source's paths, and what has been uploaded to it."""
    return ingest(feed_for(source), progress)


def read_paths(source: LogSource, paths: Iterable[Path], progress: Progress) -> Outcome:
    """Read files and folders wherever they are, for someone who has a shell on the host anyway."""
    return ingest(feed_for(source, paths), progress)


def ingest(feed: Feed, progress: Progress = report_progress) -> Outcome:
    with _running(feed), bulk.commits_that_do_not_wait():
        counts = store_deliveries(feed, progress)
        # A copy of forgotten jobs may hold times that were read in another zone.
        feed.notes += settle(feed.source, progress).sentences(feed.source)
        for month in unfreeze_complete_months(feed.source.site):
            feed.notes.append(f"{month} has its jobs back, and is no longer frozen.")
        summarise(feed.source.site)
    feed.release()
    return Outcome(counts, feed.errors)


def refuse_while_forgetting(source: LogSource) -> None:
    """What was stored now would be removed, and be missing from the saved copy."""
    if source.forgettings.filter(finished_at=None).exists():
        raise Conflict(
            f'The jobs of "{source}" are being forgotten. Wait for that task, or run '
            "accounting_forget again to finish it."
        )


@contextmanager
def _running(feed: Feed) -> Iterator[None]:
    """Let one run at a time read a source, and record on the source how the run went."""
    row = LogSource.objects.filter(pk=feed.source.pk)
    with exclusive(feed.source.lock_name):
        refuse_while_forgetting(feed.source)
        row.update(unfinished=True)
        try:
            yield
        except Exception as error:
            cause = storable(str(error) or repr(error))
            with suppress(Error):  # the database may be what failed
                row.update(last_error=f"The run stopped early: {cause}")
            raise
        last_error = "\n".join(feed.errors[:ERRORS_KEPT])
        row.update(unfinished=False, last_read_at=timezone.now(), last_error=last_error)


def store_deliveries(feed: Feed, progress: Progress = report_progress) -> Counts:
    """Store what a feed gives, and leave the summaries. Call it with the source's lock held."""
    source = feed.source
    refuse_while_forgetting(source)
    feed.notes += settle(source, progress).sentences(source)
    store, total = Store(source), Counts()
    with closing(feed.deliveries()) as deliveries:
        for delivery in deliveries:
            with site_transaction(source.site):
                counts = store.add(
                    delivery.records,
                    replace=feed.replace or delivery.replace,
                    repeats=delivery.repeats,
                )
                delivery.checkpoint(counts)
                if counts.added and not total.added:
                    LogSource.objects.filter(pk=source.pk).update(last_job_at=timezone.now())
            # A caught database error holds its arrays in a cycle, and they trigger no collection.
            gc.collect(1)
            total += counts
            progress(delivery.done, delivery.total)
    return total
