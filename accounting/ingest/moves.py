"""Moving what a source has stored, once its cluster or its time zone has been changed.

What is owed follows from the database alone, so this can be killed and run again at will.
"""

from collections.abc import Callable

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce, Concat

from accounting.ingest.mover import MISSED, Moved, Mover, in_other_zones
from accounting.ingest.ownership import ce_records_of, jobs_of, jobs_with
from accounting.models import Account, LogSource
from accounting.models.corrections import Placement
from accounting.sql.locks import site_transaction
from accounting.summaries.summarise import summarise


def is_settled(source: LogSource) -> bool:
    """Tell whether all that the source has stored is in its cluster and its time zone."""
    return _is_in_its_cluster(source) and not in_other_zones(source).exists()


def unsettled_sources() -> QuerySet[LogSource]:
    """Give every source that `is_settled` would deny, in one query."""
    zone = OuterRef("time_zone")
    elsewhere = Account.objects.filter(source=OuterRef("pk")).exclude(
        Q(time_zone="") | Q(time_zone=zone) | Q(time_zone__endswith=Concat(Value(MISSED), zone))
    )
    return LogSource.objects.alias(placed_in=Coalesce("placement__cluster", Value(""))).filter(
        ~Q(placed_in=F("cluster")) | Q(placement__is_moving=True) | Exists(elsewhere)
    )


def plan_move(source: LogSource) -> Moved:
    """Count what `settle` would move. The source's new settings need not have been saved."""
    jobs, ce_records = jobs_of(source.site, source), ce_records_of(source.site, source)
    return Moved(
        jobs_to_zone=jobs_with(in_other_zones(source)).count(),
        jobs_to_cluster=jobs.exclude(cluster=source.cluster).count(),
        ce_records=ce_records.exclude(cluster=source.cluster).count(),
    )


def settle(source: LogSource, progress: Callable[[int, int], None]) -> Moved:
    """Move what is owed. Call it with the source's lock held."""
    source.refresh_from_db(fields=["cluster", "time_zone"])
    if is_settled(source):
        return Moved()
    mover = Mover(source, progress)
    moved = Moved() if _is_in_its_cluster(source) else mover.to_cluster()
    moved += mover.to_zone()
    summarise(source.site)
    with site_transaction(source.site):  # only now, as the tallies referred to them
        in_other_zones(source).delete()
    return moved


def _is_in_its_cluster(source: LogSource) -> bool:
    placement = Placement.objects.filter(source=source).first() or Placement()
    return placement.cluster == source.cluster and not placement.is_moving
