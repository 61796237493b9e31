from io import BytesIO
from typing import Any

from rest_framework import serializers
from rest_framework.views import APIView

from cloudsched.snapshots.importing import import_snapshot
from portal.core.api.routes import operation


class ImportedSnapshotSerializer(serializers.Serializer[Any]):
    groups = serializers.IntegerField()
    clouds = serializers.IntegerField()
    flavors = serializers.IntegerField()
    vms = serializers.IntegerField()
    jobs = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class ImportView(APIView):
    permission = "cloudsched.import_snapshot"

    @operation(body=dict, reply=ImportedSnapshotSerializer)
    def post(self) -> object:
        """Store the snapshot file that is the body: all of it, or nothing."""
        return import_snapshot(self.request.stream or BytesIO(), "request body")
