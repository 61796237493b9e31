"""Finding the stored twin of each record that comes again. Nothing here writes."""

from typing import NamedTuple

import numpy as np

from accounting.domain.columns import (
    NOWHERE,
    Column,
    Columns,
    find,
    joined,
    keys_of,
    last_places,
    objects,
    only,
)
from accounting.domain.entries import BatchAccount, OwnIdentity
from accounting.models import Account, CeRecord, Identity, Job, LogSource
from accounting.sql.lookup import among, columns_where, with_job_ids

KEY = ("job_id", "end_time", "array_index")
INTERNED = ("account", "identity")


class Comparison(NamedTuple):
    new: Columns
    # The jobs that differ from stored ones, each with the `id` of the one that it replaces.
    changed: Columns
    # The `id` and `end_time` of the stored jobs that must make way for them.
    outdated: Columns


def compare(source: LogSource, jobs: Columns) -> Comparison:
    """Find each job's stored twin, by its origin or else by its key."""
    jobs = only(jobs, np.array(sorted(last_places(jobs, KEY).values()), int))
    values = [name for name in jobs if name not in INTERNED]
    stored = stored_namesakes(source, jobs, ["id", "account_id", "identity_id", *values], "origin")
    twins = same_key = find(jobs, stored, KEY)
    if "origin" in jobs:
        same_origin = find(jobs, stored, ("origin",))
        is_taken = np.isin(stored["id"], stored["id"][same_origin[same_origin != NOWHERE]])
        same_key[np.isin(same_key, np.flatnonzero(is_taken))] = NOWHERE
        twins = np.where(same_origin == NOWHERE, same_key, same_origin)
    is_known = twins != NOWHERE
    known, before = only(jobs, is_known), only(stored, twins[is_known])
    differs = _differ_in_whose_they_are(source, known, before)
    for name in values:
        differs |= known[name] != before[name]
    in_the_way = np.union1d(twins[is_known][differs], same_key[is_known][differs])
    return Comparison(
        new=only(jobs, ~is_known),
        changed=only(known | {"id": before["id"]}, differs),
        outdated=only(stored, in_the_way[in_the_way != NOWHERE]),
    )


def outdated_ce_records(source: LogSource, records: Columns) -> Column:
    """Give the ids of the source's CE records that these repeat with another identity."""
    key = ("job_id", "timestamp")
    names = ("id", "timestamp", "identity_id", "source_id")
    stored = with_job_ids(CeRecord, names, source.site, records["job_id"], source.cluster)
    is_repeated = find(stored, records, key) != NOWHERE
    is_same = find(stored, records, (*key, "identity_id")) != NOWHERE
    return stored["id"][is_repeated & ~is_same & (stored["source_id"] == source.pk)]


def stored_namesakes(source: LogSource, jobs: Columns, names: list[str], digest: str) -> Columns:
    """Give the stored jobs that may share an id or this digest with these. Some come twice."""
    found = with_job_ids(Job, names, source.site, jobs["job_id"], source.cluster)
    if digest not in jobs or not jobs[digest].any():
        return found
    rows = Job.objects.filter(site=source.site, cluster=source.cluster)
    same_digest = rows.filter(**{f"{digest}__in": among(jobs[digest])})
    return joined([found, columns_where(same_digest, names)])


def _differ_in_whose_they_are(source: LogSource, jobs: Columns, before: Columns) -> Column:
    """Compare accounts and identities by value, so that another source's copy replaces nothing."""
    same_kind = Account.objects.filter(
        pk__in=among(before["account_id"]), batch_system=source.format, is_virtual=source.is_virtual
    )
    own = Identity.objects.filter(pk__in=among(before["identity_id"]), is_from_job=True)
    accounts = {row[0]: row[1:] for row in same_kind.values_list("pk", *BatchAccount._fields)}
    identities = {row[0]: row[1:] for row in own.values_list("pk", *OwnIdentity._fields)}
    was = objects(map(identities.get, before["identity_id"].tolist()))
    if source.format == "htcondor":  # whose jobs take their submit host from ARC's record
        for place in np.flatnonzero((jobs["arc_id"] != 0) & was.astype(bool)):
            if now := jobs["identity"][place]:
                was[place] = (now.ce_id, *was[place][1:])
    pairs = zip(keys_of(jobs, INTERNED), before["account_id"].tolist(), was, strict=True)
    return np.array([now != (accounts.get(pk), identity) for now, pk, identity in pairs], bool)
