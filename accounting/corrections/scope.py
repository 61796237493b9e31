"""Which jobs and CE records are a source's. None stands for those that have no source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from django.db.models import BooleanField, Count, Exists, F, Q, QuerySet
from django.db.models.functions import Coalesce

from accounting.domain.columns import Columns, joined, keys_of, only
from accounting.domain.matching import NO_MATCH
from accounting.domain.periods import DAY, month_of
from accounting.models import Account, CeRecord, Job, LogSource, Month, Placement
from accounting.search import in_month
from accounting.sql.lookup import with_job_ids
from accounting.summaries.records import jobs_of_ce_record
from portal.core.errors import Conflict, Refusal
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


def ce_records_used_by(site: Site, jobs: Columns, names: Sequence[str]) -> Columns:
    """Give these columns of the CE records that made grid jobs of the jobs, whoever gave them."""
    parts, wanted, joined_by = [], ["identity_id", *names], ("job_id", "identity_id")
    for cluster in set(jobs["cluster"]) or {""}:
        its = only(jobs, (jobs["cluster"] == cluster) & (jobs["identity_id"] != NO_MATCH))
        records = with_job_ids(CeRecord, wanted, site, its["job_id"], cluster)
        in_use = set(keys_of(its, joined_by))
        is_used = [join in in_use for join in keys_of(records, joined_by)]
        parts.append(only(records, np.array(is_used, bool)))
    return joined(parts)


def frozen_months_of(source: LogSource) -> QuerySet[Month]:
    """Find the frozen months whose summaries count jobs of the source."""
    days = source.site.daily_usage.filter(source_id=source.pk).dates("day", "month")
    return source.site.months.filter(frozen=True, month__in=list(days)).order_by("month")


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

    def jobs_by_month(self) -> Counter[date]:
        months: Counter[date] = Counter()
        for day, jobs in self.jobs.values_list(F("end_time") / DAY).annotate(jobs=Count("*")):
            months[month_of(day * DAY)] += jobs
        return months

    def check(self) -> None:
        moving = Placement.objects.filter(source=self.source).exclude(former_site=None)
        if placement := (moving if self.source else self.site.departures).first():
            raise Conflict(
                f'"{placement.source.name}" is changing its site. Wait until that is done.'
            )
        frozen = self.site.months.filter(frozen=True, thawed_at=None)
        if self.month and (month := frozen.filter(month=self.month).first()):
            raise Refusal(f"{month} is frozen: retention has removed its jobs. Thaw it first.")
