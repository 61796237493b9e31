"""Does the CRR still say what the batch systems have?"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.cache import caches

from accounting.domain.attribution import BenchmarkPeriod
from accounting.domain.inventory import capacity_of
from accounting.models import Benchmark, Inventory
from accounting.models.inventories import Size
from crr.domain.entries import RESOURCES
from crr.models import Resource
from portal.console.checks import Found
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.proposal import ces_of
from portal.console.domain.rules import Rule
from portal.console.services.farms import Ties, farms_of

TOLERANCE = 0.05
PATIENCE = timedelta(days=3)  # for a delivery that is being installed, or a rack that is off
# Each key of the CRR, with the field of `Size` that it must agree with.
FIGURES = {"number_logical_cpus": "cores", "capacity_HS06": "hs06"}


def check_farms(period: Period, now: datetime) -> Found:
    inventories = {row.source_id: row for row in Inventory.objects.select_related("source")}
    sites = {inventory.source.site_id for inventory in inventories.values()}
    ties, published, benchmarks = Ties(sites), defaultdict(list), defaultdict(list)
    resources = Resource.objects.published().filter(site__in=sites).with_parts()
    for resource in resources.select_related("cloud_link"):
        published[resource.site_id].append(resource)
    for benchmark in Benchmark.objects.filter(site__in=sites):
        benchmarks[benchmark.site_id].append(benchmark.period)
    for site_id, siblings in published.items():
        for resource in siblings:
            sources = ties.sources_of(resource, siblings)
            own = [inventories[source.pk] for source in sources if source.pk in inventories]
            since = now - PATIENCE
            if any(inventory.sizes_since(since)[0].time <= since for inventory in own):
                size = _present_size(resource, own, benchmarks[site_id], now)
                if gaps := list(_lasting_gaps(resource, size, own, since)):
                    yield resource.site, _drift(resource, gaps, size)


def _present_size(
    resource: Resource,
    inventories: Sequence[Inventory],
    benchmarks: Sequence[BenchmarkPeriod],
    now: datetime,
) -> Size:
    """Rate the nodes with today's benchmarks, unless that has been done on the same facts."""
    ces = ces_of(resource.as_entry())
    taken = [(row.pk, row.taken_at, row.source.cluster) for row in inventories]
    facts = hashlib.sha256(repr([taken, benchmarks, sorted(ces), now.date()]).encode()).hexdigest()

    def rate() -> Size:
        farms = farms_of(inventories)
        hs06 = capacity_of(farms, benchmarks, ces, now.date()).hs06
        latest = max(row.taken_at for row in inventories)
        return Size(int(latest.timestamp()), sum(farm.cores for farm in farms), hs06)

    size: Any = caches["process"].get_or_set(f"farm-size:{facts}", rate, timeout=86_400)
    return size


def _lasting_gaps(
    resource: Resource, size: Size, inventories: Sequence[Inventory], since: datetime
) -> Iterator[str]:
    """Describe each figure that is off, and was so in every inventory and revision since then."""
    for key, field in FIGURES.items():
        declared, actual = getattr(resource, key.lower()), getattr(size, field)
        if not _is_off(declared, actual):
            continue
        past = [actual + change for row in inventories for change in _changes(row, field, since)]
        if all(_is_off(declared, figure) for figure in past) and all(
            _is_off(figure, actual) for figure in _published(resource, key, since)
        ):
            yield f"{key} is {declared:,.0f}, and the inventory gives {actual:,.0f}."


def _is_off(declared: float | None, actual: float | None) -> bool:
    if declared is None or actual is None:
        return False
    return abs(declared - actual) > TOLERANCE * actual


def _changes(inventory: Inventory, field: str, since: datetime) -> list[float]:
    """Say by how much each earlier inventory differed from this one."""
    *earlier, latest = (getattr(size, field) for size in inventory.sizes_since(since))
    return [figure - latest for figure in earlier if None not in (figure, latest)]


def _published(resource: Resource, key: str, since: datetime) -> Iterator[float]:
    for revision in resource.site.crr_revisions.iterator(chunk_size=10):  # the latest first
        if (figure := revision.document[RESOURCES].get(resource.name, {}).get(key)) is not None:
            yield figure
        if revision.published_at <= since:
            return


def _drift(resource: Resource, gaps: Sequence[str], size: Size) -> Observation:
    query = {"site": resource.site_id, "resource": resource.name}
    return Observation(
        Rule.CAPACITY_DRIFT,
        resource.name,
        f"The CRR of {resource.name} has not followed its farm.",
        f"{' '.join(gaps)} The latest inventory is of {size.time:%Y-%m-%d}.",
        "Take the proposed figures. If they are wrong, correct the benchmarks or the link.",
        Fix("See the proposal", "crr_resource_propose", query=query),
    )
