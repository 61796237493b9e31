from datetime import timedelta

from django.db import transaction

from accounting.corrections import erasing
from accounting.corrections.forgetting import begin_forgetting, carry_out
from accounting.corrections.move_plans import begin_change, begin_site_move
from accounting.corrections.reading_back import feed_of_copy
from accounting.corrections.scope import Scope
from accounting.corrections.thawing import STEPS, Step
from accounting.domain.counts import jobs_and_records
from accounting.models import Erasure, LogSource, Month
from accounting.models.corrections import Forgetting
from accounting.tasks.ingest import move_jobs, read_logs, run_feed, update_summaries
from accounting.tasks.publishing import publish
from portal.core.background import Queue, task
from portal.core.errors import Refusal
from portal.core.models import Schedule, Site, TaskRun


@task(
    "accounting.forget",
    Queue.INGEST,
    subject=Forgetting,
    every=timedelta(minutes=10),
    scheduled_for=lambda: Forgetting.objects.filter(finished_at=None),
)
def forget(forgetting: Forgetting) -> str:
    """Removes jobs and CE records that an operator has asked to forget, and saves a copy."""
    carry_out(forgetting)
    # A source's jobs are not coming back once it is deleted, so APEL need not wait for a day.
    is_automatic = Schedule.objects.filter(task=publish.name, enabled=True).exists()
    if forgetting.deletes_source and is_automatic:
        publish.request(forgetting.site)
    result = f"Forgot {jobs_and_records(forgetting.jobs, forgetting.ce_records)}."
    return f"{result} They are saved in {forgetting.copy}." if forgetting.copy else result


@task("accounting.read_back", Queue.INGEST, subject=Forgetting)
def read_back(forgetting: Forgetting) -> str:
    """Stores forgotten jobs and CE records again, from their saved copy."""
    if not forgetting.read_back_to:
        raise Refusal("The source that was to take these jobs has been deleted.")
    return run_feed(feed_of_copy(forgetting, forgetting.read_back_to))


@task(
    "accounting.erase",
    Queue.INGEST,
    subject=Erasure,
    every=timedelta(minutes=10),
    scheduled_for=lambda: Erasure.objects.filter(finished_at=None),
)
def erase(erasure: Erasure) -> str:
    """Replaces a name that an operator has asked to erase with its pseudonym."""
    erasing.carry_out(erasure)
    return f"The name is now {erasure}. {erasing.OUT_OF_REACH}"


@transaction.atomic
def request_erasure(sites: list[Site], **name: str) -> list[TaskRun]:
    return [erase.request(erasure) for erasure in erasing.begin_erasure(sites, **name)]


@transaction.atomic
def request_forgetting(scope: Scope, *, delete_source: bool = False) -> TaskRun:
    return forget.request(begin_forgetting(scope, delete_source=delete_source))


@transaction.atomic
def request_reading_back(forgetting: Forgetting, source: LogSource) -> TaskRun:
    feed_of_copy(forgetting, source)  # to refuse at once what the task would
    forgetting.read_back_to, forgetting.read_back_at = source, None
    forgetting.save(update_fields=["read_back_to", "read_back_at"])
    return read_back.request(forgetting)


@transaction.atomic
def request_move(source: LogSource, **settings: str) -> TaskRun:
    """Save the source's new `time_zone` and `cluster`, and have its jobs moved."""
    begin_change(source, settings)
    return move_jobs.request(source)


def request_site_move(source: LogSource, site: Site) -> TaskRun:
    begin_site_move(source, site)
    return move_jobs.request(source)


def take_thawing_step(month: Month, step: Step, shown: str | None) -> list[TaskRun]:
    """Carry the step out, and request the work that follows from it."""
    STEPS[step].carry_out(month, shown)
    site = month.site
    if step is Step.BEGIN:
        return [read_logs.request(source) for source in site.log_sources.filter(enabled=True)]
    return [update_summaries.request(site)] if step is Step.ACCEPT else []
