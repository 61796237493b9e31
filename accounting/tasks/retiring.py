from datetime import date, timedelta

from django.db import transaction

from accounting.changeover.retiring import begin_retirement, finish_retirement
from accounting.models import SubmitHostSettings
from portal.core.background import Queue, task
from portal.core.models import Site, TaskRun


@task(
    "accounting.retire",
    Queue.INGEST,
    subject=SubmitHostSettings,
    every=timedelta(minutes=10),
    scheduled_for=lambda: SubmitHostSettings.objects.exclude(retiring_since=None),
)
def retire(host: SubmitHostSettings) -> str:
    """Reads a retired CE's logs a last time, and switches off the sources that were its own."""
    return "\n".join(finish_retirement(host).sentences)


@transaction.atomic
def request_retirement(site: Site, ce: str, last_month: date | None = None) -> TaskRun:
    return retire.request(begin_retirement(site, ce, last_month))
