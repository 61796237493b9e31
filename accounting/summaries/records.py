"""A month's jobs and summaries as records: what publishing, exports and reconciliation read."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounting.domain.attribution import Attribution
from accounting.domain.matching import MAX_LAG, MAX_LEAD
from accounting.domain.periods import day_of, days_between, start_of
from accounting.domain.records import Infrastructure, JobRecord, SummaryRecord
from accounting.models import CeRecord, Job, Month, job_record
from accounting.summaries.tallies import TallyReader, jobs_between
from accounting.summaries.totals import JobGroup, summaries_of
from portal.core.models import Site


def job_records(month: Month, day: date | None = None) -> Iterator[JobRecord]:
    """Stream the jobs of the month, or of one day of it, in order of end time."""
    span = (day, day + timedelta(1)) if day else month.span
    return records_of(month.site, jobs_between(month.site, *span))


def records_of(site: Site, jobs: QuerySet[Job]) -> Iterator[JobRecord]:
    """Stream some of a site's jobs, in order of end time."""
    tallies = TallyReader(site)
    for job in jobs.order_by("end_time", "id").values_list(named=True).iterator():
        tallies.catch_up(job.account_id, job.identity_id)
        account = tallies.accounts[job.account_id]
        identity = tallies.identities[job.identity_id] if job.identity_id else None
        yield job_record(job, site, account, identity, tallies.attribution)


def summary_records(
    month: Month, local_before: int | None = None, attribution: Attribution | None = None
) -> list[SummaryRecord]:
    """Give the summaries. With `local_before`, leave out local jobs that ended then or later.

    With `attribution`, give them as they would be under its rules and benchmarks.
    """
    name, (start, stop) = month.site.name, month.span
    if attribution and not month.frozen and attribution.digest(start, stop) != month.rules_digest:
        groups = _groups_before(stop, month, TallyReader(month.site, attribution))
        records = summaries_of(name, start, groups)
    else:
        records = [row.record for row in month.summaries.order_by("id")]
    local = [record for record in records if record.key.infrastructure is Infrastructure.LOCAL]
    if local_before is None or month.frozen or all(r.latest_end_time < local_before for r in local):
        return records
    tallies = TallyReader(month.site, attribution)
    last_day = day_of(max(local_before, start_of(start)))
    jobs = jobs_between(month.site, last_day, last_day + timedelta(1))
    groups = chain(
        _groups_before(last_day, month, tallies),
        tallies.of_jobs(last_day, jobs.filter(end_time__lt=local_before)),
    )
    old_enough = (group for group in groups if group.owner.infrastructure is Infrastructure.LOCAL)
    grid = [record for record in records if record.key.infrastructure is Infrastructure.GRID]
    return grid + summaries_of(name, start, old_enough)


def _groups_before(stop: date, month: Month, tallies: TallyReader) -> Iterator[JobGroup]:
    if tallies.attribution.node_digest(*month.span) == month.nodes_digest:
        yield from tallies.between(month.month, stop)
    else:  # the stored tallies do not tell these benchmarks' nodes apart
        for day in days_between(month.month, stop):
            yield from tallies.of_jobs(day, jobs_between(month.site, day, day + timedelta(1)))


def stored_jobs(month: Month) -> int:
    """Count the jobs themselves, as a check on the summaries."""
    return jobs_between(month.site, *month.span).count()


def unmatched_ce_records(month: Month) -> QuerySet[CeRecord]:
    """Find those that made no job a grid job. Their jobs may still be running."""
    start, stop = map(start_of, month.span)
    in_month = Q(site=month.site, timestamp__gte=start, timestamp__lt=stop)
    records = CeRecord.objects.none() if month.frozen else CeRecord.objects.filter(in_month)
    return records.filter(~has_job()).order_by("timestamp", "id")


def has_job() -> Exists:
    """Tell of an outer query's CE record whether it made a job a grid job."""
    return Exists(jobs_of_ce_record())


def jobs_of_ce_record() -> QuerySet[Job]:
    """Find the jobs that an outer query's CE record was joined to."""
    return Job.objects.filter(
        # A job of HTCondor that ARC sent may keep its own identity, with ARC's submit host.
        Q(identity=OuterRef("identity")) | Q(arc_id=OuterRef("arc_id")),
        **{name: OuterRef(name) for name in ("job_id", "site", "cluster")},
        end_time__range=(OuterRef("timestamp") - MAX_LAG, OuterRef("timestamp") + MAX_LEAD),
    )
