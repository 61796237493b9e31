"""Keeping out the records of frozen months, and noting on each month those that came late."""

from collections import Counter
from zoneinfo import ZoneInfo

import numpy as np
from django.db.models import F

from accounting.domain.columns import Column, Columns, keys_of, objects, only
from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import DAY, month_of, start_of
from accounting.domain.zones import rezoned
from accounting.ingest.stale import FrozenMonths
from accounting.models import CeRecord, FrozenShare, Job, LogSource, Month
from accounting.sources.readers.chunks import Parsed
from accounting.sql.lookup import with_job_ids

ZONES_APART = 2 * DAY  # no two time zones are further apart
RECORD_KEY = ("job_id", "timestamp")


def outside_frozen_months(
    source: LogSource, batch: Parsed, *, are_late: bool
) -> tuple[Columns, Columns]:
    """Give the jobs and CE records that may be stored."""
    jobs, records, frozen = batch.jobs, batch.submissions, FrozenMonths(source.site)
    if frozen.months:
        is_frozen, is_old = frozen.contain(jobs["end_time"]), frozen.contain(records["timestamp"])
        ended, jobs = jobs["end_time"][is_frozen], only(jobs, ~is_frozen)
        if are_late:
            _count_late(source, "late_jobs", ended)
            _count_late(source, "late_ce_records", _unused(source, only(records, is_old), jobs))
        # A CE record's job may end in any month that the next four weeks touch.
        records = only(records, ~(is_old & frozen.contain(records["timestamp"] + MAX_LEAD)))
    for share in FrozenShare.objects.filter(source=source).select_related("month"):
        is_counted = _is_in(share, jobs, source)
        if are_late and (late := int(is_counted.sum())):
            month = Month.objects.filter(pk=share.month_id, thawed_at=None)
            month.update(late_jobs=F("late_jobs") + late)
        jobs = only(jobs, ~is_counted)
    return jobs, records


def _count_late(source: LogSource, field: str, times: Column) -> None:
    for month, count in Counter(map(month_of, times.tolist())).items():
        source.site.months.filter(month=month).update(**{field: F(field) + count})


def _unused(source: LogSource, records: Columns, new_jobs: Columns) -> Column:
    """Give the times of the CE records that are new, and that no open month has a job for."""
    if not len(records["job_id"]):
        return records["timestamp"]
    place = source.site, records["job_id"], source.cluster
    open_ids = {*new_jobs["job_id"], *with_job_ids(Job, [], *place)["job_id"]}
    stored = set(keys_of(with_job_ids(CeRecord, ["timestamp"], *place), RECORD_KEY))
    offered = keys_of(records, RECORD_KEY)
    unused = (key for key in offered if key[0] not in open_ids and key not in stored)
    return np.array([timestamp for _, timestamp in unused], np.int64)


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
