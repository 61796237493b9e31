from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.source_corrections import SourceCorrections
from accounting.models import LogSource
from accounting.tasks.ingest import read_logs
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.tasks import TaskRunSerializer, started


def reading_requested(source: LogSource) -> Response:
    return started(read_logs.request(source))


class LogSourceSerializer(PortalSerializer[LogSource]):
    class Meta:
        model = LogSource
        fields = [
            "id",
            "site",
            "name",
            "format",
            "paths",
            "time_zone",
            "cluster",
            "submit_host",
            "is_virtual",
            "enabled",
            "last_read_at",
            "last_job_at",
            "last_error",
            "unfinished",
        ]


class LogSourceViewSet(SourceCorrections, EditableViewSet[LogSource]):
    queryset = LogSource.objects.all()
    serializer_class = LogSourceSerializer
    filterset_fields = ["site", "name", "format", "enabled"]
    search_fields = ["name", "paths"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def read(self, request: Request, **_: Any) -> Response:
        """Read what is new in the source's logs now."""
        return reading_requested(self.get_object())
