from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.services import uploads
from accounting.services.retry import forget, retry_rejected
from accounting.tasks.ingest import read_logs, update_summaries
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.errors import TooLarge
from portal.core.api.tasks import TaskRunSerializer

MULTIPART_OVERHEAD = 10_000


def reading_requested(source: LogSource) -> Response:
    return Response(TaskRunSerializer(read_logs.request(source)).data, 202)


class LogSourceSerializer(PortalSerializer[LogSource]):
    class Meta:
        model = LogSource
        fields = "__all__"


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text=uploads.DESCRIPTION)


class LogSourceViewSet(EditableViewSet[LogSource]):
    queryset = LogSource.objects.all()
    serializer_class = LogSourceSerializer
    filterset_fields = ["site", "name", "format", "enabled"]
    search_fields = ["name", "paths"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def read(self, request: Request, **_: Any) -> Response:
        """Read what is new in the source's logs now."""
        return reading_requested(self.get_object())

    @extend_schema(request=UploadSerializer, responses={202: TaskRunSerializer})
    @action(
        detail=True,
        methods=["post"],
        permission="accounting.upload_log",
        parser_classes=[MultiPartParser],
    )
    def upload(self, request: Request, **_: Any) -> Response:
        """Send a batch log or a CE log. Sending one twice, or again once it has grown, is safe."""
        source = self.get_object()
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > uploads.MAX_UPLOAD_BYTES + MULTIPART_OVERHEAD:
            raise TooLarge(uploads.TOO_LARGE)
        form = UploadSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        uploads.receive(source, form.validated_data["file"])
        return reading_requested(source)


class LogFileSerializer(PortalSerializer[LogFile]):
    class Meta:
        model = LogFile
        exclude = ["head_digest", "tail_digest", "stamps"]


class LogFileViewSet(ReadOnlyViewSet[LogFile]):
    queryset = LogFile.objects.all()
    serializer_class = LogFileSerializer
    filterset_fields = {"source": ["exact"], "is_ce_log": ["exact"], "rejected": ["gte"]}
    search_fields = ["path"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def reread(self, request: Request, **_: Any) -> Response:
        """Forget the file's counts and read it from its start. Its jobs stay, and count once."""
        file = self.get_object()
        forget(file)
        return reading_requested(file.source)


class RejectedRecordSerializer(PortalSerializer[RejectedRecord]):
    path = serializers.CharField(source="file.path")

    class Meta:
        model = RejectedRecord
        fields = ["id", "file", "path", "line", "reason", "text", "rejected_at"]
        extra_kwargs = {name: {"required": False} for name in ("reason", "text")}


class RejectedRecordViewSet(ReadOnlyViewSet[RejectedRecord]):
    queryset = RejectedRecord.objects.select_related("file")
    serializer_class = RejectedRecordSerializer
    personal_fields = ["reason", "text"]
    filterset_fields = ["file", "file__source"]
    search_fields = ["file__path", "reason", "text"]

    @extend_schema(
        request=None, responses=inline_serializer("Retry", {"passed": serializers.BooleanField()})
    )
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def retry(self, request: Request, **_: Any) -> Response:
        """Read the record again. If it passes, it is no longer a rejected record."""
        record = RejectedRecord.objects.filter(pk=self.get_object().pk)
        return Response({"passed": bool(retry_rejected(record, then=update_summaries.request))})
