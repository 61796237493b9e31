"""Which CE record, if any, belongs to a job."""

from collections.abc import Iterator, Mapping
from itertools import count, repeat

import numpy as np

from accounting.domain.columns import Column, Columns, objects
from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.periods import DAY

# A CE record lies at most this long before its job's end, or after it.
MAX_LEAD = 28 * DAY
MAX_LAG = DAY
NO_MATCH = 0
PAIRS_AT_ONCE = 200_000  # bounds the memory, should many jobs and many records share an id


def best_matches(jobs: Columns, records: Columns, identities: Mapping[int, GridIdentity]) -> Column:
    """For each job, the identity id of the fitting CE record that is nearest to its submit time.

    The choice depends on the records' content alone, and so never on the order of reading.
    """
    matches = np.full(len(jobs["job_id"]), NO_MATCH)
    for job, record in _pairs(jobs["job_id"], records["job_id"]):
        timestamp, identity_id = records["timestamp"][record], records["identity_id"][record]
        identity = objects(map(identities.__getitem__, identity_id.tolist()))
        lead = jobs["end_time"][job] - timestamp
        fits = (lead >= -MAX_LAG) & (lead <= MAX_LEAD)
        fits[fits] = list(map(_same_user, jobs["account"][job[fits]], identity[fits]))
        matches[job[fits]] = identity_id[fits]

        has_rival = fits & (np.bincount(job, weights=fits)[job] > 1)
        distance = abs(timestamp - jobs["submit_time"][job])
        ranks = (part[has_rival] for part in (distance, timestamp, identity, identity_id, job))
        for *_, chosen, place in sorted(zip(*ranks, strict=True), reverse=True):  # the best last
            matches[place] = chosen
    return matches


def _same_user(account: BatchAccount, identity: GridIdentity) -> bool:
    """Compare the users, as job ids wrap, where both logs give a uid or both a name."""
    theirs = identity.local_user
    ours = account.uid if theirs.isdigit() else account.user
    return theirs == ours or not (theirs and ours)


def _pairs(job_ids: Column, record_ids: Column) -> Iterator[tuple[Column, Column]]:
    """The places of every job and record that have the same id, for some whole jobs at a time."""
    codes: dict[str, int] = {}
    record_codes = np.fromiter(map(codes.setdefault, record_ids, count()), int)
    job_codes = np.fromiter(map(codes.get, job_ids, repeat(-1)), int)
    records = record_codes.argsort(kind="stable")
    sizes = np.bincount(record_codes, minlength=len(records) + 1)  # the last code is for no record
    firsts, counts = (sizes.cumsum() - sizes)[job_codes], sizes[job_codes]
    step = max(PAIRS_AT_ONCE // counts.max(initial=1), 1)
    for start in range(0, len(job_ids), step):
        some = counts[start : start + step]
        job = np.repeat(np.arange(len(some)) + start, some)
        nth = np.arange(len(job)) - np.repeat(some.cumsum() - some, some)
        yield job, records[firsts[job] + nth]
