from datetime import timedelta

from django.template.defaultfilters import pluralize

from accounting.models import LogSource, Retention
from accounting.services.ingest import read_source
from accounting.services.retention import apply_retention
from accounting.services.summarise import summarise
from portal.core.background import Queue, task
from portal.core.errors import Refusal
from portal.core.models import Site


@task(
    "accounting.read_logs",
    Queue.INGEST,
    subject=LogSource,
    every=timedelta(minutes=10),
    scheduled_for=lambda: LogSource.objects.filter(enabled=True),
)
def read_logs(source: LogSource) -> str:
    """Reads what is new in a source's logs, and updates the summaries."""
    counts, errors = read_source(source)
    result = (
        f"Read {counts.read:,} records: {counts.added:,} new jobs, {counts.ce_records:,} new CE "
        f"records, {counts.duplicates:,} duplicates, {counts.skipped:,} skipped, "
        f"{counts.rejected:,} rejected."
    )
    if errors:
        raise Refusal(*errors, result)
    return result


@task(
    "accounting.summarise",
    Queue.INGEST,
    subject=Site,
    every=timedelta(hours=1),
    scheduled_for=lambda: Site.objects.filter(months__frozen=False).distinct(),
)
def update_summaries(site: Site) -> str:
    """Summarises the months whose jobs, mapping rules or benchmarks have changed."""
    months = summarise(site)
    return f"Summarised {months} month{pluralize(months)}."


@task("accounting.prune", Queue.INGEST, subject=Retention, every=timedelta(days=1))
def prune(retention: Retention) -> str:
    """Removes the jobs of months past the retention period, and freezes their summaries."""
    return f"Removed {apply_retention(retention):,} jobs."
