"""What giving a source another time zone or cluster would move."""

from copy import copy
from dataclasses import dataclass

from accounting.domain.counts import jobs_and_records
from accounting.ingest.mover import cluster_name
from accounting.ingest.moves import plan_move
from accounting.models import LogSource
from portal.core.text import counted
from portal.core.validation import validate


@dataclass(frozen=True)
class MovePlan:
    jobs_to_zone: int
    jobs_to_cluster: int
    ce_records: int
    sentences: list[str]


def plan_change(source: LogSource, **settings: str) -> MovePlan:
    """`settings` are the new `time_zone` and `cluster`. The source is left as it is."""
    source = copy(source)
    vars(source).update(settings)
    validate(source, f'The source "{source}"')
    moved, sentences = plan_move(source), []
    if moved.jobs_to_zone:
        sentences.append(
            f"The times of {counted(moved.jobs_to_zone, 'job')} are taken to be in "
            f"{source.time_zone}. Some may come to lie in another month."
        )
    if moved.jobs_to_cluster or moved.ce_records:
        sentences.append(
            f"{jobs_and_records(moved.jobs_to_cluster, moved.ce_records)} will move to "
            f"{cluster_name(source)}. A job is a grid job only if its CE record is there too."
        )
    if sentences:
        sentences.append(
            "Jobs that then coincide count once. APEL follows at the next publication."
        )
    return MovePlan(
        moved.jobs_to_zone,
        moved.jobs_to_cluster,
        moved.ce_records,
        sentences or ["No stored job or CE record moves."],
    )
