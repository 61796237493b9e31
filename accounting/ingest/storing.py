"""Storing all that a feed gives, each job exactly once.

A delivery's records, its counts and its checkpoint are one transaction. If some records are read
twice all the same, as when two sources hold copies of a log, the jobs' unique key drops them.
"""

import gc
from contextlib import closing

from django.utils import timezone

from accounting.domain.counts import Counts, Progress
from accounting.ingest.store import Store
from accounting.models import LogSource
from accounting.sources.base import Feed
from accounting.sql.locks import site_transaction


def store_deliveries(feed: Feed, progress: Progress) -> Counts:
    """Store what a feed gives, and leave the summaries. Call it with the source's lock held."""
    source = feed.source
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
