from io import BytesIO
from typing import Any

from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from crr.api.publications import DifferenceSerializer
from crr.services import importing, sources
from portal.core.api.routes import DryRunQuery, operation
from portal.core.errors import Refusal


class ImportOptionsSerializer(DryRunQuery):
    url = serializers.CharField(
        required=False,
        help_text="Download the file from here. PORTAL_CRR_IMPORT_HOSTS must allow it.",
    )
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

    @operation(
        query=ImportOptionsSerializer,
        body={"application/json": dict, "multipart/form-data": CrrUploadSerializer},
        reply=ImportReportSerializer,
    )
    def post(self, dry_run: bool, prune: bool, url: str = "") -> object:
        """Store all of a CRR file or none of it. Send it as the body, as `file`, or by `url`."""
        source = sources.from_url(url) if url else _sent_file(self.request)
        return importing.import_file(source, dry_run=dry_run, prune=prune)


def _sent_file(request: Request) -> sources.Source:
    if not request.content_type.startswith("multipart/"):
        return sources.from_stream("request body", request.stream or BytesIO())
    file = request.FILES.get("file")
    if file is None or len(request.data) > 1:
        raise Refusal('Send one part, named "file". Options go in the query string.')
    return sources.from_stream(str(file), file)
