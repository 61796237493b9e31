"""Giving a stored job what a later record of it adds.

Slurm lists a killed job as ended before its steps have reported, and Grid Engine may log a job's
tasks after it.
"""

import numpy as np

from accounting.domain.columns import NOWHERE, Columns, find, only
from accounting.ingest.stale import mark_stale
from accounting.ingest.twins import KEY
from accounting.models import Job, LogSource
from accounting.sql import bulk
from accounting.sql.lookup import with_job_ids

GROWING = ("cpu_duration", "memory_real", "memory_virtual")
ADDED_LATER = ("arc_id", "all_nodes")  # which earlier releases did not keep


def complete(source: LogSource, records: Columns) -> Columns:
    """Complete the stored jobs of these records' keys, and give the records that did."""
    added = [name for name in ADDED_LATER if name in records and records[name].astype(bool).any()]
    names = ("id", *KEY, *GROWING, *added)
    jobs = with_job_ids(Job, names, source.site, records["job_id"], source.cluster)
    for name in added:
        having = only(records, records[name].astype(bool))
        lacking, theirs = _paired(only(jobs, ~jobs[name].astype(bool)), having)
        bulk.update_each(Job, name, lacking["id"], theirs[name])

    if source.format != "sge":
        jobs = only(jobs, jobs["cpu_duration"] == 0)
    jobs, records = _paired(jobs, only(records, records["cpu_duration"].argsort(kind="stable")))
    gains = records["cpu_duration"] > jobs["cpu_duration"]
    jobs, records = only(jobs, gains), only(records, gains)
    for name in GROWING:
        bulk.update_each(Job, name, jobs["id"], np.maximum(jobs[name], records[name]))
    mark_stale(source.site, jobs["end_time"], correction=None)
    return records


def _paired(jobs: Columns, records: Columns) -> tuple[Columns, Columns]:
    """Give the jobs that have a record, and the last record of each."""
    places = find(jobs, records, KEY) if len(jobs["id"]) else np.array([], int)
    return only(jobs, places != NOWHERE), only(records, places[places != NOWHERE])
