"""Storing a batch: its jobs once each, joined to their CE records whichever came first."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from operator import add
from typing import Any, Generic, TypeVar

from django.db import transaction
from django.db.models import Count, Max, Model

from accounting.domain.batches import Batch
from accounting.domain.entries import BatchAccount, GridIdentity, LoggedJob, Submission
from accounting.domain.matching import MAX_LAG, MAX_LEAD, best_match
from accounting.domain.periods import DAY, month_of
from accounting.models import Account, CeRecord, Identity, Job, LogSource, Month
from accounting.services import bulk
from portal.core.locks import exclusive
from portal.core.models import Site

Value = TypeVar("Value", BatchAccount, GridIdentity)

JOB_COLUMNS = (*LoggedJob._fields[:-1], "account_id", "identity_id", "site_id")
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


class Interned(Generic[Value]):
    """A table that holds each distinct value once, kept in memory between transactions."""

    def __init__(self, model: type[Model], kind: type[Value], **shared: Any) -> None:
        self._manager, self._shared = model._default_manager, shared
        self._kind: type[Value] = kind
        self._rows = self._manager.filter(**shared)
        self.ids: dict[Value, int] = {}
        self.values: dict[int, Value] = {}

    def include(self, values: Iterable[Value]) -> None:
        """Catch up with other processes, and add those of these values that are new."""
        stored = self._rows.aggregate(count=Count("pk"), last=Max("pk", default=0))
        if (stored["count"], stored["last"]) != (len(self.values), max(self.values, default=0)):
            rows = self._rows.values_list("pk", *self._kind._fields)
            self.values = {pk: self._kind._make(fields) for pk, *fields in rows}
            self.ids = {value: pk for pk, value in self.values.items()}
        new = sorted(set(values) - self.ids.keys())
        made = (self._manager.model(**self._shared, **value._asdict()) for value in new)
        for row, value in zip(self._manager.bulk_create(made), new, strict=True):
            self.ids[value], self.values[row.pk] = row.pk, value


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
        self._identities.include(submission.identity for submission in submissions)
        ce_records = self._add_ce_records(submissions) if submissions else 0
        added = self._add_jobs(jobs) if jobs else 0
        frozen = len(batch.jobs) + len(batch.submissions) - len(jobs) - len(submissions)
        return Counts(
            read=batch.read,
            added=added,
            ce_records=ce_records,
            duplicates=len(jobs) + len(submissions) - added - ce_records,
            skipped=batch.skipped + frozen,
            rejected=batch.rejected,
            frozen=frozen,
        )

    def _outside_frozen_months(self, batch: Batch) -> tuple[list[LoggedJob], list[Submission]]:
        frozen = set(self._site.months.filter(frozen=True).values_list("month", flat=True))
        if not frozen:
            return batch.jobs, batch.submissions
        return [job for job in batch.jobs if month_of(job.end_time) not in frozen], [
            submission
            for submission in batch.submissions
            if not {month_of(submission.timestamp + gap) for gap in (0, MAX_LEAD)} <= frozen
        ]

    def _add_jobs(self, jobs: list[LoggedJob]) -> int:
        self._accounts.include(job.account for job in jobs)
        account_ids, identity_ids, site_id = self._accounts.ids, self._identities.ids, self._site.pk
        candidates = self._ce_records_of(job.job_id for job in jobs)
        by_day = defaultdict(list)
        for job in jobs:
            found = candidates.get(job.job_id)
            match = found and best_match(job.submit_time, job.end_time, job.account, found)
            identity_id = identity_ids[match] if match else None
            by_day[job.end_time // DAY].append(
                (*job[:-1], account_ids[job.account], identity_id, site_id)
            )
        added = {day: bulk.insert_new(Job, JOB_COLUMNS, rows) for day, rows in by_day.items()}
        self._mark_stale({day for day, count in added.items() if count})
        return sum(added.values())

    def _add_ce_records(self, submissions: list[Submission]) -> int:
        ids, site_id = self._identities.ids, self._site.pk
        rows = [(job_id, time, ids[identity], site_id) for job_id, time, identity in submissions]
        added = bulk.insert_new(CeRecord, ("job_id", "timestamp", "identity_id", "site_id"), rows)
        earliest_end = min(submission.timestamp for submission in submissions) - MAX_LAG
        if added and Job.objects.filter(site=self._site, end_time__gte=earliest_end).exists():
            self._match_again(submission.job_id for submission in submissions)
        return added

    def _match_again(self, job_ids: Iterable[str]) -> None:
        """Give stored jobs the CE records that came after them."""
        columns = ("job_id", "id", "submit_time", "end_time", "account_id", "identity_id")
        jobs = bulk.with_job_ids(Job, columns, self._site, dict.fromkeys(job_ids))
        self._all_accounts.include(())
        candidates = self._ce_records_of(job[0] for job in jobs)
        changed, days = defaultdict(list), set()
        for job_id, pk, submit_time, end_time, account_id, identity_id in jobs:
            account = self._all_accounts.values[account_id]
            match = best_match(submit_time, end_time, account, candidates[job_id])
            if match and self._identities.ids[match] != identity_id:
                changed[self._identities.ids[match]].append(pk)
                days.add(end_time // DAY)
        for identity_id, pks in changed.items():
            for start in range(0, len(pks), UPDATES_AT_ONCE):
                some = Job.objects.filter(pk__in=pks[start : start + UPDATES_AT_ONCE])
                some.update(identity_id=identity_id)
        self._mark_stale(days)

    def _ce_records_of(self, job_ids: Iterable[str]) -> dict[str, list[tuple[int, GridIdentity]]]:
        columns = ("job_id", "timestamp", "identity_id")
        rows = bulk.with_job_ids(CeRecord, columns, self._site, dict.fromkeys(job_ids))
        found, identities = defaultdict(list), self._identities.values
        for job_id, timestamp, identity_id in rows:
            found[job_id].append((timestamp, identities[identity_id]))
        return found

    def _mark_stale(self, days: Collection[int]) -> None:
        """Record, along with the jobs, which days must be summarised again."""
        by_month = defaultdict(set)
        for day in days:
            by_month[month_of(day * DAY)].add(day)
        for first_day, its_days in by_month.items():
            month, _ = Month.objects.get_or_create(site=self._site, month=first_day)
            month.stale_days = sorted(its_days.union(month.stale_days))
            month.revision += 1
            month.save(update_fields=["stale_days", "revision"])
