"""Noticing two batch systems whose sources have been left in one cluster."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import combinations
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from accounting.corrections.scope import jobs_of
from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import start_of
from accounting.models import DailyUsage, Job, LogSource

# The latest jobs of each source that are looked up among the other's.
JOBS_TRIED = 5000
EXAMPLES = 5


class SharedIds(NamedTuple):
    first: LogSource
    second: LogSource
    job_ids: list[str]


def shared_ids(start: date, stop: date) -> Iterator[SharedIds]:
    """Give each pair of sources that gave different jobs the same ids in these days."""
    busy = DailyUsage.objects.filter(day__gte=start, day__lt=stop).values("source_id")
    clusters = defaultdict(list)
    for source in LogSource.objects.filter(pk__in=busy).select_related("site").order_by("pk"):
        clusters[source.site_id, source.cluster].append(source)
    for sources in clusters.values():
        for first, second in combinations(sources, 2):
            if job_ids := _shared(first, second, start, stop) or _shared(
                second, first, start, stop
            ):
                yield SharedIds(first, second, job_ids)


def _shared(one: LogSource, other: LogSource, start: date, stop: date) -> list[str]:
    """Give a few ids that one source's latest jobs share with different jobs of the other."""
    # A job that was run twice keeps its submit time, and ids that wrap lie further apart.
    jobs = jobs_of(one.site, one).filter(end_time__range=(start_of(start), start_of(stop)))
    namesakes = (
        jobs_of(other.site, other)
        .filter(
            job_id=OuterRef("job_id"),
            end_time__range=(OuterRef("end_time") - MAX_LEAD, OuterRef("end_time") + MAX_LEAD),
        )
        .exclude(submit_time=OuterRef("submit_time"))
    )
    latest = jobs.order_by("-end_time").values("pk")[:JOBS_TRIED]
    found = Job.objects.filter(Exists(namesakes), pk__in=latest).order_by("job_id")
    return list(found.values_list("job_id", flat=True).distinct()[:EXAMPLES])
