from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request

from accounting.models.shippers import Shipper
from accounting.sources.shipper.installing import is_out_of_date, issue_token
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.routes import post


class ShipperSerializer(PortalSerializer[Shipper]):
    is_out_of_date = serializers.SerializerMethodField(
        help_text="The host last ran another shipper than the portal now hands out."
    )

    class Meta:
        model = Shipper
        fields = [
            "id",
            "source",
            "host",
            "paths",
            "sends_inventory",
            "created_at",
            "last_report_at",
            "last_error",
            "is_out_of_date",
        ]

    def get_is_out_of_date(self, shipper: Shipper) -> bool:
        return is_out_of_date(shipper)


class NewShipperSerializer(ShipperSerializer):
    install = serializers.CharField(
        read_only=True, help_text="The lines to run on the host. They hold its token."
    )

    class Meta(ShipperSerializer.Meta):
        fields = [*ShipperSerializer.Meta.fields, "install"]

    def create(self, validated_data: dict[str, Any]) -> Shipper:
        return _with_new_token(Shipper(**validated_data), self.context["request"])


@extend_schema_view(create=extend_schema(description="The reply has the token, for the only time."))
class ShipperViewSet(EditableViewSet[Shipper]):
    queryset = Shipper.objects.all()
    filterset_fields = ["source", "host"]
    search_fields = ["host"]

    def get_serializer_class(self) -> type[ShipperSerializer]:
        return NewShipperSerializer if self.action in ("create", "token") else ShipperSerializer

    @post(permission="accounting.change_shipper")
    def token(self, shipper: Shipper) -> Shipper:
        """Give the shipper a new token. The old one stops working."""
        return _with_new_token(shipper, self.request)


def _with_new_token(shipper: Any, request: Request) -> Shipper:
    shipper.install = issue_token(shipper, request._request)
    return shipper
