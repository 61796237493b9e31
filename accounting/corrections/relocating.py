"""Fetching a source's jobs and CE records from the site that it has left.

Each step takes some rows from there and stores them here in one transaction, so a kill loses and
doubles nothing.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import copy

from django.db import transaction
from django.db.models import QuerySet

from accounting.corrections.copies import CE_RECORDS, JOBS, SAVED_COLUMNS, Part
from accounting.corrections.leftovers import remove_unused_names
from accounting.corrections.moved import Moved
from accounting.corrections.scope import ce_records_of, ce_records_used_by, jobs_with
from accounting.domain.columns import Columns, only
from accounting.domain.corrections import Correction
from accounting.domain.counts import Progress
from accounting.ingest.joining import CE_COLUMNS, Joiner
from accounting.ingest.stale import FrozenMonths, mark_stale
from accounting.ingest.storing import Store
from accounting.models import Job, LogFile, LogSource, Placement
from accounting.sources.files.rewinding import rewind
from accounting.sql import bulk
from accounting.sql.locks import site_lock, site_transaction
from accounting.sql.lookup import columns_where
from accounting.sql.windows import windows
from accounting.summaries.summarise import summarise
from portal.core.errors import Conflict
from portal.core.models import Site

ROWS_AT_ONCE = 10_000


class Relocation:
    """Use it with the source's lock held."""

    def __init__(self, source: LogSource, former: Site, progress: Progress) -> None:
        self._source, self._site, self._former = source, source.site, former
        self._progress = progress
        self._store = Store(source, Correction.MOVED)
        self._former_joiner = Joiner(former, Correction.MOVED)

    def run(self) -> Moved:
        """Move the jobs. Their CE records are at both sites meanwhile, so none turns local."""
        records, moved = ce_records_of(self._former, self._source), Moved()
        for window in windows(records, ROWS_AT_ONCE, self._progress):
            with self._step():
                self._copy_ce_records(columns_where(window, CE_COLUMNS))
        accounts = self._former.accounts.filter(source=self._source).order_by()
        for batch_system, is_virtual in set(accounts.values_list("batch_system", "is_virtual")):
            as_it_was = copy(self._source)
            as_it_was.format, as_it_was.is_virtual = batch_system, is_virtual
            store = Store(as_it_was, Correction.MOVED)
            jobs = jobs_with(accounts.filter(batch_system=batch_system, is_virtual=is_virtual))
            for window in windows(jobs, ROWS_AT_ONCE, self._progress):
                with self._step():
                    moved += self._move_jobs(window, store)
        for window in windows(records, ROWS_AT_ONCE, self._progress):
            with site_transaction(self._former):
                found = columns_where(window, ["id", *CE_COLUMNS])
                moved += Moved(ce_records_to_site=self._former_joiner.remove_ce_records(found))
        summarise(self._former)
        summarise(self._site)
        remove_unused_names(self._former)
        self._finish()
        return moved

    @contextmanager
    def _step(self) -> Iterator[None]:
        with ExitStack() as stack:
            for site in sorted((self._former, self._site), key=lambda site: site.pk):
                stack.enter_context(site_lock(site))
            stack.enter_context(transaction.atomic())
            yield

    def _move_jobs(self, window: QuerySet[Job], store: Store) -> Moved:
        jobs = columns_where(window, [*SAVED_COLUMNS[JOBS], "id", "cluster"])
        if FrozenMonths(self._site).contain(jobs["end_time"]).any():
            raise Conflict(
                f'{self._site} has frozen a month of which "{self._source}" still has jobs at '
                f"{self._former}. Thaw it, and the move carries on."
            )
        # These stay their own source's, which finds them here if it follows.
        used = ce_records_used_by(self._former, jobs, CE_COLUMNS)
        self._copy_ce_records(only(used, used["source_id"] != self._source.pk))
        batches = Part.of(JOBS, jobs).batches()
        added = sum(store.add(batch, repeats=True).added for batch in batches)
        count = bulk.delete_each(Job, jobs["id"])
        mark_stale(self._former, jobs["end_time"], Correction.MOVED)
        return Moved(jobs_to_site=count, merged=count - added)

    def _copy_ce_records(self, records: Columns) -> None:
        for batch in Part.of(CE_RECORDS, records).batches():
            batch.submissions["source_id"] = records["source_id"]
            self._store.add(batch, repeats=True)

    @transaction.atomic
    def _finish(self) -> None:
        placement = Placement.objects.get(source=self._source)
        neighbours = list(self._former.log_sources.filter(cluster=placement.cluster))
        # Some of its records may have been taken for duplicates of those that stay, or the reverse.
        if neighbours or ce_records_of(self._former, None).exists():
            rewind(LogFile.objects.filter(source__in=[self._source, *neighbours]))
        placement.former_site = None
        placement.save()
