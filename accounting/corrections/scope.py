"""Which jobs and CE records are a source's. None stands for those that have no source."""

from dataclasses import dataclass
from datetime import date

from django.db.models import BooleanField, Exists, Q, QuerySet
from django.db.models.functions import Coalesce

from accounting.models import Account, CeRecord, Job, LogSource
from accounting.search import in_month
from accounting.summaries.records import jobs_of_ce_record
from portal.core.errors import Refusal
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


@dataclass(frozen=True)
class Scope:
    """A source's jobs and CE records, of one month or all. With no source, those that have none."""

    site: Site
    source: LogSource | None
    month: date | None = None

    @property
    def jobs(self) -> QuerySet[Job]:
        jobs = jobs_of(self.site, self.source)
        return jobs.filter(in_month("end_time", self.month)) if self.month else jobs

    @property
    def ce_records(self) -> QuerySet[CeRecord]:
        records = ce_records_of(self.site, self.source)
        if not self.month:
            return records
        in_other_months = jobs_of_ce_record().exclude(in_month("end_time", self.month))
        return records.filter(in_month("timestamp", self.month), ~Exists(in_other_months))

    @property
    def sources_to_rewind(self) -> QuerySet[LogSource]:
        """The sources that may hold the same records, and have counted them as duplicates."""
        sources = self.site.log_sources.all()
        return sources.filter(cluster=self.source.cluster) if self.source else sources

    def check(self) -> None:
        frozen = self.site.months.filter(frozen=True, thawed_at=None)
        if self.month and (month := frozen.filter(month=self.month).first()):
            raise Refusal(f"{month} is frozen: retention has removed its jobs. Thaw it first.")
