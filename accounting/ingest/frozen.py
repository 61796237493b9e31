"""Keeping out the records of frozen months, and noting on each month those that came late."""

from zoneinfo import ZoneInfo

import numpy as np

from accounting.domain.columns import Column, Columns, keys_of, objects, only
from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import start_of
from accounting.domain.zones import rezoned
from accounting.ingest.late import CE_RECORD, JOB, ZONES_APART, dated_in, note_late
from accounting.ingest.stale import FrozenMonths
from accounting.models import CeRecord, FrozenShare, Job, LogSource
from accounting.sources.readers.chunks import Parsed
from accounting.sql.lookup import with_job_ids

RECORD_KEY = ("job_id", "timestamp")


def outside_frozen_months(
    source: LogSource, batch: Parsed, *, are_late: bool
) -> tuple[Columns, Columns]:
    """Give the jobs and CE records that may be stored."""
    site = source.site
    jobs, records, frozen = batch.jobs, batch.submissions, FrozenMonths(site)
    if are_late:
        for month in frozen.with_the_thawing:
            note_late(site, month, JOB, dated_in(month, JOB, jobs))
    if frozen.months:
        jobs, is_old = (
            only(jobs, ~frozen.contain(jobs["end_time"])),
            frozen.contain(records["timestamp"]),
        )
        if are_late and is_old.any():
            unused = _unused(source, only(records, is_old), jobs)
            for month in site.months.filter(month__in=frozen.months):
                note_late(site, month, CE_RECORD, dated_in(month, CE_RECORD, unused))
        # A CE record's job may end in any month that the next four weeks touch.
        records = only(records, ~(is_old & frozen.contain(records["timestamp"] + MAX_LEAD)))
    if not len(jobs["job_id"]):
        return jobs, records
    for share in FrozenShare.objects.filter(source=source).select_related("month"):
        is_counted = _is_in(share, jobs, source)
        if are_late:
            note_late(site, share.month, JOB, only(jobs, is_counted))
        jobs = only(jobs, ~is_counted)
    return jobs, records


def _unused(source: LogSource, records: Columns, new_jobs: Columns) -> Columns:
    """Give the CE records that are new, and that no open month has a job for."""
    place = source.site, records["job_id"], source.cluster
    open_ids = {*new_jobs["job_id"], *with_job_ids(Job, [], *place)["job_id"]}
    stored = set(keys_of(with_job_ids(CeRecord, ["timestamp"], *place), RECORD_KEY))
    offered = keys_of(records, RECORD_KEY)
    return only(
        records, np.array([key[0] not in open_ids and key not in stored for key in offered])
    )


def _is_in(share: FrozenShare, jobs: Columns, source: LogSource) -> Column:
    """Tell of each job whether the share's month counts it, though it now lies elsewhere."""
    start, stop = map(start_of, share.month.span)
    ended = jobs["end_time"]
    near = np.flatnonzero((ended >= start - ZONES_APART) & (ended < stop + ZONES_APART))
    zones = objects(account.time_zone for account in jobs["account"][near])
    # A job in any other zone comes from no log. It was stored, and so was not counted there.
    exact, zoned = near[zones == ""], near[zones == source.time_zone]
    before = np.zeros_like(ended)
    before[exact] = ended[exact]
    there = ZoneInfo(share.time_zone)
    before[zoned] = rezoned(only(jobs, zoned), ZoneInfo(source.time_zone), there)["end_time"]
    was_in = (before >= start) & (before < stop)
    if share.month.site_id != source.site_id:
        return was_in
    # One that lies in the month in both zones must come back to it in a thaw.
    return was_in & ((ended < start) | (ended >= stop))
