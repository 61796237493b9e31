"""The route by which logs are uploaded to a source."""

from typing import TYPE_CHECKING, Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.plans import ReplaceOptions, ReplacePlanSerializer
from accounting.corrections.replacing import plan_replacing
from accounting.models import LogSource
from accounting.models.corrections import MAY_REPLACE
from accounting.sources.files import uploads
from accounting.tasks.ingest import read_logs
from portal.core.api.errors import TooLarge
from portal.core.api.tasks import TaskRunSerializer, started

if TYPE_CHECKING:
    from portal.core.api.base import EditableViewSet

    _Base = EditableViewSet[LogSource]
else:
    _Base = object

MULTIPART_OVERHEAD = 10_000


class UploadSerializer(ReplaceOptions):
    file = serializers.FileField(help_text=f"It may be repeated. {uploads.DESCRIPTION}")


class Uploading(_Base):
    @extend_schema(
        request=UploadSerializer, responses={200: ReplacePlanSerializer, 202: TaskRunSerializer}
    )
    @action(
        detail=True,
        methods=["post"],
        permission="accounting.upload_log",
        parser_classes=[MultiPartParser],
    )
    def upload(self, request: Request, **_: Any) -> Response:
        """Send batch logs and CE logs. Sending one twice, or again once it has grown, is safe."""
        source = self.get_object()
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > uploads.MAX_UPLOAD_BYTES + MULTIPART_OVERHEAD:
            raise TooLarge(uploads.TOO_LARGE)
        asked = UploadSerializer.read(request)
        if (asked["replace"] or asked["dry_run"]) and not request.user.has_perm(MAY_REPLACE):
            raise PermissionDenied(f"To replace jobs, you need the permission {MAY_REPLACE}.")
        token = uploads.keep(source, request.FILES.getlist("file"))
        if not asked["dry_run"]:
            uploads.confirm(source, token, replace=asked["replace"])
            return started(read_logs.request(source))
        logs = uploads.unconfirmed(source, token)
        try:
            return Response(ReplacePlanSerializer(plan_replacing(source, logs)).data)
        finally:
            uploads.discard(logs)
