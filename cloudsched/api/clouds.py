"""Clouds, with their flavors and VMs."""

from django.db.models import JSONField
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cloudsched.api.polls import PolledViewSet
from cloudsched.models import VM, Cloud, Flavor
from cloudsched.services import controls
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet


@extend_schema_field(serializers.ListField(child=serializers.CharField()))
class NamesField(serializers.JSONField):
    pass


class CloudSerializer(PortalSerializer[Cloud]):
    serializer_field_mapping = PortalSerializer.serializer_field_mapping | {JSONField: NamesField}

    class Meta:
        model = Cloud
        fields = "__all__"


class CloudViewSet(PolledViewSet[Cloud]):
    queryset = Cloud.objects.all()
    serializer_class = CloudSerializer
    filterset_fields = ["group", "group__name", "name", "enabled", "is_polled", "cloud_type"]
    search_fields = ["name", "authurl", "project"]


class FlavorSerializer(PortalSerializer[Flavor]):
    class Meta:
        model = Flavor
        fields = ["id", "cloud", "name", "flavor_id", "cores", "ram", "disk", "swap"]


class FlavorViewSet(EditableViewSet[Flavor]):
    queryset = Flavor.objects.all()
    serializer_class = FlavorSerializer
    filterset_fields = {
        "cloud": ["exact"],
        "cloud__group": ["exact"],
        "name": ["exact"],
        "cores": ["exact", "gte"],
        "ram": ["exact", "gte"],
    }
    search_fields = ["name", "flavor_id"]


class VMSerializer(PortalSerializer[VM]):
    class Meta:
        model = VM
        fields = "__all__"


class VMViewSet(ReadOnlyViewSet[VM]):
    queryset = VM.objects.all()
    serializer_class = VMSerializer
    filterset_fields = ["cloud", "cloud__group", "vmid", "name", "state", "foreign", "flavor"]
    search_fields = ["vmid", "name"]

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="take-over", permission="cloudsched.change_vm")
    def take_over(self, request: Request, pk: str) -> Response:
        """Make one of the group's own VMs manual, so that no plan touches it."""
        controls.take_over([vm := self.get_object()])
        return Response(self.get_serializer(vm).data)

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="hand-back", permission="cloudsched.change_vm")
    def hand_back(self, request: Request, pk: str) -> Response:
        """Return a manual VM to the scheduler."""
        controls.hand_back([vm := self.get_object()])
        return Response(self.get_serializer(vm).data)
