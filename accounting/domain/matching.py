"""Which CE record, if any, belongs to a job."""

from collections.abc import Iterable, Mapping

from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.periods import DAY

# A CE record lies at most this long before its job's end, or after it.
MAX_LEAD = 28 * DAY
MAX_LAG = DAY


def best_match(
    submit_time: int,
    end_time: int,
    account: BatchAccount,
    candidates: Iterable[tuple[str, int, int]],
    identities: Mapping[int, GridIdentity],
) -> int | None:
    """Choose among CE records, as (job id, timestamp, identity id), and give the identity id.

    The choice depends on their content alone, and so never on the order in which they were read.
    """
    best = None
    for _, timestamp, identity_id in candidates:
        identity = identities[identity_id]
        # Job ids wrap, so users are compared too, where both logs give a uid or both a name.
        theirs = identity.local_user
        ours = account.uid if theirs.isdigit() else account.user
        if (
            theirs == ours or not (theirs and ours)
        ) and -MAX_LAG <= end_time - timestamp <= MAX_LEAD:
            rank = (abs(timestamp - submit_time), timestamp, identity, identity_id)
            if best is None or rank < best:
                best = rank
    return best[-1] if best else None
