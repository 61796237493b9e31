from typing import Any

from rest_framework import serializers

from accounting.api.plans import CHANGE_SOURCE, REPLACE_REPLIES, ReplaceOptions
from accounting.corrections.retry import reread, retry_rejected
from accounting.ingest.dry_runs import plan_rereading
from accounting.models import LogFile, RejectedRecord
from accounting.tasks.ingest import read_logs, update_summaries
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import post
from portal.core.api.tasks import started


class LogFileSerializer(PortalSerializer[LogFile]):
    class Meta:
        model = LogFile
        fields = [
            "id",
            "source",
            "path",
            "host",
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
    queryset = LogFile.objects.defer("context")
    serializer_class = LogFileSerializer
    filterset_fields = {"source": ["exact"], "is_ce_log": ["exact"], "rejected": ["gte"]}
    search_fields = ["path"]

    @post(permission=CHANGE_SOURCE, body=ReplaceOptions, reply=REPLACE_REPLIES)
    def reread(self, file: LogFile, replace: bool, dry_run: bool) -> object:
        """Read the file again from its start. Its jobs stay, and count once."""
        if dry_run:
            return plan_rereading(file, replace=replace)
        reread(file, replace=replace)
        return started(read_logs.request(file.source))


class RejectedRecordSerializer(PortalSerializer[RejectedRecord]):
    path = serializers.CharField(source="file.path")

    class Meta:
        model = RejectedRecord
        fields = ["id", "file", "path", "line", "reason", "text", "rejected_at"]
        extra_kwargs = {name: {"required": False} for name in ("reason", "text")}


class RetrySerializer(serializers.Serializer[Any]):
    passed = serializers.BooleanField()


class RejectedRecordViewSet(ReadOnlyViewSet[RejectedRecord]):
    queryset = RejectedRecord.objects.select_related("file").defer("file__context")
    serializer_class = RejectedRecordSerializer
    personal_fields = ["reason", "text"]
    filterset_fields = ["file", "file__source"]
    search_fields = ["file__path", "reason", "text"]

    @post(permission=CHANGE_SOURCE, reply=RetrySerializer)
    def retry(self, record: RejectedRecord) -> dict[str, bool]:
        """Read the record again. If it passes, it is no longer a rejected record."""
        records = RejectedRecord.objects.filter(pk=record.pk)
        return {"passed": bool(retry_rejected(records, then=update_summaries.request))}
