"""One run of a source: the corrections that are owed, the storing, and the summaries.

This is the only module of the ingest that calls a correction.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.db import Error
from django.utils import timezone

from accounting.corrections.forgetting import refuse_while_forgetting
from accounting.corrections.moving import settle
from accounting.corrections.thawing import unfreeze_complete_months
from accounting.domain.counts import Counts, Progress
from accounting.ingest.storing import store_deliveries
from accounting.models import LogSource
from accounting.sources.base import Feed
from accounting.sources.feeds import feed_for
from accounting.sql import bulk
from accounting.summaries.summarise import summarise
from portal.core.background import report_progress
from portal.core.locks import exclusive
from portal.core.text import storable

ERRORS_KEPT = 20


class Outcome(NamedTuple):
    counts: Counts
    errors: list[str]  # of whole files and paths


def read_source(source: LogSource, progress: Progress = report_progress) -> Outcome:
    """Read what is new under a source's paths, and what has been uploaded to it."""
    return ingest(feed_for(source), progress)


def ingest(feed: Feed, progress: Progress = report_progress) -> Outcome:
    with _running(feed), bulk.commits_that_do_not_wait():
        counts = settle_and_store(feed, progress)
        # A copy of forgotten jobs may hold times that were read in another zone.
        feed.notes += settle(feed.source, progress).sentences(feed.source)
        for month in unfreeze_complete_months(feed.source.site):
            feed.notes.append(f"{month} has its jobs back, and is no longer frozen.")
        summarise(feed.source.site)
    feed.release()
    return Outcome(counts, feed.errors)


def settle_and_store(feed: Feed, progress: Progress) -> Counts:
    """Move what is owed, and then store what the feed gives. Hold the source's lock for it."""
    refuse_while_forgetting(feed.source)
    feed.notes += settle(feed.source, progress).sentences(feed.source)
    return store_deliveries(feed, progress)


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
