"""Resources, shares and access points, with the check that no edit overwrites another."""

from typing import Any

from django.db import models
from rest_framework import serializers

from crr.domain.entries import ACCESS_POINT, RESOURCE, SHARE, Kind
from crr.models import AccessPoint, Publication, Resource, Share
from crr.services import editing
from portal.core.api.base import PortalSerializer

_PARTS: dict[str, Any] = {
    "many": True,
    "required": False,
    "max_length": 1_000,
    "help_text": "All of them, in order. They are matched to the stored ones by name.",
}


def _entry_fields(kind: Kind) -> list[str]:
    return ["name", *(attribute.field for attribute in kind.attributes), "own_keys"]


def _version_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        required=False,
        min_value=1,
        help_text="The version of the resource that you read. If it has changed since, the reply "
        "is 409. A PUT needs it, and so does a PATCH that replaces shares or access points.",
    )


class EntrySerializer(PortalSerializer[Any]):
    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        if not isinstance(model_field, models.JSONField):
            return super().build_standard_field(field_name, model_field)
        options = {"required": False, "help_text": model_field.help_text}
        if model_field.default is list:
            return serializers.ListField, options | {"child": serializers.CharField()}
        return serializers.DictField, options

    def check_version(self, resource: Resource, given: int | None, field: str) -> None:
        if given is not None:
            resource.expect_version(given)
        elif self.instance and self.replaces_unseen_values():
            raise serializers.ValidationError({field: "Send the version that you read."})

    def replaces_unseen_values(self) -> bool:
        return not self.partial


class NestedShareSerializer(EntrySerializer):
    class Meta:
        model = Share
        fields = ["id", *_entry_fields(SHARE)]


class NestedAccessPointSerializer(EntrySerializer):
    class Meta:
        model = AccessPoint
        fields = ["id", *_entry_fields(ACCESS_POINT)]


class ResourceSerializer(EntrySerializer):
    site_name = serializers.CharField(source="site.name", read_only=True)
    version = _version_field()
    shares = NestedShareSerializer(**_PARTS)
    access_points = NestedAccessPointSerializer(**_PARTS)

    class Meta:
        model = Resource
        fields = [
            *("id", "site", "site_name", "version", "is_draft", "position"),
            *_entry_fields(RESOURCE),
            *("shares", "access_points"),
        ]

    def replaces_unseen_values(self) -> bool:
        return not self.partial or bool({"shares", "access_points"} & self.initial_data.keys())

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        version = attrs.pop("version", None)
        if self.instance:
            self.check_version(self.instance, version, "version")
        return super().validate(attrs)

    def save(self, **kwargs: Any) -> Resource:
        shares, points = (
            None
            if (rows := self.validated_data.pop(key, None)) is None
            else [model(**row).as_entry() for row in rows]
            for key, model in (("shares", Share), ("access_points", AccessPoint))
        )
        resource = super().save(**kwargs)
        editing.replace_parts(resource, shares, points)
        return resource


class PartSerializer(EntrySerializer):
    resource_version = _version_field()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not self.instance:
            Publication.objects.lock(attrs["resource"].site_id)
            attrs["resource"].refresh_from_db()
        elif attrs.get("resource", self.instance.resource) != self.instance.resource:
            raise serializers.ValidationError({"resource": "It cannot move to another resource."})
        else:
            attrs["resource"] = self.instance.resource
        self.check_version(
            attrs["resource"], attrs.pop("resource_version", None), "resource_version"
        )
        return super().validate(attrs)


class ShareSerializer(PartSerializer):
    class Meta:
        model = Share
        fields = ["id", "resource", "resource_version", "position", *_entry_fields(SHARE)]

    def update(self, share: Share, validated_data: dict[str, Any]) -> Share:
        editing.follow_shares(share.resource, {share.name: validated_data.get("name", share.name)})
        return super().update(share, validated_data)


class AccessPointSerializer(PartSerializer):
    class Meta:
        model = AccessPoint
        fields = ["id", "resource", "resource_version", "position", *_entry_fields(ACCESS_POINT)]
