"""Keeping count of the records that came after their month was frozen, until they are taken in.

Call these inside `site_transaction`.
"""

from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db.models import BigIntegerField, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Abs

from accounting.domain.attribution import LOCAL_SUBMIT_HOST, machine_of
from accounting.domain.columns import Columns, only
from accounting.domain.periods import DAY, start_of
from accounting.domain.recount import DayRecount, Recount
from accounting.models import CeRecord, Job, LateRecord, Month, jobs_between
from accounting.sql import bulk
from accounting.sql.lookup import columns_where
from portal.core.models import Site

ZONES_APART = 2 * DAY  # no two time zones are further apart
JOB, CE_RECORD = "job", "ce_record"
COUNTERS = {JOB: "late_jobs", CE_RECORD: "late_ce_records"}
COLUMNS = {
    JOB: {"time": "end_time", "job_id": "job_id", "array_index": "array_index", "arc_id": "arc_id"},
    CE_RECORD: {"time": "timestamp", "job_id": "job_id", "arc_id": "arc_id"},
}


def note_late(site: Site, month: Month, kind: str, records: Columns) -> None:
    """Note records that a site has read, and count the new ones on the frozen month.

    In a thaw they may be the month's own, so they are counted only once it has ended.
    """
    if not (count := len(records["job_id"])):
        return
    columns = {name: records[given] for name, given in COLUMNS[kind].items()}
    columns |= {
        "site_id": np.full(count, site.pk),
        "month_id": np.full(count, month.pk),
        "kind": np.full(count, kind, object),
    }
    if (new := bulk.insert_new(LateRecord, columns)) and not month.is_thawing:
        Month.objects.filter(pk=month.pk).update(**{COUNTERS[kind]: F(COUNTERS[kind]) + new})


def dated_in(month: Month, kind: str, records: Columns) -> Columns:
    start, stop = map(start_of, month.span)
    times = records[COLUMNS[kind]["time"]]
    return only(records, (times >= start) & (times < stop))


def strike_off_stored(month: Month) -> None:
    """Leave as late only what a month that is no longer frozen has not taken in."""
    month.late_records.filter(_is_stored()).delete()
    left = {name: month.late_records.filter(kind=kind).count() for kind, name in COUNTERS.items()}
    Month.objects.filter(pk=month.pk).update(**left)


def count_dropped(month: Month, recount: Recount) -> None:
    """Count as late what came in during a thaw that is given up. No count goes down."""
    for day, figures in recount.days.items():
        _sort_out(month, day, figures)
    Month.objects.filter(pk=month.pk).update(
        late_jobs=max(month.late_jobs, month.late_records.filter(kind=JOB).count()),
        late_ce_records=max(month.late_ce_records, recount.turned_grid),
    )


def _sort_out(month: Month, day: date, figures: DayRecount) -> None:
    """Strike off the noted jobs that have proved to be the month's own, and note any others."""
    times = start_of(day), start_of(day) + DAY - 1
    noted = month.late_records.filter(_is_stored(), kind=JOB, time__range=times)
    for ce in figures.ces_as_frozen:
        noted.filter(job_id__in=_jobs_of(month.site, day, ce).values("job_id")).delete()
    for ce, count in figures.late_jobs.items():
        jobs = _jobs_of(month.site, day, ce)
        if noted.filter(job_id__in=jobs.values("job_id")).count() < count:
            # Some came by a move or a bookmark. Which they are is not known, so take the newest.
            newest = columns_where(jobs.order_by("-pk")[:count], [*COLUMNS[JOB].values()])
            note_late(month.site, month, JOB, newest)


def _jobs_of(site: Site, day: date, ce: str) -> QuerySet[Job]:
    jobs = jobs_between(site, day, day + timedelta(1))
    if ce == LOCAL_SUBMIT_HOST:
        return jobs.filter(identity=None)
    spellings = site.identities.order_by().values_list("ce_id", flat=True).distinct()
    return jobs.filter(identity__ce_id__in=[each for each in spellings if machine_of(each) == ce])


def _is_stored() -> Q:
    """Match the late records that are stored, though a time zone or an ARC id has moved them."""
    is_job = _is_among(Job.objects.filter(array_index=OuterRef("array_index")), "end_time")
    is_record = _is_among(CeRecord.objects.all(), "timestamp")
    return Q(is_job, kind=JOB) | Q(is_record, kind=CE_RECORD)


def _is_among(rows: QuerySet[Any], time: str) -> Q:
    rows = rows.filter(site=OuterRef("site"))
    # As a range, it would tempt a planner away from the index of job ids.
    apart = Abs(F(time) - OuterRef("time"), output_field=BigIntegerField())
    by_id = rows.alias(apart=apart).filter(job_id=OuterRef("job_id"), apart__lte=ZONES_APART)
    by_arc_id = rows.filter(arc_id=OuterRef("arc_id"))
    return Q(Exists(by_id)) | Q(Exists(by_arc_id), arc_id__isnull=False)
