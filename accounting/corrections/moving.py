"""Moving what a source has stored, once its cluster, time zone or site has been changed.

What is owed follows from the database alone, so a move can be killed and run again at will.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from accounting.corrections.forgetting import refuse_while_forgetting
from accounting.corrections.moved import Moved
from accounting.corrections.relocating import Relocation
from accounting.corrections.scope import ce_records_of, frozen_months_of, jobs_of, jobs_with
from accounting.domain.columns import Columns, objects, only
from accounting.domain.corrections import Correction
from accounting.domain.counts import Progress
from accounting.domain.entries import BatchAccount
from accounting.domain.zones import TIMES, rezoned
from accounting.ingest.arc_ids import join_by_arc_ids
from accounting.ingest.interned import Interned
from accounting.ingest.joining import CE_COLUMNS, Joiner
from accounting.ingest.retrying import retry, worth_retrying
from accounting.ingest.stale import FrozenMonths, mark_stale
from accounting.ingest.storing import Store
from accounting.models import Account, CeRecord, Job, LogFile, LogSource, RejectedRecord
from accounting.models.corrections import Placement
from accounting.sources.files.rewinding import rewind
from accounting.sql import bulk
from accounting.sql.locks import site_transaction
from accounting.sql.lookup import among, columns_where, with_job_ids
from accounting.sql.windows import windows
from accounting.summaries.summarise import summarise
from portal.core.locks import exclusive
from portal.core.models import Site

ROWS_AT_ONCE = 10_000
JOB_COLUMNS = [field.attname for field in Job._meta.fields]


def is_settled(source: LogSource) -> bool:
    """Tell whether all that the source has stored is at its site, in its cluster and its zone."""
    placement = _placement_of(source)
    return not (
        placement.former_site_id
        or _is_in_other_clusters(source, placement)
        or _in_other_zones(source).exists()
    )


def unsettled_sources() -> QuerySet[LogSource]:
    """Give every source that `is_settled` would deny, in one query."""
    elsewhere = Account.objects.filter(
        ~_needs_no_move(OuterRef("time_zone")), source=OuterRef("pk")
    )
    return LogSource.objects.alias(placed_in=Coalesce("placement__cluster", Value(""))).filter(
        ~Q(placed_in=F("cluster"))
        | Q(placement__is_moving=True)
        | Q(placement__former_site__isnull=False)
        | Exists(elsewhere)
    )


def owed_moves(source: LogSource) -> Moved:
    """Count the rows that are not in the source's zone and cluster, which need not be saved."""
    jobs, records = _outside_its_cluster(source)
    return Moved(
        jobs_to_zone=jobs_with(_in_other_zones(source)).count(),
        jobs_to_cluster=jobs.count(),
        ce_records_to_cluster=records.count(),
    )


def carry_out_move(source: LogSource, progress: Progress) -> Moved:
    with exclusive(source.lock_name):
        refuse_while_forgetting(source)
        return settle(source, progress)


def settle(source: LogSource, progress: Progress) -> Moved:
    """Move what is owed. Call it with the source's lock held."""
    source.refresh_from_db(fields=["site", "cluster", "time_zone"])
    if is_settled(source):
        return Moved()
    placement, mover, moved = _placement_of(source), _Mover(source, progress), Moved()
    if placement.former_site:
        moved += Relocation(source, placement.former_site, progress).run()
    if _is_in_other_clusters(source, placement):
        moved += mover.to_cluster()
    moved += mover.to_zone()
    summarise(source.site)
    with site_transaction(source.site):  # only now, as the sheets referred to them
        _in_other_zones(source).filter(site=source.site).delete()
    return moved


def note_frozen_shares(source: LogSource) -> None:
    """Note which frozen months count the source's jobs, before its zone or its site changes."""
    for month in frozen_months_of(source):
        source.frozen_shares.get_or_create(month=month, defaults={"time_zone": source.time_zone})


def retry_kept_jobs(site: Site) -> None:
    """Have each source's next run try again to move the jobs that a frozen month kept out."""
    site.accounts.exclude(missed_time_zone="").update(missed_time_zone="")


def _placement_of(source: LogSource) -> Placement:
    return Placement.objects.filter(source=source).first() or Placement()


def _is_in_other_clusters(source: LogSource, placement: Placement) -> bool:
    return placement.cluster != source.cluster or placement.is_moving


def _outside_its_cluster(source: LogSource) -> tuple[QuerySet[Job], QuerySet[CeRecord]]:
    jobs, records = jobs_of(source.site, source), ce_records_of(source.site, source)
    return jobs.exclude(cluster=source.cluster), records.exclude(cluster=source.cluster)


def _in_other_zones(source: LogSource) -> QuerySet[Account]:
    return source.accounts.exclude(_needs_no_move(source.time_zone))


def _needs_no_move(zone: str | OuterRef) -> Q:
    """Match the accounts whose times have no zone to correct, are in this one, or had to stay."""
    return Q(time_zone="") | Q(time_zone=zone, missed_time_zone="") | Q(missed_time_zone=zone)


class _Mover:
    """Moves one source's rows in steps, each of which is a transaction."""

    def __init__(self, source: LogSource, progress: Progress) -> None:
        self._source, self._site, self._progress = source, source.site, progress
        self._joiner = Joiner(source.site, Correction.MOVED)
        self._store = Store(source, Correction.MOVED)

    def to_cluster(self) -> Moved:
        """Move the jobs. Their CE records are in both clusters meanwhile, so none turns local."""
        source, site = self._source, self._site
        placement, _ = Placement.objects.update_or_create(
            source=source, defaults={"is_moving": True}
        )
        jobs, records = _outside_its_cluster(source)
        moved = self._in_steps(records, self._copy_ce_records)
        moved += self._in_steps(jobs, self._move_to_cluster)
        moved += self._in_steps(records, self._remove_ce_records)
        with transaction.atomic():
            # Each may have given records that were taken for duplicates of the other's.
            if neighbours := list(site.log_sources.filter(cluster=placement.cluster)):
                rewind(LogFile.objects.filter(source__in=[source, *neighbours]))
            placement.cluster, placement.is_moving = source.cluster, False
            placement.save(update_fields=["cluster", "is_moving"])
        return moved

    def to_zone(self) -> Moved:
        moved, kinds = Moved(), ("time_zone", "missed_time_zone", "batch_system", "is_virtual")
        for kind in list(_in_other_zones(self._source).order_by().values(*kinds).distinct()):
            jobs = jobs_with(self._source.accounts.filter(**kind))
            moved += self._in_steps(jobs, partial(self._move_to_zone, **kind))
        if _in_other_zones(self._source).exists():
            # In the wrong zone, a job that spans a clock change can seem to end before it starts.
            rejected = RejectedRecord.objects.filter(file__source=self._source)
            for record in worth_retrying(rejected):
                retry(record, self._store)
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
            join_by_arc_ids(self._source, self._joiner, records["arc_id"])
        return Moved()

    def _remove_ce_records(self, window: QuerySet[CeRecord]) -> Moved:
        records = columns_where(window, ["id", *CE_COLUMNS])
        return Moved(ce_records_to_cluster=self._joiner.remove_ce_records(records))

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
        mark_stale(self._site, jobs["end_time"], Correction.MOVED)

        jobs["account"] = objects(old[pk].logged for pk in jobs["account_id"].tolist())
        times = rezoned(jobs, ZoneInfo(time_zone), ZoneInfo(source.time_zone))
        stays = FrozenMonths(self._site).contain(times["end_time"])
        jobs |= {name: np.where(stays, jobs[name], times[name]) for name in TIMES}
        logged = jobs.pop("account")
        moved = zip(logged[~stays], times["time_notes"][~stays].tolist(), strict=True)
        logged[~stays] = objects(
            account._replace(time_zone=source.time_zone, time_notes=notes)
            for account, notes in moved
        )
        shared |= {"site": self._site, "source": source}
        for which, missed in ((~stays, ""), (stays, source.time_zone)):
            accounts = Interned(Account, BatchAccount, missed_time_zone=missed, **shared)
            jobs["account_id"][which] = accounts.ids_of(logged[which])
        kept = int(stays.sum())
        return Moved(jobs_to_zone=len(stays) - kept, merged=self._store_again(jobs), kept=kept)

    def _store_again(self, jobs: Columns) -> int:
        """Store the jobs in their new place, and give the number that were there already."""
        if not len(jobs["id"]):
            return 0
        bulk.delete_each(Job, jobs["id"])
        stored = self._insert(Job, jobs)
        mark_stale(self._site, jobs["end_time"], Correction.MOVED)
        self._joiner.match_again(self._source.cluster, jobs["job_id"])
        return len(jobs["id"]) - stored + self._store.merge_stored(jobs)

    def _insert(self, model: type[Job | CeRecord], rows: Columns) -> int:
        cluster = np.full(len(rows["job_id"]), self._source.cluster, object)
        return bulk.insert_new(model, rows | {"cluster": cluster})
