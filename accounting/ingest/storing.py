"""Storing all that a feed gives, each job exactly once.

A delivery's records, its counts and its checkpoint are one transaction. If some records are read
twice all the same, as when two sources hold copies of a log, the jobs' unique key drops them.
"""

import gc
from contextlib import closing

import numpy as np
from django.utils import timezone

from accounting.domain.columns import Column, Columns, only
from accounting.domain.counts import EXAMPLES, Counts, Progress
from accounting.domain.entries import BatchAccount, GridIdentity, OwnIdentity, local_job_id
from accounting.domain.matching import NO_MATCH
from accounting.ingest.frozen import outside_frozen_months
from accounting.ingest.interned import Interned
from accounting.ingest.joining import Joiner
from accounting.ingest.stale import mark_stale
from accounting.ingest.twins import INTERNED, compare, outdated_ce_records
from accounting.models import Account, CeRecord, Identity, Job, LogSource
from accounting.sources.base import Feed
from accounting.sources.readers.chunks import Parsed
from accounting.sql import bulk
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


class Store:
    """Writes one source's records. Call `add` inside `site_transaction`."""

    def __init__(self, source: LogSource) -> None:
        self._source = source
        self._site = site = source.site
        self._joiner = Joiner(site)
        self._identities = Interned(Identity, GridIdentity, site=site, is_from_job=False)
        self._own_identities = Interned(Identity, OwnIdentity, site=site, is_from_job=True)
        self._accounts = Interned(
            Account,
            BatchAccount,
            site=site,
            source=source,
            batch_system=source.format,
            is_virtual=source.is_virtual,
            missed_time_zone="",
        )

    def add(self, batch: Parsed, *, replace: bool = False, repeats: bool = False) -> Counts:
        """Store what is new. With `replace`, a record takes the place of the one with its key.

        Jobs that have an origin always do. `repeats` says that the records were all read before.
        """
        jobs, submissions = outside_frozen_months(self._source, batch, are_late=not repeats)
        ce_records, rematched = self._add_ce_records(submissions, replace)
        if replace or "origin" in jobs:
            added, replaced, examples = self._replace_jobs(jobs)
        else:
            added, replaced, examples = self._add_jobs(jobs), 0, ()
        offered = len(jobs["job_id"]) + len(submissions["job_id"])
        frozen = batch.entries - offered
        return Counts(
            read=batch.read,
            added=added,
            ce_records=ce_records,
            duplicates=offered - added - ce_records - replaced,
            skipped=batch.skipped + frozen,
            rejected=batch.rejected,
            frozen=frozen,
            replaced=replaced,
            rematched=rematched,
            examples=examples,
        )

    def _replace_jobs(self, jobs: Columns) -> tuple[int, int, tuple[str, ...]]:
        new, changed, outdated = compare(self._source, jobs)
        bulk.delete_each(Job, outdated["id"])
        mark_stale(self._site, outdated["end_time"])
        replaced = self._add_jobs(changed)
        examples = map(local_job_id, changed["job_id"][:EXAMPLES], changed["array_index"])
        return self._add_jobs(new), replaced, tuple(examples)

    def _add_jobs(self, jobs: Columns) -> int:
        if not (count := len(jobs["job_id"])):
            return 0
        self._accounts.refresh()
        columns = {
            **{name: values for name, values in jobs.items() if name not in INTERNED},
            **self._place(count),
            "account_id": self._accounts.ids_of(jobs["account"]),
            "identity_id": np.ma.masked_equal(self._identity_ids(jobs), NO_MATCH),
        }
        if added := bulk.insert_new(Job, columns):
            mark_stale(self._site, jobs["end_time"])
        return added

    def _identity_ids(self, jobs: Columns) -> Column:
        """Give each job's own identity, or else that of its CE record."""
        has_own, cluster = jobs["identity"].astype(bool), self._source.cluster
        if not has_own.any():
            return self._joiner.matches(cluster, jobs)
        ids = np.full(len(has_own), NO_MATCH)
        self._own_identities.refresh()
        ids[has_own] = self._own_identities.ids_of(jobs["identity"][has_own])
        if not has_own.all():
            ids[~has_own] = self._joiner.matches(cluster, only(jobs, ~has_own))
        return ids

    def _add_ce_records(self, submissions: Columns, replace: bool) -> tuple[int, int]:
        """Give the number of new records, and of the stored jobs that they changed."""
        if not (count := len(submissions["job_id"])):
            return 0, 0
        self._identities.refresh()
        columns = {
            "job_id": submissions["job_id"],
            "timestamp": submissions["timestamp"],
            "identity_id": self._identities.ids_of(submissions["identity"]),
            "source_id": np.full(count, self._source.pk),
            **self._place(count),
        }
        removed = replace and bulk.delete_each(CeRecord, outdated_ce_records(self._source, columns))
        added = bulk.insert_new(CeRecord, columns)
        if not (added or removed):
            return 0, 0
        return added, self._joiner.follow(self._source.cluster, submissions)

    def _place(self, count: int) -> Columns:
        """Give the site and cluster columns. The unnamed cluster is left to a quicker default."""
        place: Columns = {"site_id": np.full(count, self._site.pk)}
        if cluster := self._source.cluster:
            place["cluster"] = np.full(count, cluster, object)
        return place
