from typing import Any

from django.db import transaction
from rest_framework.permissions import SAFE_METHODS

from crr.api.serializers import AccessPointSerializer, ResourceSerializer, ShareSerializer
from crr.models import AccessPoint, Publication, Resource, Share
from crr.services import editing
from portal.core.api.base import EditableViewSet
from portal.core.api.routes import post


class EntryViewSet(EditableViewSet[Any]):
    def get_object(self) -> Any:
        """For a write, wait for the site's other editors and then read the row again."""
        # To answer OPTIONS, DRF pretends to PUT, outside any transaction.
        if self.request.method not in SAFE_METHODS and self.action != "metadata":
            Publication.objects.lock(super().get_object().site_id)
        return super().get_object()


class ResourceViewSet(EntryViewSet):
    """Computing resources, each with its shares and access points."""

    queryset = Resource.objects.with_parts()
    serializer_class = ResourceSerializer
    filterset_fields = ["site", "site__name", "name", "is_draft", "status", "type", "jobmanager"]
    search_fields = ["name", "jobmanager", "os", "comment"]

    @transaction.atomic
    @post(reply={201: ResourceSerializer})
    def clone(self, resource: Resource) -> Resource:
        """Copy the resource with its shares and access points, as a draft."""
        return editing.clone(resource)


class ShareViewSet(EntryViewSet):
    """Shares. One that is the only share of an access point cannot be deleted."""

    queryset = Share.objects.select_related("resource")
    serializer_class = ShareSerializer
    filterset_fields = ["resource", "resource__name", "resource__site", "name", "type"]
    search_fields = ["name", "resource__name"]

    def perform_destroy(self, instance: Share) -> None:
        editing.follow_shares(instance.resource, {instance.name: None})
        instance.delete()


class AccessPointViewSet(EntryViewSet):
    """Access points: the compute elements through which a resource is reached."""

    queryset = AccessPoint.objects.select_related("resource")
    serializer_class = AccessPointSerializer
    filterset_fields = ["resource", "resource__name", "resource__site", "name", "flavour"]
    search_fields = ["name", "resource__name", "endpoint_urls"]
