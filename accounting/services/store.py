"""Storing a batch: its jobs once each, joined to their CE records whichever came first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cache
from operator import add
from typing import Any

from django.db import transaction

from accounting.domain.batches import Batch
from accounting.domain.columns import Columns, columns_of, only
from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.matching import MAX_LAG, MAX_LEAD, best_match
from accounting.domain.periods import DAY, month_of
from accounting.models import Account, CeRecord, Identity, Job, LogSource, Month
from accounting.services import bulk
from accounting.services.interned import Interned
from portal.core.locks import exclusive
from portal.core.models import Site

UPDATES_AT_ONCE = 900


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
        ce_records = self._add_ce_records(submissions) if submissions["job_id"] else 0
        added = self._add_jobs(jobs) if jobs["job_id"] else 0
        offered = len(jobs["job_id"]) + len(submissions["job_id"])
        frozen = len(batch.jobs["job_id"]) + len(batch.submissions["job_id"]) - offered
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
        is_open = cache(lambda day: month_of(day * DAY) not in frozen)
        jobs = [is_open(end // DAY) for end in batch.jobs["end_time"]]
        submissions = [
            is_open(time // DAY) or is_open((time + MAX_LEAD) // DAY)
            for time in batch.submissions["timestamp"]
        ]
        return only(batch.jobs, jobs), only(batch.submissions, submissions)

    def _add_jobs(self, jobs: Columns) -> int:
        self._accounts.refresh()
        columns: dict[str, Iterable[Any]] = {
            **{name: values for name, values in jobs.items() if name != "account"},
            "account_id": self._accounts.ids_of(jobs["account"]),
            "identity_id": self._matches(jobs),
            "site_id": [self._site.pk] * len(jobs["job_id"]),
        }
        if added := bulk.insert_new(Job, columns):
            self._mark_stale(jobs["end_time"])
        return added

    def _add_ce_records(self, submissions: Columns) -> int:
        columns = {
            "job_id": submissions["job_id"],
            "timestamp": submissions["timestamp"],
            "identity_id": self._identities.ids_of(submissions["identity"]),
            "site_id": [self._site.pk] * len(submissions["job_id"]),
        }
        added = bulk.insert_new(CeRecord, columns)
        earliest_end = min(submissions["timestamp"]) - MAX_LAG
        if added and Job.objects.filter(site=self._site, end_time__gte=earliest_end).exists():
            self._match_again(submissions["job_id"])
        return added

    def _match_again(self, job_ids: Sequence[str]) -> None:
        """Give stored jobs the CE records that came after them."""
        names = ("id", "end_time", "identity_id", "job_id", "submit_time", "account_id")
        rows = bulk.with_job_ids(Job, names, self._site, job_ids)
        jobs = columns_of(names, rows)
        self._all_accounts.refresh()
        jobs = {**jobs, "account": [self._all_accounts.by_id[pk] for pk in jobs["account_id"]]}
        changed, end_times = defaultdict(list), []
        for (pk, end_time, identity_id, *_), match in zip(rows, self._matches(jobs), strict=True):
            if match and match != identity_id:
                changed[match].append(pk)
                end_times.append(end_time)
        for identity_id, pks in changed.items():
            for start in range(0, len(pks), UPDATES_AT_ONCE):
                some = Job.objects.filter(pk__in=pks[start : start + UPDATES_AT_ONCE])
                some.update(identity_id=identity_id)
        self._mark_stale(end_times)

    def _matches(self, jobs: Columns) -> Iterator[int | None]:
        """For each job, the id of the identity that its CE record has."""
        names = ("job_id", "timestamp", "identity_id")
        found = defaultdict(list)
        for row in bulk.with_job_ids(CeRecord, names, self._site, jobs["job_id"]):
            found[row[0]].append(row)
        identities = self._identities.by_id
        return (
            best_match(submit, end, account, found[job_id], identities) if job_id in found else None
            for job_id, submit, end, account in zip(
                jobs["job_id"], jobs["submit_time"], jobs["end_time"], jobs["account"], strict=True
            )
        )

    def _mark_stale(self, end_times: Iterable[int]) -> None:
        """Record, along with the jobs, which days must be summarised again."""
        by_month = defaultdict(set)
        for day in {time // DAY for time in end_times}:
            by_month[month_of(day * DAY)].add(day)
        for first_day, its_days in by_month.items():
            month, _ = Month.objects.get_or_create(site=self._site, month=first_day)
            month.stale_days = sorted(its_days.union(month.stale_days))
            month.revision += 1
            month.save(update_fields=["stale_days", "revision"])
