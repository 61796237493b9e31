"""Moving what a source has stored, once its cluster or its time zone has been changed.

What is owed follows from the database alone, so a move can be killed and run again at will.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import astuple, dataclass
from functools import partial
from operator import add
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from accounting.corrections.scope import ce_records_of, jobs_of, jobs_with
from accounting.domain.columns import Columns, objects, only
from accounting.domain.counts import Progress, jobs_and_records
from accounting.domain.entries import BatchAccount
from accounting.domain.zones import TIMES, rezoned
from accounting.ingest.interned import Interned
from accounting.ingest.joining import Joiner
from accounting.ingest.stale import FrozenMonths, mark_stale
from accounting.models import Account, CeRecord, Job, LogFile, LogSource
from accounting.models.corrections import Placement
from accounting.sources.files.rewinding import rewind
from accounting.sql import bulk
from accounting.sql.locks import site_transaction
from accounting.sql.lookup import among, columns_where, with_job_ids
from accounting.sql.windows import windows
from accounting.summaries.summarise import summarise
from portal.core.models import Site
from portal.core.text import counted
from portal.core.validation import validate

ROWS_AT_ONCE = 10_000
JOB_COLUMNS = [field.attname for field in Job._meta.fields]
CE_COLUMNS = [field.attname for field in CeRecord._meta.fields if not field.primary_key]


@dataclass(frozen=True)
class MovePlan:
    jobs_to_zone: int
    jobs_to_cluster: int
    ce_records: int
    sentences: list[str]


@dataclass(frozen=True)
class Moved:
    jobs_to_zone: int = 0
    jobs_to_cluster: int = 0
    ce_records: int = 0
    merged: int = 0  # jobs that were stored already where they went
    kept: int = 0  # jobs that keep their times, or a frozen month would get them

    def __add__(self, other: "Moved") -> "Moved":
        return Moved(*map(add, astuple(self), astuple(other)))

    def sentences(self, source: LogSource) -> list[str]:
        said = [
            (
                self.jobs_to_zone,
                f"Moved {counted(self.jobs_to_zone, 'job')} to the time zone {source.time_zone}. "
                "A source has one zone for all its logs, so two zones need two sources.",
            ),
            (
                self.jobs_to_cluster + self.ce_records,
                f"Moved {jobs_and_records(self.jobs_to_cluster, self.ce_records)} to "
                f"{_cluster_name(source)}. Two clusters need two sources.",
            ),
            (
                self.merged,
                f"Merged {counted(self.merged, 'job')} with those that were there already.",
            ),
            (
                self.kept,
                f"Kept the times of {counted(self.kept, 'job')} that would enter a frozen month.",
            ),
        ]
        return [sentence for count, sentence in said if count]


def plan_change(source: LogSource, **settings: str) -> MovePlan:
    """Say what a new `time_zone` or `cluster` in `settings` would move. Nothing is saved."""
    source = copy(source)
    vars(source).update(settings)
    validate(source, f'The source "{source}"')
    jobs, ce_records = jobs_of(source.site, source), ce_records_of(source.site, source)
    plan = MovePlan(
        jobs_to_zone=jobs_with(_in_other_zones(source)).count(),
        jobs_to_cluster=jobs.exclude(cluster=source.cluster).count(),
        ce_records=ce_records.exclude(cluster=source.cluster).count(),
        sentences=[],
    )
    if plan.jobs_to_zone:
        plan.sentences.append(
            f"The times of {counted(plan.jobs_to_zone, 'job')} are taken to be in "
            f"{source.time_zone}. Some may come to lie in another month."
        )
    if plan.jobs_to_cluster or plan.ce_records:
        plan.sentences.append(
            f"{jobs_and_records(plan.jobs_to_cluster, plan.ce_records)} will move to "
            f"{_cluster_name(source)}. A job is a grid job only if its CE record is there too."
        )
    plan.sentences.append(
        "Jobs that then coincide count once. APEL follows at the next publication."
        if plan.sentences
        else "No stored job or CE record moves."
    )
    return plan


def is_settled(source: LogSource) -> bool:
    """Tell whether all that the source has stored is in its cluster and its time zone."""
    return _is_in_its_cluster(source) and not _in_other_zones(source).exists()


def unsettled_sources() -> QuerySet[LogSource]:
    """Give every source that `is_settled` would deny, in one query."""
    elsewhere = Account.objects.filter(
        ~_needs_no_move(OuterRef("time_zone")), source=OuterRef("pk")
    )
    return LogSource.objects.alias(placed_in=Coalesce("placement__cluster", Value(""))).filter(
        ~Q(placed_in=F("cluster")) | Q(placement__is_moving=True) | Exists(elsewhere)
    )


def settle(source: LogSource, progress: Progress) -> Moved:
    """Move what is owed. Call it with the source's lock held."""
    source.refresh_from_db(fields=["cluster", "time_zone"])
    if is_settled(source):
        return Moved()
    mover = _Mover(source, progress)
    moved = Moved() if _is_in_its_cluster(source) else mover.to_cluster()
    moved += mover.to_zone()
    summarise(source.site)
    with site_transaction(source.site):  # only now, as the tallies referred to them
        _in_other_zones(source).delete()
    return moved


def retry_kept_jobs(site: Site) -> None:
    """Have each source's next run try again to move the jobs that a frozen month kept out."""
    site.accounts.exclude(missed_time_zone="").update(missed_time_zone="")


def _is_in_its_cluster(source: LogSource) -> bool:
    placement = Placement.objects.filter(source=source).first() or Placement()
    return placement.cluster == source.cluster and not placement.is_moving


def _cluster_name(source: LogSource) -> str:
    return f"the cluster {source.cluster}" if source.cluster else "the unnamed cluster"


def _in_other_zones(source: LogSource) -> QuerySet[Account]:
    return source.accounts.exclude(_needs_no_move(source.time_zone))


def _needs_no_move(zone: str | OuterRef) -> Q:
    """Match the accounts whose times have no zone to correct, are in this one, or had to stay."""
    return Q(time_zone="") | Q(time_zone=zone, missed_time_zone="") | Q(missed_time_zone=zone)


class _Mover:
    """Moves one source's rows in steps, each of which is a transaction."""

    def __init__(self, source: LogSource, progress: Progress) -> None:
        self._source, self._site, self._progress = source, source.site, progress
        self._joiner = Joiner(source.site)

    def to_cluster(self) -> Moved:
        """Move the jobs. Their CE records are in both clusters meanwhile, so none turns local."""
        source, site = self._source, self._site
        placement, _ = Placement.objects.update_or_create(
            source=source, defaults={"is_moving": True}
        )
        records = ce_records_of(site, source).exclude(cluster=source.cluster)
        jobs = jobs_of(site, source).exclude(cluster=source.cluster)
        moved = self._in_steps(records, self._copy_ce_records)
        moved += self._in_steps(jobs, self._move_to_cluster)
        moved += self._in_steps(records, self._remove_ce_records)
        with transaction.atomic():
            # Each may have given records that were taken for duplicates of the other's.
            if neighbours := list(site.log_sources.filter(cluster=placement.cluster)):
                rewind(LogFile.objects.filter(source__in=[source, *neighbours]))
            placement.cluster, placement.is_moving = source.cluster, False
            placement.save()
        return moved

    def to_zone(self) -> Moved:
        moved, kinds = Moved(), ("time_zone", "missed_time_zone", "batch_system", "is_virtual")
        for kind in list(_in_other_zones(self._source).order_by().values(*kinds).distinct()):
            jobs = jobs_with(self._source.accounts.filter(**kind))
            moved += self._in_steps(jobs, partial(self._move_to_zone, **kind))
        return moved

    def _in_steps(self, rows: QuerySet[Any], step: Callable[[QuerySet[Any]], Moved]) -> Moved:
        moved = Moved()
        for window in windows(rows, ROWS_AT_ONCE, self._progress):
            with site_transaction(self._site):
                moved += step(window)
        return moved

    def _copy_ce_records(self, window: QuerySet[CeRecord]) -> Moved:
        records = columns_where(window, CE_COLUMNS)
        if len(records["job_id"]) and self._insert(CeRecord, records):
            self._joiner.follow(self._source.cluster, records)
        return Moved()

    def _remove_ce_records(self, window: QuerySet[CeRecord]) -> Moved:
        records = columns_where(window, ["id", *CE_COLUMNS])
        return Moved(ce_records=self._joiner.remove_ce_records(records))

    def _move_to_cluster(self, window: QuerySet[Job]) -> Moved:
        jobs = columns_where(window, JOB_COLUMNS)
        # No source will bring along the CE records that have none, so their jobs do.
        used = ce_records_of(self._site, None).filter(
            Exists(
                window.filter(
                    **{name: OuterRef(name) for name in ("job_id", "cluster", "identity")}
                )
            ),
            job_id__in=window.values("job_id"),
        )
        self._copy_ce_records(used)
        return Moved(jobs_to_cluster=len(jobs["id"]), merged=self._store_again(jobs))

    def _move_to_zone(
        self, window: QuerySet[Job], time_zone: str, missed_time_zone: str, **shared: Any
    ) -> Moved:
        source = self._source
        # All the runs of one id move at once, or one could land on another that is still to go.
        job_ids = columns_where(window, ["job_id"])["job_id"]
        jobs = with_job_ids(Job, JOB_COLUMNS, self._site, job_ids, source.cluster)
        theirs = source.accounts.filter(pk__in=among(jobs["account_id"]), **shared)
        old = theirs.filter(time_zone=time_zone, missed_time_zone=missed_time_zone).in_bulk()
        jobs = only(jobs, np.isin(jobs["account_id"], list(old)))
        mark_stale(self._site, jobs["end_time"])

        times = rezoned(jobs, ZoneInfo(time_zone), ZoneInfo(source.time_zone))
        stays = FrozenMonths(self._site).contain(times["end_time"])
        jobs |= {name: np.where(stays, jobs[name], times[name]) for name in TIMES}
        ids, shared = jobs["account_id"], shared | {"site": self._site, "source": source}
        for which, zone, missed in (
            (~stays, source.time_zone, ""),
            (stays, time_zone, source.time_zone),
        ):
            accounts = Interned(Account, BatchAccount, missed_time_zone=missed, **shared)
            values = (old[pk].logged._replace(time_zone=zone) for pk in ids[which].tolist())
            ids[which] = accounts.ids_of(objects(values))
        kept = int(stays.sum())
        return Moved(jobs_to_zone=len(stays) - kept, merged=self._store_again(jobs), kept=kept)

    def _store_again(self, jobs: Columns) -> int:
        """Store the jobs in their new place, and give the number that were there already."""
        if not len(jobs["id"]):
            return 0
        bulk.delete_each(Job, jobs["id"])
        stored = self._insert(Job, jobs)
        mark_stale(self._site, jobs["end_time"])
        self._joiner.match_again(self._source.cluster, jobs["job_id"])
        return len(jobs["id"]) - stored

    def _insert(self, model: type[Job | CeRecord], rows: Columns) -> int:
        nullable = [field.attname for field in model._meta.fields if field.null]
        rows = rows | {name: np.ma.masked_equal(rows[name], 0) for name in nullable}
        rows["cluster"] = np.full(len(rows["job_id"]), self._source.cluster, object)
        return bulk.insert_new(model, rows)
