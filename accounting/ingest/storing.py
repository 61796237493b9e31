"""Storing all that a feed gives, each job exactly once.

A delivery's records, its counts and its checkpoint are in one transaction. If some records are read
twice all the same, as when two sources hold copies of a log, the jobs' unique key drops them.
"""

import gc
import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from django.utils import timezone

from accounting.domain.columns import Column, Columns, filled, joined, objects, only
from accounting.domain.corrections import Correction
from accounting.domain.counts import EXAMPLES, Counts, Progress
from accounting.domain.entries import (
    BatchAccount,
    GridIdentity,
    LoggedJob,
    OwnIdentity,
    local_job_id,
)
from accounting.domain.matching import NO_MATCH
from accounting.ingest.arc_ids import join_by_arc_ids, under_their_jobs_ids
from accounting.ingest.completing import complete
from accounting.ingest.erased import without_erased_names
from accounting.ingest.frozen import outside_frozen_months
from accounting.ingest.interned import Interned
from accounting.ingest.joining import Joiner
from accounting.ingest.lineup import has_several_kinds
from accounting.ingest.merging import Merge, plan_merge
from accounting.ingest.stale import mark_stale
from accounting.ingest.twins import INTERNED, compare, outdated_ce_records
from accounting.models import Account, CeRecord, Identity, Job, LogSource
from accounting.sources.base import Delivery, Feed
from accounting.sources.readers.chunks import Parsed
from accounting.sql import bulk
from accounting.sql.locks import site_transaction

NO_JOBS = filled(LoggedJob, job_id=objects([]))
SECONDS_FOR_A_TRANSACTION = 0.4


def store_deliveries(feed: Feed, progress: Progress) -> Counts:
    """Store what a feed gives, and leave the summaries. Call it with the source's lock held."""
    source = feed.source
    store, total = Store(source, feed.correction), Counts()
    with closing(feed.deliveries()) as deliveries:
        for first in deliveries:
            with site_transaction(source.site):
                for delivery in _those_at_hand(first, deliveries):
                    counts = store.add(
                        delivery.records,
                        replace=feed.replace or delivery.replace,
                        repeats=delivery.repeats,
                        join_later=True,
                    )
                    delivery.checkpoint(counts)
                    if _gave_jobs(source, counts) and not _gave_jobs(source, total):
                        LogSource.objects.filter(pk=source.pk).update(last_job_at=timezone.now())
                    total += counts
                    # A caught database error holds its arrays in a cycle, which no count shows.
                    gc.collect(1)
                total += store.join()
            progress(delivery.done, delivery.total)
    return total


def _those_at_hand(delivery: Delivery, others: Iterator[Delivery]) -> Iterator[Delivery]:
    """Give as many as one transaction has time for, since a commit may rewrite a whole index."""
    deadline = time.monotonic() + SECONDS_FOR_A_TRANSACTION
    yield delivery
    while time.monotonic() < deadline and delivery.next_is_ready():
        yield (delivery := next(others))


def _gave_jobs(source: LogSource, counts: Counts) -> bool:
    """Tell whether a source is alive. Beside a batch log, ARC's jobs are all CE records."""
    return bool(counts.added or counts.replaced or (source.format == "arc" and counts.ce_records))


class Store:
    """Writes one source's records. Call `add` inside `site_transaction`.

    Name the `correction` that brings them, unless they are simply being read.
    """

    def __init__(self, source: LogSource, correction: Correction | None = None) -> None:
        self._source, self._correction = source, correction
        self._site = site = source.site
        self._joiner = Joiner(site, correction)
        self._unjoined: list[Columns] = []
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

    def add(
        self,
        batch: Parsed,
        *,
        replace: bool = False,
        repeats: bool = False,
        join_later: bool = False,
    ) -> Counts:
        """Store what is new. With `replace`, a record takes the place of the one with its key.

        Jobs that have an origin always do. `repeats` says that the records were all read before.
        With `join_later`, call `join` before the transaction ends.
        """
        batch = without_erased_names(self._site, batch)
        jobs, submissions = outside_frozen_months(self._source, batch, are_late=not repeats)
        offered = len(jobs["job_id"]) + len(submissions["job_id"])
        counts = self._add_ce_records(submissions, replace)
        if len(jobs["job_id"]) or not join_later:
            counts += self.join()
        if len(jobs["job_id"]) and has_several_kinds(self._source, jobs):
            counts += self._carry_out(plan_merge(self._source, jobs, jobs), replace)
        else:
            counts += self._store(jobs, replace)
        join_by_arc_ids(self._source, self._joiner, jobs["arc_id"])
        frozen = batch.entries - offered
        return counts + Counts(
            read=batch.read,
            duplicates=offered - counts.added - counts.ce_records - counts.replaced,
            skipped=batch.skipped + frozen,
            rejected=batch.rejected,
            frozen=frozen,
        )

    def join(self) -> Counts:
        """Join the CE records that have been added to their jobs. Many at once go faster."""
        if not self._unjoined:
            return Counts()
        records, self._unjoined = joined(self._unjoined), []
        self._joiner.learn(self._identities)
        rematched = self._joiner.follow(self._source.cluster, records, are_only_added=True)
        return Counts(
            rematched=rematched + join_by_arc_ids(self._source, self._joiner, records["arc_id"])
        )

    def merge_stored(self, jobs: Columns) -> int:
        """Pair jobs that have been moved with those of other logs, and give the number that go."""
        gone = 0
        if has_several_kinds(self._source, NO_JOBS):
            merge = plan_merge(self._source, NO_JOBS, jobs)
            self._carry_out(merge, replace=False)
            gone = len(merge.outdated["id"])
        join_by_arc_ids(self._source, self._joiner, jobs["arc_id"])
        return gone

    def _carry_out(self, merge: Merge, replace: bool) -> Counts:
        self._remove(merge.outdated)
        converted = self._add_ce_records(merge.ce_records, replace=False).ce_records
        self.join()
        self._store(merge.winners, replace)
        self._note_replaced(merge.winners)
        counts = self._store(merge.usual, replace)
        if len(merge.repeats["job_id"]):
            complete(self._source, merge.repeats)
        return (
            counts + _replaced(merge.replacing) + Counts(ce_records=min(converted, merge.dropped))
        )

    def _store(self, jobs: Columns, replace: bool) -> Counts:
        if not len(jobs["job_id"]):
            return Counts()
        if replace or "origin" in jobs:
            new, changed, outdated = compare(self._source, jobs)
            self._remove(outdated)
            replaced = self._insert(changed)
            self._note_replaced(changed)
            return Counts(added=self._insert(new), replaced=replaced, examples=_examples(changed))
        if (added := self._insert(jobs)) == len(jobs["job_id"]):
            return Counts(added=added)
        return Counts(added=added) + _replaced(complete(self._source, jobs))

    def _remove(self, jobs: Columns) -> None:
        bulk.delete_each(Job, jobs["id"])
        self._note_replaced(jobs)

    def _note_replaced(self, jobs: Columns) -> None:
        mark_stale(self._site, jobs["end_time"], self._correction or Correction.REPLACED)

    def _insert(self, jobs: Columns) -> int:
        if not (count := len(jobs["job_id"])):
            return 0
        self._accounts.refresh()
        columns = {
            **{name: values for name, values in jobs.items() if name not in INTERNED},
            **self._place(count),
            "account_id": self._accounts.ids_of(jobs["account"]),
            "identity_id": self._identity_ids(jobs),
        }
        if not any(columns["all_nodes"]):  # the column's default is quicker
            del columns["all_nodes"]
        if added := bulk.insert_new(Job, columns):
            mark_stale(self._site, jobs["end_time"], self._correction)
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

    def _add_ce_records(self, records: Columns, replace: bool) -> Counts:
        if not (count := len(records["job_id"])):
            return Counts()
        self._identities.refresh()
        columns = {
            "job_id": under_their_jobs_ids(self._source, records),
            "timestamp": records["timestamp"],
            "identity_id": self._identities.ids_of(records["identity"]),
            "source_id": records.get("source_id", np.full(count, self._source.pk)),
            "arc_id": records["arc_id"],
            **self._place(count),
        }
        job_ids = columns["job_id"].tolist()  # in whose order the index takes them sooner
        columns = only(columns, np.array(sorted(range(count), key=job_ids.__getitem__)))
        if replace and len(outdated := outdated_ce_records(self._source, columns)):
            return self.join() + self._replace_ce_records(outdated, columns)
        if added := bulk.insert_new(CeRecord, columns):
            self._unjoined.append(columns)
        return Counts(ce_records=added)

    def _replace_ce_records(self, outdated: Column, records: Columns) -> Counts:
        bulk.delete_each(CeRecord, outdated)
        added, joiner = bulk.insert_new(CeRecord, records), Joiner(self._site, Correction.REPLACED)
        rematched = joiner.follow(self._source.cluster, records)
        rematched += join_by_arc_ids(self._source, joiner, records["arc_id"])
        return Counts(ce_records=added, rematched=rematched)

    def _place(self, count: int) -> Columns:
        """Give the site and cluster columns. The unnamed cluster is left to a quicker default."""
        place: Columns = {"site_id": np.full(count, self._site.pk)}
        if cluster := self._source.cluster:
            place["cluster"] = np.full(count, cluster, object)
        return place


def _replaced(jobs: Columns) -> Counts:
    return Counts(replaced=len(jobs["job_id"]), examples=_examples(jobs))


def _examples(jobs: Columns) -> tuple[str, ...]:
    return tuple(map(local_job_id, jobs["job_id"][:EXAMPLES], jobs["array_index"]))
