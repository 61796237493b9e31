"""One run of a source: the corrections that are owed, the storing, and the summaries.

Only this module of the ingest and its dry runs call a correction.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.db import Error
from django.utils import timezone

from accounting.corrections.forgetting import refuse_while_forgetting
from accounting.corrections.moved import Moved
from accounting.corrections.moving import settle
from accounting.corrections.thawing import follow_thaws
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


class Run(NamedTuple):
    counts: Counts
    moved: Moved


def read_source(source: LogSource, progress: Progress = report_progress) -> Outcome:
    """Read what is new under a source's paths, and what has been uploaded to it."""
    feed = feed_for(source)
    return Outcome(ingest(feed, progress).counts, feed.errors)


def ingest(feed: Feed, progress: Progress = report_progress) -> Run:
    with _running(feed), bulk.long_writing():
        run = store_between_moves(feed, progress)
        feed.notes[:0] = run.moved.sentences(feed.source)
        feed.notes += follow_thaws(feed.source.site)
        summarise(feed.source.site)
    feed.release()
    return run


def store_between_moves(feed: Feed, progress: Progress) -> Run:
    """Do all of a run that changes jobs and CE records. Hold the source's lock for it."""
    counts, moved = settle_and_store(feed, progress)
    # A copy of forgotten jobs may hold times that were read in another zone.
    return Run(counts, moved + settle(feed.source, progress))


def settle_and_store(feed: Feed, progress: Progress) -> Run:
    """Move what is owed, and then store what the feed gives. Hold the source's lock for it."""
    refuse_while_forgetting(feed.source)
    moved = settle(feed.source, progress)
    return Run(store_deliveries(feed, progress), moved)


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
