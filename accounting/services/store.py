"""Storing a batch: its jobs once each, joined to their CE records whichever came first."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from operator import add

import numpy as np
from django.db import transaction

from accounting.domain.batches import Batch
from accounting.domain.columns import Column, Columns, only
from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.matching import MAX_LAG, MAX_LEAD, NO_MATCH, best_matches
from accounting.domain.periods import DAY, month_of
from accounting.models import Account, CeRecord, Identity, Job, LogSource, Month
from accounting.services import bulk
from accounting.services.interned import Interned
from accounting.services.lookup import with_job_ids
from portal.core.locks import exclusive
from portal.core.models import Site


@contextmanager
def site_transaction(site: Site) -> Iterator[None]:
    """One at a time for each site, so that a job and its CE record cannot miss each other."""
    with exclusive(f"accounting.jobs:{site.pk}"), transaction.atomic():
        yield


@dataclass(frozen=True)
class Counts:
    read: int = 0
    added: int = 0  # jobs
    ce_records: int = 0  # added too
    duplicates: int = 0
    skipped: int = 0
    rejected: int = 0
    frozen: int = 0  # those of the skipped that are of a frozen month

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, astuple(self), astuple(other)))


class Store:
    """Writes one source's batches. Call `add` inside `site_transaction`."""

    def __init__(self, source: LogSource) -> None:
        self._site = site = source.site
        self._identities = Interned(Identity, GridIdentity, site=site)
        self._all_accounts = Interned(Account, BatchAccount, site=site)
        self._accounts = Interned(
            Account,
            BatchAccount,
            site=site,
            source=source,
            batch_system=source.format,
            is_virtual=source.is_virtual,
        )

    def add(self, batch: Batch) -> Counts:
        jobs, submissions = self._outside_frozen_months(batch)
        self._identities.refresh()
        ce_records = self._add_ce_records(submissions) if len(submissions["job_id"]) else 0
        added = self._add_jobs(jobs) if len(jobs["job_id"]) else 0
        offered = len(jobs["job_id"]) + len(submissions["job_id"])
        frozen = batch.entries - offered
        return Counts(
            read=batch.read,
            added=added,
            ce_records=ce_records,
            duplicates=offered - added - ce_records,
            skipped=batch.skipped + frozen,
            rejected=batch.rejected,
            frozen=frozen,
        )

    def _outside_frozen_months(self, batch: Batch) -> tuple[Columns, Columns]:
        frozen = set(self._site.months.filter(frozen=True).values_list("month", flat=True))
        if not frozen:
            return batch.jobs, batch.submissions

        def is_open(times: Column) -> Column:
            return ~np.isin(times // DAY, [d for d in _days(times) if month_of(d * DAY) in frozen])

        logged = batch.submissions["timestamp"]
        return (
            only(batch.jobs, is_open(batch.jobs["end_time"])),
            only(batch.submissions, is_open(logged) | is_open(logged + MAX_LEAD)),
        )

    def _add_jobs(self, jobs: Columns) -> int:
        self._accounts.refresh()
        columns = {
            **{name: values for name, values in jobs.items() if name != "account"},
            "account_id": self._accounts.ids_of(jobs["account"]),
            "identity_id": np.ma.masked_equal(self._matches(jobs), NO_MATCH),
            "site_id": np.full(len(jobs["job_id"]), self._site.pk),
        }
        if added := bulk.insert_new(Job, columns):
            self._mark_stale(jobs["end_time"])
        return added

    def _add_ce_records(self, submissions: Columns) -> int:
        columns = {
            "job_id": submissions["job_id"],
            "timestamp": submissions["timestamp"],
            "identity_id": self._identities.ids_of(submissions["identity"]),
            "site_id": np.full(len(submissions["job_id"]), self._site.pk),
        }
        added = bulk.insert_new(CeRecord, columns)
        earliest_end = int(submissions["timestamp"].min()) - MAX_LAG
        if added and Job.objects.filter(site=self._site, end_time__gte=earliest_end).exists():
            self._match_again(submissions["job_id"])
        return added

    def _match_again(self, job_ids: Column) -> None:
        """Give stored jobs the CE records that came after them."""
        names = ("id", "identity_id", "submit_time", "end_time", "account_id")
        jobs = with_job_ids(Job, names, self._site, job_ids)
        self._all_accounts.refresh()
        jobs["account"] = self._all_accounts.values_of(jobs["account_id"])
        matches = self._matches(jobs)
        is_changed = (matches != NO_MATCH) & (matches != jobs["identity_id"])
        if is_changed.any():
            bulk.update_each(Job, "identity_id", jobs["id"][is_changed], matches[is_changed])
            self._mark_stale(jobs["end_time"][is_changed])

    def _matches(self, jobs: Columns) -> Column:
        records = with_job_ids(CeRecord, ("timestamp", "identity_id"), self._site, jobs["job_id"])
        return best_matches(jobs, records, self._identities.by_id)

    def _mark_stale(self, end_times: Column) -> None:
        """Record, along with the jobs, which days must be summarised again."""
        by_month = defaultdict(set)
        for day in _days(end_times):
            by_month[month_of(day * DAY)].add(day)
        for first_day, its_days in by_month.items():
            month, _ = Month.objects.get_or_create(site=self._site, month=first_day)
            month.stale_days = sorted(its_days.union(month.stale_days))
            month.revision += 1
            month.save(update_fields=["stale_days", "revision"])


def _days(times: Column) -> list[int]:
    return np.unique(times // DAY).tolist()
