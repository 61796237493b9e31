"""The latest good inventory of a log source's batch system."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.db import models

from accounting.domain.inventory import Farm, Node, Partition
from accounting.models.sources import LogSource
from portal.core.models import PortalModel


class Size(NamedTuple):
    """What an inventory came to when it was taken."""

    taken_at: int  # epoch seconds
    cores: int
    hs06: float | None

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.taken_at, UTC)


class InventoryManager(models.Manager["Inventory"]):
    def get_queryset(self) -> models.QuerySet["Inventory"]:
        """Load the nodes only when they are asked for, since they can be megabytes."""
        return super().get_queryset().defer("nodes")


class Inventory(PortalModel):
    owner_path = "source__site"

    source = models.OneToOneField(LogSource, models.CASCADE, related_name="inventory")
    taken_at = models.DateTimeField(help_text="When it reached the portal.")
    system = models.CharField(max_length=10, help_text="slurm or htcondor.")
    node_count = models.PositiveIntegerField()
    cores = models.BigIntegerField()
    # Each of these lists the values of its named tuples.
    nodes = models.JSONField(default=list)
    partitions = models.JSONField(default=list)
    sizes = models.JSONField(default=list)  # oldest first, and this inventory's own last

    objects = InventoryManager()

    class Meta:
        verbose_name_plural = "inventories"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Inventory of {self.source}"

    @property
    def farm(self) -> Farm:
        nodes = [Node._make(values) for values in self.nodes]
        return Farm(self.system, nodes, [Partition._make(values) for values in self.partitions])

    def sizes_since(self, time: datetime) -> list[Size]:
        """Give the sizes that have held since then. The first is later if none held yet."""
        sizes = [Size._make(values) for values in self.sizes]
        past = sum(size.time <= time for size in sizes)
        return sizes[max(past - 1, 0) :]
