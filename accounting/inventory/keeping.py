"""Storing a source's inventory, whichever way it comes."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounting.domain.attribution import machine_of
from accounting.domain.inventory import Farm, capacity_of
from accounting.domain.log_formats import LOG_FORMATS
from accounting.inventory.domain.reading import File, read_inventory
from accounting.models import Inventory, LogSource
from accounting.models.inventories import Size
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Change

# A little under a day, so that it does not come ten minutes later every day.
ASKED_FOR_AFTER = timedelta(hours=23, minutes=55)
SIZES_KEPT_FOR = timedelta(days=7)
LOGGED = "cores in its inventory"


def read_farm(files: Iterable[File]) -> Farm:
    return read_inventory(files, int(timezone.now().timestamp()))


def inventory_of(source: LogSource) -> Inventory | None:
    return Inventory.objects.filter(source=source).first()


def is_due(source: LogSource) -> bool:
    fresh = Inventory.objects.filter(taken_at__gt=timezone.now() - ASKED_FOR_AFTER)
    return not fresh.filter(source=source).exists()


def keep(source: LogSource, farm: Farm) -> Inventory:
    """Make this the source's inventory."""
    if not source.takes_inventory_of(farm.system):
        raise Refusal(
            f"This is an inventory of {LOG_FORMATS[farm.system].title}, but the source "
            f"{source.name} is of the kind {LOG_FORMATS[source.format].title}."
        )
    now = timezone.now()
    benchmarks = [benchmark.period for benchmark in source.site.benchmarks.all()]
    hosts = source.site.daily_usage.filter(
        source_id=source.pk, day__gte=now.date() - SIZES_KEPT_FOR
    )
    ces = set(map(machine_of, hosts.values_list("submit_host", flat=True).distinct()))
    with exclusive(f"accounting.inventory:{source.pk}"):
        stored = inventory_of(source)
        farm = farm.after(stored.farm if stored else None)
        hs06 = capacity_of([farm], benchmarks, ces, now.date()).hs06
        sizes = stored.sizes_since(now - SIZES_KEPT_FOR) if stored else []
        if not sizes or (sizes[-1].cores, sizes[-1].hs06) != (farm.cores, hs06):
            sizes.append(Size(int(now.timestamp()), farm.cores, hs06))
        return _store(source, farm, sizes, stored.cores if stored else None)


@transaction.atomic
def _store(source: LogSource, farm: Farm, sizes: list[Size], cores_before: int | None) -> Inventory:
    if cores_before != farm.cores:
        Change.record(source, {LOGGED: (cores_before, farm.cores)})
    totals = {"node_count": len(farm.nodes), "cores": farm.cores, "sizes": sizes}
    fields = farm._asdict() | totals | {"taken_at": timezone.now()}
    return Inventory.objects.update_or_create(source=source, defaults=fields)[0]


@transaction.atomic
def discard(source: LogSource) -> None:
    """Drop the inventory, with the machines that it remembers."""
    if stored := inventory_of(source):
        Change.record(source, {LOGGED: (stored.cores, None)})
        stored.delete()
