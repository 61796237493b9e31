"""Finding the stored twin of each record that comes again. Nothing here writes."""

from typing import NamedTuple

import numpy as np

from accounting.domain.columns import Column, Columns, joined, only
from accounting.domain.entries import BatchAccount, OwnIdentity
from accounting.models import Account, CeRecord, Identity, Job, LogSource
from accounting.sql.lookup import among, columns_where, with_job_ids

KEY = ("job_id", "end_time", "array_index")
INTERNED = ("account", "identity")
NOWHERE = -1


class Comparison(NamedTuple):
    new: Columns
    # The jobs that differ from stored ones, each with the `id` of the one that it replaces.
    changed: Columns
    # The `id` and `end_time` of the stored jobs that must make way for them.
    outdated: Columns


def compare(source: LogSource, jobs: Columns) -> Comparison:
    """Find each job's stored twin, by its origin or else by its key."""
    jobs = only(jobs, np.array(sorted(_places(jobs, KEY).values()), int))  # the last of each key
    values = [name for name in jobs if name not in INTERNED]
    stored = _candidates(source, jobs, ["id", "account_id", "identity_id", *values])
    twins = same_key = _find(jobs, stored, KEY)
    if "origin" in jobs:
        same_origin = _find(jobs, stored, ("origin",))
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
    is_repeated = _find(stored, records, key) != NOWHERE
    is_same = _find(stored, records, (*key, "identity_id")) != NOWHERE
    return stored["id"][is_repeated & ~is_same & (stored["source_id"] == source.pk)]


def _candidates(source: LogSource, jobs: Columns, names: list[str]) -> Columns:
    found = with_job_ids(Job, names, source.site, jobs["job_id"], source.cluster)
    if "origin" not in jobs:
        return found
    rows = Job.objects.filter(site=source.site, cluster=source.cluster)
    return joined([found, columns_where(rows.filter(origin__in=among(jobs["origin"])), names)])


def _places(rows: Columns, key: tuple[str, ...]) -> dict[tuple[object, ...], int]:
    return {value: place for place, value in enumerate(_keys(rows, key))}


def _find(wanted: Columns, rows: Columns, key: tuple[str, ...]) -> Column:
    places = _places(rows, key)
    return np.array([places.get(value, NOWHERE) for value in _keys(wanted, key)], int)


def _keys(rows: Columns, key: tuple[str, ...]) -> "zip[tuple[object, ...]]":
    return zip(*(rows[name].tolist() for name in key), strict=True)


def _differ_in_whose_they_are(source: LogSource, jobs: Columns, before: Columns) -> Column:
    """Compare accounts and identities by value, so that another source's copy replaces nothing."""
    same_kind = Account.objects.filter(
        pk__in=among(before["account_id"]), batch_system=source.format, is_virtual=source.is_virtual
    )
    own = Identity.objects.filter(pk__in=among(before["identity_id"]), is_from_job=True)
    accounts = {row[0]: row[1:] for row in same_kind.values_list("pk", *BatchAccount._fields)}
    identities = {row[0]: row[1:] for row in own.values_list("pk", *OwnIdentity._fields)}
    pairs = zip(_keys(jobs, INTERNED), _keys(before, ("account_id", "identity_id")), strict=True)
    return np.array(
        [now != (accounts.get(ids[0]), identities.get(ids[1])) for now, ids in pairs], bool
    )
