"""Jobs of two clusters that APEL would take for one, since its job records name no cluster."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from django.db.models import Exists, OuterRef

from accounting.apel.domain.policy import Policy
from accounting.models import Job, Month, attribution_for, job_record, jobs_between

_KNOWN_BY = ("job_id", "array_index", "end_time")


def shared_ids(month: Month, policy: Policy) -> Iterator[str]:
    """Find the ids under which the month would send two jobs that ended in one second."""
    site, attribution = month.site, attribution_for(month.site)
    twins = Job.objects.filter(site=site, **{name: OuterRef(name) for name in _KNOWN_BY})
    jobs = jobs_between(site, *month.span).filter(Exists(twins.exclude(pk=OuterRef("pk"))))
    rows = jobs.select_related("account", "identity").order_by(*_KNOWN_BY).iterator()
    for _, alike in groupby(rows, attrgetter(*_KNOWN_BY)):
        records = (job_record(job, site, job.account, job.identity, attribution) for job in alike)
        sent = [record for record in records if not policy.job_omission(record)]
        if len(sent) > 1:
            yield sent[0].local_job_id
