"""Which jobs and CE records are a source's. None stands for those that have no source."""

from django.db.models import BooleanField, Q, QuerySet
from django.db.models.functions import Coalesce

from accounting.models import Account, CeRecord, Job, LogSource
from portal.core.models import Site


def jobs_of(site: Site, source: LogSource | None) -> QuerySet[Job]:
    return jobs_with(site.accounts.filter(source=source))


def jobs_with(accounts: QuerySet[Account]) -> QuerySet[Job]:
    # COALESCE makes PostgreSQL hash the accounts. With no statistics of rows just stored, it would
    # otherwise go through them once for each job.
    return Job.objects.filter(Coalesce(Q(account__in=accounts), False, output_field=BooleanField()))


def ce_records_of(site: Site, source: LogSource | None) -> QuerySet[CeRecord]:
    records = CeRecord.objects.filter(site=site)
    if source:
        return records.filter(source=source)
    # A record keeps the id of a source that has been deleted.
    return records.exclude(source__in=list(site.log_sources.values_list("pk", flat=True)))


def has_stored(source: LogSource) -> bool:
    return source.accounts.exists() or ce_records_of(source.site, source).exists()
