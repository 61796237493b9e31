from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from accounting.api.plans import CHANGE_SOURCE
from accounting.inventory import keeping
from accounting.models import Inventory, LogSource
from portal.core.api.base import PortalGenericViewSet, PortalSerializer
from portal.core.api.routes import get, post


class InventorySerializer(PortalSerializer[Inventory]):
    class Meta:
        model = Inventory
        fields = ["taken_at", "system", "node_count", "cores"]


class InventoryUploadSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(),
        help_text="What scontrol -o show nodes and partitions, or condor_status -long, printed.",
    )


class InventoryViewSet(PortalGenericViewSet[LogSource]):
    queryset = LogSource.objects.all()
    filter_backends = []

    @get(reply=InventorySerializer)
    def inventory(self, source: LogSource) -> Inventory:
        """The source's latest good inventory."""
        if stored := keeping.inventory_of(source):
            return stored
        raise Http404("The source has no inventory.")

    @post(
        permission="accounting.upload_log",
        parser_classes=[MultiPartParser],
        body=InventoryUploadSerializer,
        reply=InventorySerializer,
    )
    def upload_inventory(self, source: LogSource, file: list[Any]) -> Inventory:
        """Store an inventory. One that is empty or cannot be read changes nothing."""
        return keeping.keep(source, keeping.read_farm((each.name, each.file) for each in file))

    @post(permission=CHANGE_SOURCE, reply={204: None})
    def discard_inventory(self, source: LogSource) -> None:
        """Drop the inventory, with the machines that it remembers."""
        keeping.discard(source)
