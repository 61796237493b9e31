"""The stored and offered jobs among which two records may be of one job. Nothing here writes."""

from collections import Counter
from operator import attrgetter

import numpy as np
from django.db.models import Q

from accounting.domain.columns import Column, Columns, joined, objects, only
from accounting.domain.entries import OwnIdentity
from accounting.domain.pairing import Kind, Sighting
from accounting.ingest.interned import Interned
from accounting.ingest.twins import stored_namesakes
from accounting.models import Identity, LogSource
from accounting.sql.lookup import among

SEEN = ("job_id", "array_index", "end_time", "submit_time", "wall_duration")
FIGURES = (*SEEN, "arc_id", "cpu_duration", "memory_real", "memory_virtual")


def has_several_kinds(source: LogSource, offered: Columns) -> bool:
    """Tell whether the cluster could hold a pair at all. At most sites it cannot."""
    in_cluster = source.site.accounts.filter(Q(source__cluster=source.cluster) | Q(source=None))
    stored = in_cluster.order_by().values_list("batch_system", "time_zone").distinct()
    zones = set(map(attrgetter("time_zone"), offered["account"]))
    return len({Kind.of(*each) for each in (*stored, *((source.format, z) for z in zones))}) > 1


class Lineup:
    """One table of the offered jobs, then the stored ones that share an id with the `wanted`."""

    def __init__(self, source: LogSource, offered: Columns, wanted: Columns) -> None:
        self._source, self.offers = source, len(offered["job_id"])
        self.rows = joined([self._offered_rows(offered), self._stored_rows(wanted)])
        self.sightings = self._sightings()

    def own_identities(self, places: Column) -> Column:
        identities, ids = self.rows["identity"][places], self.rows["identity_id"][places]
        stored = Interned(Identity, OwnIdentity, site=self._source.site)
        identities[ids != 0] = stored.values_of(ids[ids != 0])
        return identities

    def _offered_rows(self, jobs: Columns) -> Columns:
        zones = objects(map(attrgetter("time_zone"), jobs["account"]))
        kinds = {zone: Kind.of(self._source.format, zone) for zone in set(zones)}
        return {name: jobs[name] for name in (*FIGURES, "account", "identity")} | {
            "id": np.zeros(self.offers, int),
            "identity_id": np.zeros(self.offers, int),
            "source_id": np.full(self.offers, self._source.pk, object),
            "kind": objects(map(kinds.get, zones)),
        }

    def _stored_rows(self, wanted: Columns) -> Columns:
        names = ["id", "account_id", "identity_id", *FIGURES]
        rows = stored_namesakes(self._source, wanted, names, "arc_id")
        rows = only(rows, np.unique(rows["id"], return_index=True)[1])
        found = self._source.site.accounts.filter(pk__in=among(rows["account_id"]))
        facts = {
            each.pk: (each.logged, each.source_id, Kind.of(each.batch_system, each.time_zone))
            for each in found
        }
        its_facts = list(map(facts.__getitem__, rows["account_id"].tolist()))
        for place, name in enumerate(("account", "source_id", "kind")):
            rows[name] = objects(each[place] for each in its_facts)
        return rows | {"identity": np.full(len(its_facts), None, object)}

    def _sightings(self) -> list[Sighting]:
        """Give the records of the ids that several kinds share. Those of one key are one."""
        places = np.flatnonzero(self._is_shared("job_id") | self._is_shared("arc_id"))
        names = ("kind", *SEEN, "account", "source_id", "arc_id", "id")
        rows = zip(places.tolist(), *(self.rows[n][places].tolist() for n in names), strict=True)
        sightings: dict[object, Sighting] = {}
        for place, *values in rows:
            seen = Sighting(*values)
            first = sightings.setdefault((seen.kind, seen.key), seen)
            first.pk, first.arc_id = first.pk or seen.pk, first.arc_id or seen.arc_id
            first.places.append(place)
        return list(sightings.values())

    def _is_shared(self, name: str) -> Column:
        values, kinds = self.rows[name], Counter[object]()
        for kind in Kind:
            kinds.update(set(values[self.rows["kind"] == kind].tolist()))
        return np.array([bool(value) and kinds[value] > 1 for value in values.tolist()], bool)
