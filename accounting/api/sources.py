from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.forgetting import FORGET_RESPONSES, ForgetOptions, forget_or_plan
from accounting.api.plans import Options, ReplaceOptions, ReplacePlanSerializer, SentencesSerializer
from accounting.corrections.moving import plan_change
from accounting.corrections.replacing import plan_replacing
from accounting.corrections.scope import Scope
from accounting.models import LogSource
from accounting.models.corrections import MAY_FORGET, MAY_REPLACE
from accounting.sources.files import uploads
from accounting.tasks.corrections import request_forgetting, request_move
from accounting.tasks.ingest import read_logs
from portal.core.api.base import EditableViewSet, PortalSerializer, valid_query
from portal.core.api.errors import TooLarge
from portal.core.api.tasks import TaskRunSerializer, started

MULTIPART_OVERHEAD = 10_000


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


class UploadSerializer(ReplaceOptions):
    file = serializers.FileField(help_text=f"It may be repeated. {uploads.DESCRIPTION}")


class MoveOptions(Options):
    time_zone = serializers.CharField(required=False)
    cluster = serializers.CharField(required=False, allow_blank=True)


class MovePlanSerializer(SentencesSerializer):
    jobs_to_zone = serializers.IntegerField()
    jobs_to_cluster = serializers.IntegerField()
    ce_records = serializers.IntegerField()


class DeleteQuery(serializers.Serializer[Any]):
    forget_jobs = serializers.BooleanField(
        default=False, help_text="Forget its jobs and CE records first, in a task."
    )


class LogSourceViewSet(EditableViewSet[LogSource]):
    queryset = LogSource.objects.all()
    serializer_class = LogSourceSerializer
    filterset_fields = ["site", "name", "format", "enabled"]
    search_fields = ["name", "paths"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def read(self, request: Request, **_: Any) -> Response:
        """Read what is new in the source's logs now."""
        return started(read_logs.request(self.get_object()))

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

    @extend_schema(request=ForgetOptions, responses=FORGET_RESPONSES)
    @action(detail=True, methods=["post"], permission=MAY_FORGET)
    def forget(self, request: Request, **_: Any) -> Response:
        """Remove the source's jobs and CE records, and save a copy that can be read back."""
        source = self.get_object()
        return forget_or_plan(source.site, source, ForgetOptions.read(request))

    @extend_schema(request=MoveOptions, responses={200: MovePlanSerializer, 202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="accounting.change_logsource")
    def move(self, request: Request, **_: Any) -> Response:
        """Give the source another time zone or cluster, and move all that it has stored."""
        source, asked = self.get_object(), MoveOptions.read(request)
        if asked.pop("dry_run"):
            return Response(asdict(plan_change(source, **asked)))
        return started(request_move(source, **asked))

    @extend_schema(parameters=[DeleteQuery], responses={202: TaskRunSerializer, 204: None})
    def destroy(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Delete the source. Its jobs and CE records stay, unless `forget_jobs` is set."""
        if not valid_query(DeleteQuery, request)["forget_jobs"]:
            return super().destroy(request, *args, **kwargs)
        source = self.get_object()
        return started(request_forgetting(Scope(source.site, source), delete_source=True))
