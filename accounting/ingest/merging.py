"""Counting a job once that two logs give with different ends.

Those are a log with exact times and one with no zone, or a batch log and ARC's database.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from accounting.apel.sent_jobs import SentJobRecords
from accounting.domain.clocks import DAYS_BORNE_OUT, VOTES_OF_THE_KNOWN, Clocks
from accounting.domain.columns import Columns, objects, only
from accounting.domain.matching import MAX_LEAD
from accounting.domain.pairing import (
    Kind,
    Losers,
    Pair,
    Sighting,
    arc_losers,
    pairs_across_zones,
    pairs_with_arc,
    zone_losers,
)
from accounting.domain.periods import day_of
from accounting.ingest.lineup import FIGURES, Lineup
from accounting.ingest.stale import FrozenMonths
from accounting.models import ClockOffset, LogSource


class Merge(NamedTuple):
    """What must be done so that each job counts once."""

    usual: Columns  # the offered jobs that take no other's place
    winners: Columns  # those that do
    replacing: Columns  # the offered ones that make a stored job go, whether or not they stay
    dropped: int  # how many of the other offered ones go
    outdated: Columns  # the `id` and `end_time` of those that go
    ce_records: Columns  # ARC's rows that are no jobs of their own, each with its `source_id`
    repeats: Columns  # the other records that go, under the keys of those that stay


def plan_merge(source: LogSource, offered: Columns, wanted: Columns) -> Merge:
    """Pair the offered jobs and the stored ones that share an id with the `wanted`."""
    lineup, sent = Lineup(source, offered, wanted), SentJobRecords(source.site)

    def sent_among(pairs: Iterable[Pair]) -> set[Sighting]:
        return {job for pair in pairs for job in pair if job.pk and sent.has(*job.key)}

    zone_pairs = _pairs_across_zones(source, lineup.sightings)
    repeats = zone_losers(zone_pairs, lineup.sightings, sent_among(zone_pairs))
    arc_pairs = pairs_with_arc([job for job in lineup.sightings if job not in repeats])
    losers = repeats | arc_losers(arc_pairs, sent_among(arc_pairs))

    goes, replaces = np.zeros((2, len(lineup.rows["id"])), bool)
    for loser, winner in losers.items():
        goes[loser.places] = True
        if loser.pk:  # the first place is that of an offer, if there is one
            replaces[min(loser.places[0], winner.places[0])] = True
    stays, replaces = ~goes[: lineup.offers], replaces[: lineup.offers]
    if source.format == "arc":
        # Its batch job was counted in a frozen month, though ARC finished it in the next.
        stays &= ~FrozenMonths(source.site).contain(
            offered["start_time"] + offered["wall_duration"]
        )
    return Merge(
        usual=only(offered, stays & ~replaces),
        winners=only(offered, stays & replaces),
        replacing=only(offered, replaces),
        dropped=int((~stays & ~replaces).sum()),
        outdated=only(lineup.rows, goes & (lineup.rows["id"] != 0)),
        ce_records=_as_ce_records(lineup, [job for job in losers if job.kind is Kind.ARC]),
        repeats=_under_the_winners_keys(lineup, repeats),
    )


def _pairs_across_zones(source: LogSource, sightings: list[Sighting]) -> list[Pair]:
    """Pair them by what earlier runs saw of the clocks too, and note what this one sees."""
    if not (ends := [job.end_time for job in sightings if job.kind is Kind.UNZONED]):
        return []
    clocks, margin = Clocks(), timedelta(DAYS_BORNE_OUT + 1)
    days = day_of(min(ends)) - margin, day_of(max(ends)) + margin
    for known in ClockOffset.objects.filter(source__site=source.site, day__range=days):
        clocks.vote(known.source_id, known.offset, VOTES_OF_THE_KNOWN)
    pairs = pairs_across_zones(sightings, clocks)
    seen = (
        ClockOffset(source_id=source_id, day=day_of(offset.time), **offset._asdict())
        for source_id, offset in clocks.believed()
        if source_id
    )
    ClockOffset.objects.bulk_create(seen, ignore_conflicts=True)
    return pairs


def _as_ce_records(lineup: Lineup, rows_of_arc: list[Sighting]) -> Columns:
    places = np.array([row.places[0] for row in rows_of_arc], int)
    rows = only(lineup.rows, places)
    owners = zip(lineup.own_identities(places), rows["account"], strict=True)
    return {
        "job_id": rows["job_id"],
        # A record matches no job that ends later than this.
        "timestamp": np.maximum(rows["submit_time"], rows["end_time"] - MAX_LEAD),
        "identity": objects(identity.as_the_ces(account.user) for identity, account in owners),
        "arc_id": rows["arc_id"],
        "source_id": np.array([source_id or 0 for source_id in rows["source_id"]], int),
    }


def _under_the_winners_keys(lineup: Lineup, losers: Losers) -> Columns:
    places = np.array([place for loser in losers for place in loser.places], int)
    ends = [winner.end_time for loser, winner in losers.items() for _ in loser.places]
    return {name: lineup.rows[name][places] for name in FIGURES} | {"end_time": np.array(ends, int)}
