from dataclasses import asdict
from io import BytesIO
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cloudsched.snapshots.importing import import_snapshot


class ImportedSnapshotSerializer(serializers.Serializer[Any]):
    groups = serializers.IntegerField()
    clouds = serializers.IntegerField()
    flavors = serializers.IntegerField()
    vms = serializers.IntegerField()
    jobs = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class ImportView(APIView):
    permission = "cloudsched.import_snapshot"

    @extend_schema(request=OpenApiTypes.OBJECT, responses=ImportedSnapshotSerializer)
    def post(self, request: Request) -> Response:
        """Store the snapshot file that is the body: all of it, or nothing."""
        return Response(asdict(import_snapshot(request.stream or BytesIO(), "request body")))
