"""Clouds, with their flavors and VMs."""

from typing import Any

from django.db.models import JSONField
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from cloudsched.api.lives import VMLifeSerializer
from cloudsched.api.polls import PolledViewSet
from cloudsched.domain.snapshot import MAX_FLAVOR_REFERENCE
from cloudsched.models import VM, Cloud, Flavor, Group, VMLife
from cloudsched.polling.clouds_yaml import import_cloud
from cloudsched.scheduling import controls, orders
from cloudsched.scheduling.domain.booting import MAX_BATCH
from cloudsched.scheduling.user_data import preview
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import get, post
from portal.core.validation import validate


@extend_schema_field(serializers.ListField(child=serializers.CharField()))
class NamesField(serializers.JSONField):
    pass


class CloudSerializer(PortalSerializer[Cloud]):
    serializer_field_mapping = PortalSerializer.serializer_field_mapping | {JSONField: NamesField}

    class Meta:
        model = Cloud
        fields = [
            "id",
            "boot_failures",
            "boot_error",
            "boot_failed_at",
            "boot_retry_at",
            "never_joined",
            "never_worked",
            "paused_at",
            "default_flavor",
            "default_image",
            "default_keep_alive",
            "default_keyname",
            "default_network",
            "default_security_groups",
            "name",
            "enabled",
            "priority",
            "is_polled",
            "polled_at",
            "cloud_type",
            "authurl",
            "region",
            "project",
            "project_id",
            "project_domain_name",
            "project_domain_id",
            "username",
            "user_id",
            "user_domain_name",
            "user_domain_id",
            "password",
            "application_credential_id",
            "application_credential_name",
            "application_credential_secret",
            "interface",
            "cacertificate",
            "cores_ctl",
            "ram_ctl",
            "cores_softmax",
            "quota_cores",
            "quota_ram",
            "quota_instances",
            "override_cores",
            "override_ram",
            "override_instances",
            "vm_boot_volume",
            "spot_price",
            "excluded_flavors",
            "excluded_metadata",
            "group",
        ]


class CloudsYamlSerializer(serializers.Serializer[Any]):
    group = serializers.PrimaryKeyRelatedField(queryset=Group.objects.all())
    file = serializers.FileField()
    entry = serializers.CharField(default="", help_text="Which of the file's clouds, if several.")
    name = serializers.CharField(default="", help_text="Its name in the portal, if another.")


class AddedCloudSerializer(serializers.Serializer[Any]):
    cloud = CloudSerializer()
    detail = serializers.CharField(help_text="Which keys were used, and what is left to do.")


class BootSerializer(serializers.Serializer[Any]):
    flavor = serializers.CharField(
        max_length=MAX_FLAVOR_REFERENCE, help_text="As cloud:name, or the name alone."
    )
    count = serializers.IntegerField(default=1, min_value=1, max_value=MAX_BATCH)


class RenderedFileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    mime_type = serializers.CharField()
    content = serializers.CharField()


class CloudViewSet(PolledViewSet[Cloud]):
    serializer_class = CloudSerializer
    filterset_fields = ["group", "group__name", "name", "enabled", "is_polled", "cloud_type"]
    search_fields = ["name", "authurl", "project"]

    @post(
        detail=False,
        permission="cloudsched.add_cloud",
        parser_classes=[MultiPartParser],
        body=CloudsYamlSerializer,
        reply={201: AddedCloudSerializer},
    )
    def from_clouds_yaml(self, **given: Any) -> dict[str, Any]:
        """Add a cloud from OpenStack's `clouds.yaml`. The file itself is not kept."""
        cloud, message = import_cloud(source=given["file"].name, **given)
        return {"cloud": cloud, "detail": message}

    @post(
        permission="cloudsched.add_vm",
        body=BootSerializer,
        reply={202: VMLifeSerializer(many=True)},
    )
    def boot(self, cloud: Cloud, flavor: str, count: int) -> list[VMLife]:
        """Have the next cycle boot VMs here, whether or not a job waits."""
        return orders.boot(cloud, flavor=flavor, count=count)

    @post(permission="cloudsched.change_cloud")
    def resume(self, cloud: Cloud) -> Cloud:
        """End a cloud's pause or wait, and whatever is held back there after failed boots."""
        orders.resume(cloud)
        return self.get_object()

    @get(permission="cloudsched.view_metadatafile", reply=RenderedFileSerializer(many=True))
    def user_data(self, cloud: Cloud) -> object:
        """The metadata files as a VM on this cloud would get them, with the secrets masked."""
        return preview(cloud)


class FlavorSerializer(PortalSerializer[Flavor]):
    class Meta:
        model = Flavor
        fields = [
            "id",
            "cloud",
            "name",
            "flavor_id",
            "cores",
            "ram",
            "disk",
            "swap",
            "architectures",
        ]


class FlavorViewSet(EditableViewSet[Flavor]):
    serializer_class = FlavorSerializer
    filterset_fields = {
        "cloud": ["exact"],
        "cloud__group": ["exact"],
        "name": ["exact"],
        "cores": ["exact", "gte"],
        "ram": ["exact", "gte"],
    }
    search_fields = ["name", "flavor_id"]

    def perform_destroy(self, instance: Flavor) -> None:
        validate(instance, str(instance))  # a polled cloud's flavors are not ours to edit
        instance.delete()


class VMSerializer(PortalSerializer[VM]):
    life = serializers.PrimaryKeyRelatedField[VMLife](
        read_only=True, allow_null=True, help_text="Null unless the portal booted or adopted it."
    )

    class Meta:
        model = VM
        fields = [
            "id",
            "vmid",
            "name",
            "flavor",
            "foreign",
            "state",
            "status",
            "job_slots",
            "fault",
            "dns_names",
            "machine",
            "has_slots",
            "since",
            "ran_job",
            "target_alias",
            "keep_alive",
            "updater",
            "cores",
            "ram",
            "reported_at",
            "cloud",
            "life",
        ]


class VMViewSet(ReadOnlyViewSet[VM]):
    queryset = VM.objects.select_related("life")
    serializer_class = VMSerializer
    filterset_fields = ["cloud", "cloud__group", "vmid", "name", "state", "foreign", "flavor"]
    search_fields = ["vmid", "name"]

    @post(permission="cloudsched.change_vm")
    def take_over(self, vm: VM) -> VM:
        """Make one of the group's own VMs manual, so that no plan touches it."""
        controls.take_over([vm])
        return vm

    @post(permission="cloudsched.change_vm")
    def hand_back(self, vm: VM) -> VM:
        """Return a manual VM to the scheduler."""
        controls.hand_back([vm])
        return vm

    @post(permission="cloudsched.change_vm")
    def adopt(self, vm: VM) -> VM:
        """Let the portal drain and delete a VM that it did not boot."""
        orders.adopt([vm])
        return vm

    @post(permission="cloudsched.change_vm")
    def retire(self, vm: VM) -> VM:
        """Have one of the portal's VMs drained, and deleted once its jobs have ended."""
        orders.retire([vm])
        return vm

    @post(permission="cloudsched.delete_vm")
    def kill(self, vm: VM) -> VM:
        """Have one of the portal's VMs deleted at once, with any jobs that it is running."""
        orders.kill([vm])
        return vm
