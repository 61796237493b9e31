"""The routes that a shipper calls. Its token opens these and no others."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import serializers, viewsets
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.inventories import InventorySerializer
from accounting.ingest import shipments
from accounting.models.shippers import Shipper
from accounting.sources.shipper.pieces import LogPiece, RecordsPiece
from accounting.sources.shipper.script import SAMPLE_BYTES, own_source
from accounting.tasks.ingest import read_logs
from portal.core.api.errors import TooLarge
from portal.core.api.routes import get, post
from portal.core.models import Token

GZIP_BODY = {"application/gzip": bytes}


class ShipperAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Shipper]:
        key = get_authorization_header(request).decode("latin-1").rpartition(" ")[2]
        shippers = Shipper.objects.filter(digest=Token.digest_of(key))
        if shipper := shippers.select_related("source__site").first():
            return AnonymousUser(), shipper
        raise AuthenticationFailed(
            "This is not the token of a shipper. Make a new one on the shipper's page."
        )

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class ShipperScheme(OpenApiAuthenticationExtension):
    target_class = ShipperAuthentication
    name = "shipperToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class BookmarkField(serializers.JSONField):
    """A small object of numbers and short words, which only the shipper makes sense of."""

    def __init__(self) -> None:
        super().__init__(binary=True)

    def to_internal_value(self, data: Any) -> Any:
        bookmark = super().to_internal_value(data) if len(data) <= 500 else None
        if not isinstance(bookmark, dict) or not all(
            key.isalnum() and (isinstance(value, int | str) and str(value).isalnum())
            for key, value in bookmark.items()
        ):
            self.fail("invalid")
        return bookmark


class _ExactQuery(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # Read as a form, a query that lacks `is_last` would pass as false.
        return super().to_internal_value(data.dict())


class LogPieceSerializer(_ExactQuery):
    name = serializers.CharField(max_length=1000, help_text="The log's path on the host.")
    sample = serializers.IntegerField(
        min_value=0, max_value=SAMPLE_BYTES, help_text="How much of the body is the log's start."
    )
    offset = serializers.IntegerField(
        min_value=0, max_value=2**50, help_text="Where what is new lies in the log."
    )
    is_last = serializers.BooleanField(help_text="The piece reaches the log's present end.")
    stamp = serializers.CharField(max_length=100, allow_blank=True, default="")
    file = serializers.IntegerField(
        min_value=1, max_value=2**50, required=False, help_text="The log's id, if it is known."
    )
    has_stopped = serializers.BooleanField(default=False, help_text="It is not expected to grow.")
    is_cut_short = serializers.BooleanField(
        default=False, help_text="It is from an archive that stops early."
    )


class RecordsPieceSerializer(_ExactQuery):
    name = serializers.CharField(max_length=1000, help_text="A database, a folder or sacct.")
    before = BookmarkField()
    after = BookmarkField()
    is_last = serializers.BooleanField(help_text="No more follows in this run.")


class PieceReceiptSerializer(serializers.Serializer[Any]):
    offset = serializers.IntegerField(allow_null=True, help_text="Up to which a log is committed.")
    next_offset = serializers.IntegerField(
        allow_null=True, help_text="From where to send it next, unless all of it has been seen."
    )
    log = serializers.DictField(allow_null=True, help_text="What the log is now known by.")
    added = serializers.IntegerField(source="counts.added")
    ce_records = serializers.IntegerField(source="counts.ce_records")
    rejected = serializers.IntegerField(source="counts.rejected")


class PositionsSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    look_back = serializers.IntegerField(help_text="How much a piece repeats before its offset.")
    logs = serializers.ListField(child=serializers.DictField())
    corrected = serializers.ListField(
        child=serializers.CharField(), help_text="The logs that are to replace stored jobs."
    )
    bookmarks = serializers.DictField()
    wants_inventory = serializers.BooleanField(help_text="The source has none of the last day.")


class RunReportSerializer(serializers.Serializer[Any]):
    faults = serializers.ListField(child=serializers.CharField(max_length=1000), max_length=20)
    checksum = serializers.RegexField(
        r"^[0-9a-f]{64}$", default="", help_text="The SHA-256 of the shipper's own file."
    )


class ShippingViewSet(viewsets.ViewSet):
    authentication_classes = [ShipperAuthentication]
    permission_classes = []  # authentication has turned away all but a shipper
    pagination_class = None
    request: Any  # its `auth` is the shipper

    @get(detail=False, authentication_classes=[], reply={(200, "text/x-python"): str})
    def script(self) -> HttpResponse:
        """The shipper itself."""
        return HttpResponse(own_source(), "text/x-python; charset=utf-8")

    @get(detail=False, reply=PositionsSerializer)
    def positions(self) -> Response:
        """How far the portal has committed."""
        return Response(shipments.positions(self.request.auth))

    @post(detail=False, query=LogPieceSerializer, body=GZIP_BODY, reply=PieceReceiptSerializer)
    def logs(self, **piece: Any) -> object:
        """Store a piece of a log: its start, some bytes before the offset, and what is new."""
        return shipments.receive_log(self.request.auth, LogPiece(**piece, data=_body(self.request)))

    @post(detail=False, query=RecordsPieceSerializer, body=GZIP_BODY, reply=PieceReceiptSerializer)
    def records(self, **query: Any) -> object:
        """Store whole records, and move a bookmark past them."""
        piece = RecordsPiece(**query, data=_body(self.request))
        return shipments.receive_records(self.request.auth, piece)

    @post(detail=False, body=GZIP_BODY, reply=InventorySerializer)
    def inventory(self) -> object:
        """Store what scontrol or condor_status has printed."""
        return shipments.receive_inventory(self.request.auth, _compressed_body(self.request))

    @post(detail=False, body=RunReportSerializer, reply={202: dict})
    def reports(self, faults: list[str], checksum: str) -> Response:
        """End a run: say what could not be sent, and have the summaries updated."""
        shipments.note_report(self.request.auth, faults, checksum)
        read_logs.request(self.request.auth.source)
        return Response({}, 202)


def _body(request: Request) -> bytes:
    return shipments.decompressed(_compressed_body(request))


def _compressed_body(request: Request) -> bytes:
    body = request.stream.read(shipments.MAX_PIECE_BYTES + 1) if request.stream else b""
    if len(body) > shipments.MAX_PIECE_BYTES:
        raise TooLarge(shipments.TOO_LARGE)
    return body
