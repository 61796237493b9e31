"""The lives and the hours of the VMs that the portal has booted or adopted."""

from typing import Any

from rest_framework import serializers

from cloudsched.models import VMHours, VMLife
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet


class VMEventSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    text = serializers.CharField()


class VMLifeSerializer(PortalSerializer[VMLife]):
    state = serializers.CharField(
        help_text="Its VM's state, or requested, deleting, failed or gone."
    )
    events = VMEventSerializer(many=True)

    class Meta:
        model = VMLife
        fields = [
            "id",
            "cloud",
            "vm",
            "vmid",
            "name",
            "state",
            "origin",
            "flavor",
            "image",
            "network",
            "target_alias",
            "began_at",
            "joined_at",
            "marked_at",
            "ended_at",
            "error",
            "seconds",
            "busy_seconds",
            "events",
        ]


class VMLifeViewSet(ReadOnlyViewSet[VMLife]):
    queryset = VMLife.objects.select_related("vm")
    serializer_class = VMLifeSerializer
    filterset_fields = {
        "cloud": ["exact"],
        "cloud__group": ["exact"],
        "origin": ["exact"],
        "has_failed": ["exact"],
        "ended_at": ["isnull", "gte"],
    }
    search_fields = ["vmid", "name"]


class VMHoursSerializer(PortalSerializer[VMHours]):
    group_name = serializers.CharField(source="cloud.group.name")
    cloud_name = serializers.CharField(source="cloud.name")
    hours = serializers.FloatField()
    busy_hours = serializers.FloatField(help_text="Those in which a VM ran at least one job.")
    busy_percent = serializers.FloatField()

    class Meta:
        model = VMHours
        fields = [
            "id",
            "cloud",
            "group_name",
            "cloud_name",
            "month",
            "hours",
            "busy_hours",
            "busy_percent",
        ]


class VMHoursViewSet(ReadOnlyViewSet[VMHours]):
    queryset = VMHours.objects.select_related("cloud__group")
    serializer_class = VMHoursSerializer
    filterset_fields = ["cloud", "cloud__group", "month"]
    search_fields = ["cloud__name", "cloud__group__name"]
