"""Jobs of two clusters that APEL would take for one, since its job records name no cluster."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter

from django.db.models import Exists, OuterRef

from accounting.apel.domain.rows import Kind
from accounting.apel.planning import Plan
from accounting.models import Job, Month, Publication, attribution_for, job_record
from accounting.summaries.tallies import jobs_between

MAX_EXAMPLES = 5
_KNOWN_BY = ("job_id", "array_index", "end_time")


def overwritten_ids(plan: Plan) -> list[str]:
    """Examples of ids under which the month would send two jobs that ended in one second."""
    return list(islice(_search(plan), MAX_EXAMPLES)) if plan.goes_as_jobs else []


def months_with_overwritten_jobs() -> Iterator[tuple[Month, list[str]]]:
    """The search reads every job, so a month that has been published answers from its record."""
    later = Publication.objects.filter(month=OuterRef("month"), pk__gt=OuterRef("pk"))
    latest = Publication.objects.filter(~Exists(later), month__frozen=False)
    for publication in latest.exclude(overwritten_ids=[]).select_related("month__site"):
        yield publication.month, publication.overwritten_ids
    unpublished = Month.objects.filter(
        publications=None,
        site__publishing_settings__message_format__startswith=Kind.JOBS,
        site__log_sources__cluster__gt="",
    )
    for month in unpublished.select_related("site").distinct():
        plan = Plan(month)
        if not plan.obstacle and (ids := overwritten_ids(plan)):
            yield month, ids


def _search(plan: Plan) -> Iterator[str]:
    site, attribution = plan.month.site, attribution_for(plan.month.site)
    twins = Job.objects.filter(site=site, **{name: OuterRef(name) for name in _KNOWN_BY})
    jobs = jobs_between(site, *plan.month.span).filter(Exists(twins.exclude(pk=OuterRef("pk"))))
    rows = jobs.select_related("account", "identity").order_by(*_KNOWN_BY).iterator()
    for _, alike in groupby(rows, attrgetter(*_KNOWN_BY)):
        records = (job_record(job, site, job.account, job.identity, attribution) for job in alike)
        sent = [record for record in records if not plan.policy.job_hold(record)]
        if len(sent) > 1:
            yield sent[0].local_job_id
