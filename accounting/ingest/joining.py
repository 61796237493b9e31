"""Joining a site's jobs to the CE records of their cluster, whichever came first."""

import numpy as np

from accounting.domain.columns import Column, Columns, only
from accounting.domain.corrections import Correction
from accounting.domain.entries import BatchAccount, GridIdentity
from accounting.domain.matching import MAX_LAG, NO_MATCH, best_matches
from accounting.domain.periods import month_of
from accounting.ingest.interned import Interned
from accounting.ingest.stale import mark_stale
from accounting.models import Account, CeRecord, Identity, Job
from accounting.sql import bulk
from accounting.sql.lookup import with_job_ids
from portal.core.models import Site

CE_COLUMNS = [field.attname for field in CeRecord._meta.fields if not field.primary_key]


class Joiner:
    """Use it inside `site_transaction`. Ids are never used twice, so what it has loaded holds."""

    def __init__(self, site: Site, correction: Correction | None) -> None:
        self._site, self.correction = site, correction
        self._accounts = Interned(Account, BatchAccount, site=site)
        self._identities = Interned(Identity, GridIdentity, site=site)

    def learn(self, identities: Interned[GridIdentity]) -> None:
        self._identities.learn(identities)

    def matches(self, cluster: str, jobs: Columns) -> Column:
        """Give the identity id of each job's CE record, or NO_MATCH."""
        names = ("timestamp", "identity_id")
        records = with_job_ids(CeRecord, names, self._site, jobs["job_id"], cluster)
        return self._best_of(records, jobs)

    def stored_matches(self, cluster: str, jobs: Columns) -> Column:
        """Do the same for jobs that have an `account_id`."""
        return self.matches(
            cluster, jobs | {"account": self._accounts.values_of(jobs["account_id"])}
        )

    def match_again(self, cluster: str, job_ids: Column, added: Columns | None = None) -> int:
        """Join the stored jobs of these ids anew, and give the number that changed.

        Those that have their own identity keep it. Give the `added` CE records if no others have
        changed: no other fits a job that has no identity yet, so none is looked up for it.
        """
        names = ("id", "identity_id", "submit_time", "end_time", "account_id")
        jobs = with_job_ids(Job, names, self._site, job_ids, cluster)
        if not len(jobs["id"]):
            return 0
        jobs["account"] = self._accounts.values_of(jobs["account_id"])
        if added is None:
            jobs["match"] = self.matches(cluster, jobs)
        else:
            jobs["match"] = self._best_of(added, jobs)
            jobs = only(jobs, jobs["match"] != NO_MATCH)
            if (has_rivals := jobs["identity_id"] != NO_MATCH).any():
                jobs["match"][has_rivals] = self.matches(cluster, only(jobs, has_rivals))
        jobs = only(jobs, jobs["match"] != jobs["identity_id"])
        if jobs["identity_id"].any():
            own = self._site.identities.filter(is_from_job=True).values_list("pk", flat=True)
            jobs = only(jobs, ~np.isin(jobs["identity_id"], list(own)))
        bulk.update_each(Job, "identity_id", jobs["id"], jobs["match"])
        mark_stale(self._site, jobs["end_time"], self.correction)
        return len(jobs["id"])

    def remove_ce_records(self, records: Columns) -> int:
        """Delete records, and join the jobs that may have used them anew."""
        bulk.delete_each(CeRecord, records["id"])
        for cluster in set(records["cluster"]):
            self.follow(cluster, only(records, records["cluster"] == cluster))
        return len(records["id"])

    def follow(self, cluster: str, records: Columns, *, are_only_added: bool = False) -> int:
        """Join anew the stored jobs that these CE records, just added or removed, may concern."""
        earliest_end = int(records["timestamp"].min()) - MAX_LAG
        # Every job has its month. To find none among the jobs would take a pass over other sites'.
        if not self._site.months.filter(month__gte=month_of(earliest_end)).exists():
            return 0
        return self.match_again(cluster, records["job_id"], records if are_only_added else None)

    def _best_of(self, records: Columns, jobs: Columns) -> Column:
        self._identities.load(records["identity_id"])
        return best_matches(jobs, records, self._identities.by_id)
