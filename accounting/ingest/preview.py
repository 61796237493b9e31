"""What a source would give, shown before it is saved."""

from copy import copy
from dataclasses import dataclass, field
from secrets import token_hex

from django.db import transaction
from django.db.models import QuerySet

from accounting.domain.records import JobRecord
from accounting.ingest.storing import Store
from accounting.models import Job, LogSource
from accounting.models.erasures import without_erased
from accounting.sources.sampling import JOBS_SHOWN, Sample
from accounting.sql.locks import site_transaction

FAULTS_SHOWN = 5


@dataclass(frozen=True)
class Preview:
    jobs: list[JobRecord]
    errors: list[str] = field(default_factory=list)  # of whole files and paths
    rejections: list[str] = field(default_factory=list)
    is_stored: bool = False  # the source has no paths here, so these are the last jobs it gave


def preview_source(source: LogSource) -> Preview:
    """Store the first jobs and undo it, so that they are joined and credited as a run would."""
    if not source.patterns:
        accounts = list(source.accounts.all()) if source.pk else []
        latest = Job.objects.filter(site=source.site, account__in=accounts).order_by("-end_time")
        return Preview(_records(latest), is_stored=True)
    sample, trial = Sample(source), copy(source)
    trial.pk, trial.name = None, token_hex()
    with site_transaction(source.site):
        trial.save(force_insert=True)
        store = Store(trial)
        for records in sample.parts:
            store.add(records, replace=True)
        stored = Job.objects.filter(
            site=source.site,
            cluster=source.cluster,
            job_id__in=[job_id for job_id, _, _ in sample.jobs],
            end_time__in=[end_time for _, _, end_time in sample.jobs],
        )
        jobs = _records(stored.order_by("end_time"))
        transaction.set_rollback(True)
    rejected = [rejection for records in sample.parts for rejection in records.rejections]
    rejections = [rejection.reason for rejection in without_erased(source.site_id, rejected)]
    return Preview(
        jobs, sample.errors[:FAULTS_SHOWN], list(dict.fromkeys(rejections))[:FAULTS_SHOWN]
    )


def _records(jobs: QuerySet[Job]) -> list[JobRecord]:
    return [job.record for job in jobs[:JOBS_SHOWN]]
