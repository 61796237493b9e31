"""Joining HTCondor's jobs to ARC's CE records. They have different ids, but share ARC's JobID.

Such a record is stored under its job's id once the job is there, so the usual join finds it.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from django.db.models import QuerySet

from accounting.domain.columns import Column, Columns, objects, only
from accounting.domain.entries import GridIdentity, OwnIdentity
from accounting.domain.matching import NO_MATCH
from accounting.ingest.interned import Interned
from accounting.ingest.joining import CE_COLUMNS, Joiner
from accounting.ingest.stale import mark_stale
from accounting.models import CeRecord, Identity, Job, LogSource
from accounting.sql import bulk
from accounting.sql.lookup import among, columns_where


def under_their_jobs_ids(source: LogSource, records: Columns) -> Column:
    """Give the id that each CE record should be stored under."""
    if not records["arc_id"].any():
        return records["job_id"]
    jobs = columns_where(_jobs(source, records["arc_id"]), ["job_id", "arc_id"])
    ids = dict(zip(jobs["arc_id"].tolist(), jobs["job_id"], strict=True))
    return objects(map(ids.get, records["arc_id"].tolist(), records["job_id"]))


def join_by_arc_ids(source: LogSource, joiner: Joiner, arc_ids: Column) -> int:
    """Join the stored jobs and CE records that have these, and give the jobs that changed."""
    if not arc_ids.any():
        return 0
    records = columns_where(_having(CeRecord.objects.all(), source, arc_ids), ["id", *CE_COLUMNS])
    if not len(records["id"]):
        return 0
    names = ["id", "job_id", "arc_id", "identity_id", "account_id", "submit_time", "end_time"]
    jobs = columns_where(_jobs(source, records["arc_id"]), names)
    if not len(jobs["id"]):
        return 0
    _rename(only(records, np.isin(records["arc_id"], jobs["arc_id"])), jobs)
    return joiner.match_again(source.cluster, jobs["job_id"]) + _name_the_ce(source, joiner, jobs)


def _having(rows: QuerySet[Any], source: LogSource, arc_ids: Column) -> QuerySet[Any]:
    return rows.filter(arc_id__in=among(arc_ids), site=source.site, cluster=source.cluster)


def _jobs(source: LogSource, arc_ids: Column) -> QuerySet[Job]:
    return _having(Job.objects.exclude(account__batch_system="arc"), source, arc_ids)


def _rename(records: Columns, jobs: Columns) -> None:
    """Store each record under the ids of its jobs, of which a resumed one has several."""
    ids = defaultdict(set)
    for arc_id, job_id in zip(jobs["arc_id"].tolist(), jobs["job_id"], strict=True):
        ids[arc_id].add(job_id)
    theirs = [ids[arc_id] for arc_id in records["arc_id"].tolist()]
    pairs = list(zip(records["job_id"], theirs, strict=True))
    bulk.delete_each(CeRecord, records["id"][[old not in new for old, new in pairs]])
    owed = [(place, job_id) for place, (old, new) in enumerate(pairs) for job_id in new - {old}]
    if owed:
        places, job_ids = zip(*owed, strict=True)
        renamed = only(records, np.array(places)) | {"job_id": objects(job_ids)}
        del renamed["id"]
        bulk.insert_new(CeRecord, renamed)


def _name_the_ce(source: LogSource, joiner: Joiner, jobs: Columns) -> int:
    """Give ARC's submit host to the jobs whose ads say whose they are, but not how they came."""
    with_own = source.site.identities.filter(pk__in=among(jobs["identity_id"]), is_from_job=True)
    jobs = only(jobs, np.isin(jobs["identity_id"], list(with_own.values_list("pk", flat=True))))
    jobs["match"] = joiner.stored_matches(source.cluster, jobs)
    jobs = only(jobs, jobs["match"] != NO_MATCH)
    own = Interned(Identity, OwnIdentity, site=source.site, is_from_job=True)
    ces = Interned(Identity, GridIdentity, site=source.site).values_of(jobs["match"])
    pairs = zip(own.values_of(jobs["identity_id"]), ces, strict=True)
    ids = own.ids_of(objects(identity._replace(ce_id=ce.ce_id) for identity, ce in pairs))
    has_changed = ids != jobs["identity_id"]
    bulk.update_each(Job, "identity_id", jobs["id"][has_changed], ids[has_changed])
    mark_stale(source.site, jobs["end_time"][has_changed], joiner.correction)
    return int(has_changed.sum())
