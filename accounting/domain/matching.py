"""Which CE record, if any, belongs to a job."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from accounting.domain.columns import Column, Columns
from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.periods import DAY

# A CE record lies at most this long before its job's end, or after it.
MAX_LEAD = 28 * DAY
MAX_LAG = DAY
NO_MATCH = 0


class Matcher:
    """Chooses among CE records, given as (job id, timestamp, identity id).

    The choice depends on their content alone, and so never on the order in which they were read.
    """

    def __init__(
        self, records: Iterable[tuple[str, int, int]], identities: Mapping[int, GridIdentity]
    ) -> None:
        self._identities = identities
        self._by_job_id = defaultdict(list)
        for record in records:
            self._by_job_id[record[0]].append(record)

    def identity_ids(self, jobs: Columns) -> Column:
        fields = (jobs[name].tolist() for name in ("job_id", "submit_time", "end_time", "account"))
        return np.fromiter(map(self.identity_id, *fields), np.int64)

    def identity_id(
        self, job_id: str, submit_time: int, end_time: int, account: BatchAccount
    ) -> int:
        best = None
        for _, timestamp, identity_id in self._by_job_id.get(job_id, ()):
            identity = self._identities[identity_id]
            # Job ids wrap, so users are compared too, where both logs give a uid or both a name.
            theirs = identity.local_user
            ours = account.uid if theirs.isdigit() else account.user
            if (
                theirs == ours or not (theirs and ours)
            ) and -MAX_LAG <= end_time - timestamp <= MAX_LEAD:
                rank = (abs(timestamp - submit_time), timestamp, identity, identity_id)
                if best is None or rank < best:
                    best = rank
        return best[-1] if best else NO_MATCH
