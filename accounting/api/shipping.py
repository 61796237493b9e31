"""The routes that a shipper calls. Its token opens these and no others."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.decorators import action
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.ingest import shipments
from accounting.models.shippers import Shipper
from accounting.sources.shipper.pieces import LogPiece, RecordsPiece
from accounting.sources.shipper.script import SAMPLE_BYTES, own_source
from accounting.tasks.ingest import read_logs
from portal.core.api.errors import TooLarge
from portal.core.models import Token

GZIP_BODY = {"application/gzip": OpenApiTypes.BINARY}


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


class LogPieceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=1000, help_text="The log's path on the host.")
    sample = serializers.IntegerField(
        min_value=0, max_value=SAMPLE_BYTES, help_text="How much of the body is the log's start."
    )
    offset = serializers.IntegerField(
        min_value=0, max_value=2**50, help_text="Where what is new lies in the log."
    )
    is_last = serializers.BooleanField(help_text="The piece reaches the log's present end.")
    stamp = serializers.CharField(max_length=100, allow_blank=True, default="")


class RecordsPieceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=1000, help_text="A database, a folder or sacct.")
    before = BookmarkField()
    after = BookmarkField()
    is_last = serializers.BooleanField(help_text="No more follows in this run.")


class PieceReceiptSerializer(serializers.Serializer[Any]):
    offset = serializers.IntegerField(allow_null=True, help_text="Up to which a log is committed.")
    added = serializers.IntegerField(source="counts.added")
    ce_records = serializers.IntegerField(source="counts.ce_records")
    rejected = serializers.IntegerField(source="counts.rejected")


class PositionsSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    look_back = serializers.IntegerField(help_text="How much a piece repeats before its offset.")
    logs = serializers.ListField(child=serializers.DictField())
    bookmarks = serializers.DictField()


class RunReportSerializer(serializers.Serializer[Any]):
    faults = serializers.ListField(child=serializers.CharField(max_length=1000), max_length=20)
    checksum = serializers.RegexField(
        r"^[0-9a-f]{64}$", default="", help_text="The SHA-256 of the shipper's own file."
    )


class ShippingViewSet(viewsets.ViewSet):
    authentication_classes = [ShipperAuthentication]
    permission_classes = []  # authentication has turned away all but a shipper

    @extend_schema(responses={(200, "text/x-python"): OpenApiTypes.STR})
    @action(detail=False, authentication_classes=[])
    def script(self, request: Request) -> HttpResponse:
        """The shipper itself."""
        return HttpResponse(own_source(), "text/x-python; charset=utf-8")

    @extend_schema(responses=PositionsSerializer)
    @action(detail=False)
    def positions(self, request: Any) -> Response:
        """How far the portal has committed."""
        return Response(shipments.positions(request.auth))

    @extend_schema(
        parameters=[LogPieceSerializer], request=GZIP_BODY, responses=PieceReceiptSerializer
    )
    @action(detail=False, methods=["post"])
    def logs(self, request: Any) -> Response:
        """Store a piece of a log: its start, some bytes before the offset, and what is new."""
        piece = LogPiece(**_query(request, LogPieceSerializer), data=_body(request))
        return Response(PieceReceiptSerializer(shipments.receive_log(request.auth, piece)).data)

    @extend_schema(
        parameters=[RecordsPieceSerializer], request=GZIP_BODY, responses=PieceReceiptSerializer
    )
    @action(detail=False, methods=["post"])
    def records(self, request: Any) -> Response:
        """Store whole records, and move a bookmark past them."""
        piece = RecordsPiece(**_query(request, RecordsPieceSerializer), data=_body(request))
        return Response(PieceReceiptSerializer(shipments.receive_records(request.auth, piece)).data)

    @extend_schema(request=RunReportSerializer, responses={202: OpenApiTypes.OBJECT})
    @action(detail=False, methods=["post"])
    def reports(self, request: Any) -> Response:
        """End a run: say what could not be sent, and have the summaries updated."""
        report = RunReportSerializer(data=request.data)
        report.is_valid(raise_exception=True)
        told = report.validated_data
        shipments.note_report(request.auth, told["faults"], told["checksum"])
        read_logs.request(request.auth.source)
        return Response({}, 202)


def _query(request: Request, kind: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    query = kind(data=request.query_params.dict())
    query.is_valid(raise_exception=True)
    return query.validated_data


def _body(request: Request) -> bytes:
    body = request.stream.read(shipments.MAX_PIECE_BYTES + 1) if request.stream else b""
    if len(body) > shipments.MAX_PIECE_BYTES:
        raise TooLarge(shipments.TOO_LARGE)
    return shipments.decompressed(body)
