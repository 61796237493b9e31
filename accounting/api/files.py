from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.plans import ReplaceOptions, ReplacePlanSerializer
from accounting.corrections.replacing import plan_replacing_file
from accounting.corrections.retry import refuse_if_not_kept, reread, retry_rejected
from accounting.models import LogFile, RejectedRecord
from accounting.tasks.ingest import read_logs, update_summaries
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.tasks import TaskRunSerializer, started


class LogFileSerializer(PortalSerializer[LogFile]):
    class Meta:
        model = LogFile
        fields = [
            "id",
            "source",
            "path",
            "is_ce_log",
            "read",
            "stored",
            "duplicates",
            "skipped",
            "rejected",
            "frozen",
            "lines",
            "bytes_read",
            "bytes_waiting",
            "read_at",
            "rewound",
        ]


class LogFileViewSet(ReadOnlyViewSet[LogFile]):
    queryset = LogFile.objects.all()
    serializer_class = LogFileSerializer
    filterset_fields = {"source": ["exact"], "is_ce_log": ["exact"], "rejected": ["gte"]}
    search_fields = ["path"]

    @extend_schema(
        request=ReplaceOptions, responses={200: ReplacePlanSerializer, 202: TaskRunSerializer}
    )
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def reread(self, request: Request, **_: Any) -> Response:
        """Read the file again from its start. Its jobs stay, and count once."""
        file, asked = self.get_object(), ReplaceOptions.read(request)
        if asked["dry_run"]:
            refuse_if_not_kept(file)
            return Response(ReplacePlanSerializer(plan_replacing_file(file)).data)
        reread(file, replace=asked["replace"])
        return started(read_logs.request(file.source))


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
