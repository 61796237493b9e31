"""Which log sources, and so which inventories, tell of a resource."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from accounting.domain.inventory import Farm, joined
from accounting.models import Inventory, LogSource
from crr.models import Resource
from portal.console.domain.proposal import JOBMANAGERS
from portal.console.models import SourceLink


class Ties:
    """The sources of some sites' resources, in two queries."""

    def __init__(self, site_ids: Collection[int]) -> None:
        links = SourceLink.objects.filter(source__site__in=site_ids)
        self._resource_of = dict(links.values_list("source", "resource"))
        self._sources: dict[int, list[LogSource]] = defaultdict(list)
        for source in LogSource.objects.filter(site__in=site_ids):
            self._sources[source.site_id].append(source)

    def unlinked(self, site_id: int) -> list[LogSource]:
        return [source for source in self._sources[site_id] if source.pk not in self._resource_of]

    def sources_of(self, resource: Resource, published: Sequence[Resource]) -> list[LogSource]:
        """Give its linked sources. A site's only resource needs no link to those of its kind."""
        sources = self._sources[resource.site_id]
        linked = [source for source in sources if self._resource_of.get(source.pk) == resource.pk]
        if list(published) != [resource]:
            return linked
        clusters = {source.cluster for source in linked or sources}
        unlinked = self.unlinked(resource.site_id)
        return linked + [
            s for s in unlinked if s.cluster in clusters and may_be_of(resource, s.format)
        ]


def may_be_of(resource: Resource, log_format: str) -> bool:
    """Whether nothing that was typed says that the resource has another batch system."""
    typed = resource.jobmanager.lower().replace("torque", "pbs")
    is_batch = resource.type.lower() in ("", "batch") and not hasattr(resource, "cloud_link")
    return is_batch and (not typed or JOBMANAGERS.get(log_format, "") in typed)


def farms_of(inventories: Iterable[Inventory]) -> list[Farm]:
    """Give each batch system once, though several of its CEs may have sent its inventory."""
    by_cluster = defaultdict(list)
    for inventory in sorted(inventories, key=lambda inventory: inventory.taken_at):
        by_cluster[inventory.source.cluster, inventory.system].append(inventory.farm)
    return [joined(farms) for farms in by_cluster.values()]
