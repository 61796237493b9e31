from io import BytesIO
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from crr.api.publications import DifferenceSerializer
from crr.services import importing, sources
from portal.core.api.base import valid_query
from portal.core.errors import Refusal


class ImportOptionsSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(
        required=False,
        help_text="Download the file from here. PORTAL_CRR_IMPORT_HOSTS must allow it.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only report what would change.")
    prune = serializers.BooleanField(
        default=False, help_text="Remove the site's published resources that the file lacks."
    )


class CrrUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class SiteReportSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    is_new = serializers.BooleanField()
    changes = DifferenceSerializer(many=True)


class ImportReportSerializer(serializers.Serializer[Any]):
    sites = SiteReportSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


class ImportView(APIView):
    permission = "crr.import_resource"
    parser_classes = [MultiPartParser]

    @extend_schema(
        parameters=[ImportOptionsSerializer],
        request={
            "application/json": OpenApiTypes.OBJECT,
            "multipart/form-data": CrrUploadSerializer,
        },
        responses=ImportReportSerializer,
    )
    def post(self, request: Request) -> Response:
        """Store all of a CRR file or none of it. Send it as the body, as `file`, or by `url`."""
        options = valid_query(ImportOptionsSerializer, request)
        url = options.pop("url", None)
        source = sources.from_url(url) if url else _sent_file(request)
        report = importing.import_file(source, **options)
        return Response(ImportReportSerializer(report).data)


def _sent_file(request: Request) -> sources.Source:
    if not request.content_type.startswith("multipart/"):
        return sources.from_stream("request body", request.stream or BytesIO())
    file = request.FILES.get("file")
    if file is None or len(request.data) > 1:
        raise Refusal('Send one part, named "file". Options go in the query string.')
    return sources.from_stream(str(file), file)
