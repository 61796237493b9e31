from datetime import timedelta

from accounting.corrections.erasing import carry_out_owed
from accounting.corrections.forgetting import READING_TASK
from accounting.corrections.moving import carry_out_move
from accounting.corrections.retention import prune_site
from accounting.ingest.runs import ingest
from accounting.models import LogSource, Retention
from accounting.sources.base import Feed
from accounting.sources.feeds import feed_for
from accounting.summaries.summarise import summarise
from portal.core.background import Queue, report_progress, task
from portal.core.errors import Refusal
from portal.core.models import Site
from portal.core.text import counted


@task(
    READING_TASK,
    Queue.INGEST,
    subject=LogSource,
    every=timedelta(minutes=10),
    scheduled_for=lambda: LogSource.objects.filter(enabled=True),
)
def read_logs(source: LogSource) -> str:
    """Reads what is new in a source's logs, and updates the summaries."""
    return run_feed(feed_for(source))


def run_feed(feed: Feed) -> str:
    """Ingest a feed, and give the run's result. What could not be read fails the run."""
    counts = ingest(feed).counts
    result = "\n".join([counts.sentence, *counts.remarks, *feed.notes])
    if feed.errors:
        raise Refusal(*feed.errors, result)
    return result


@task("accounting.move_jobs", Queue.INGEST, subject=LogSource)
def move_jobs(source: LogSource) -> str:
    """Moves a source's jobs and CE records to its present site, cluster and time zone."""
    moved = carry_out_move(source, report_progress)
    carry_out_owed(source.site)
    return "\n".join(moved.sentences(source)) or "Nothing was left to move."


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
    return f"Summarised {counted(months, 'month')}."


@task("accounting.prune", Queue.INGEST, subject=Retention, every=timedelta(days=1))
def prune(retention: Retention) -> str:
    """Removes the jobs of months past the retention period, and freezes their summaries."""
    removed, notes = prune_site(retention)
    return "\n".join([f"Removed {removed:,} jobs.", *notes])
