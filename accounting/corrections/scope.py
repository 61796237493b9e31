"""What forgetting would remove, and what it would leave."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, QuerySet

from accounting.apel.domain.messages import FORMATS
from accounting.apel.domain.rows import Kind
from accounting.domain.counts import jobs_and_records
from accounting.domain.matching import MAX_LAG, MAX_LEAD
from accounting.domain.periods import DAY, month_of
from accounting.ingest.ownership import ce_records_of, jobs_of
from accounting.ingest.search import in_month
from accounting.models import CeRecord, Job, LogSource
from portal.core.errors import Refusal
from portal.core.models import Site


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
        its_jobs = Job.objects.filter(
            **{name: OuterRef(name) for name in ("job_id", "site", "cluster", "identity")},
            end_time__range=(OuterRef("timestamp") - MAX_LAG, OuterRef("timestamp") + MAX_LEAD),
        )
        in_other_months = its_jobs.exclude(in_month("end_time", self.month))
        return records.filter(in_month("timestamp", self.month), ~Exists(in_other_months))

    @property
    def sources_to_rewind(self) -> QuerySet[LogSource]:
        """The others may hold the same records, which they have counted as duplicates."""
        sources = self.site.log_sources.all()
        return sources.filter(cluster=self.source.cluster) if self.source else sources

    def check(self) -> None:
        closed = self.site.months.filter(frozen=True, thawed_at=None)
        if self.month and (month := closed.filter(month=self.month).first()):
            raise Refusal(f"{month} is frozen: retention has removed its jobs. Thaw it first.")


class MonthOfJobs(NamedTuple):
    month: str
    jobs: int


@dataclass(frozen=True)
class ForgetPlan:
    jobs: int
    ce_records: int
    months: list[MonthOfJobs]
    notes: list[str]

    @property
    def heading(self) -> str:
        if not (self.jobs or self.ce_records):
            return "No job or CE record will be forgotten"
        return f"{jobs_and_records(self.jobs, self.ce_records)} will be forgotten"


def plan_forgetting(scope: Scope, *, delete_source: bool = False) -> ForgetPlan:
    scope.check()
    months: Counter[date] = Counter()
    for day, jobs in scope.jobs.values_list(F("end_time") / DAY).annotate(jobs=Count("*")):
        months[month_of(day * DAY)] += jobs
    return ForgetPlan(
        jobs=months.total(),
        ce_records=scope.ce_records.count(),
        months=[MonthOfJobs(f"{month:%Y-%m}", jobs) for month, jobs in sorted(months.items())],
        notes=[
            "What goes is saved in a copy, which can be read back.",
            *_for_the_sources(scope, delete_source),
            *_for_apel(scope, set(months)),
            *what_stays(scope),
        ],
    )


def what_stays(scope: Scope) -> list[str]:
    """Name what an operator may take for the source's, and forgetting cannot reach."""
    if not (source := scope.source):
        return []
    notes, site = [], scope.site
    days = site.daily_usage.filter(source_id=source.pk).dates("day", "month")
    if not scope.month and (frozen := site.months.filter(frozen=True, month__in=list(days))):
        labels = ", ".join(month.label for month in frozen.order_by("month"))
        notes.append(f"The summaries of frozen months stay: {labels}. Thaw one to correct it.")
    orphans = Scope(site, None, scope.month)
    jobs, ce_records = orphans.jobs.count(), orphans.ce_records.count()
    if jobs or ce_records:
        notes.append(
            f"{jobs_and_records(jobs, ce_records)} of {site} record no source, "
            'so they stay. "Forget jobs with no source" and '
            "accounting_forget --no-source remove them."
        )
    return notes


def _for_the_sources(scope: Scope, delete_source: bool) -> Iterator[str]:
    if scope.source and scope.source.enabled and not delete_source:
        yield "The source is taken off the schedule."
    left = (
        each for each in scope.sources_to_rewind if not (delete_source and each == scope.source)
    )
    if names := ", ".join(f'"{source}"' for source in left):
        yield f"These sources read their logs from the start at their next run: {names}."


def _for_apel(scope: Scope, months: set[date]) -> Iterator[str]:
    for month in scope.site.months.filter(month__in=months).order_by("month"):
        if not (last := month.publications.first()):
            continue
        if FORMATS[last.message_format].kind is Kind.JOBS:
            yield f"{month.label} went to APEL as job records, so it is held until APEL clears it."
        else:
            yield f"The next publication withdraws these jobs of {month.label} from APEL."
