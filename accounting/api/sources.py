from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.forgetting import FORGET_REPLIES, ForgetOptions, forget_or_plan
from accounting.api.plans import (
    CHANGE_SOURCE,
    REPLACE_REPLIES,
    Options,
    ReplaceOptions,
    SentencesSerializer,
)
from accounting.corrections.move_plans import plan_change, plan_site_move
from accounting.corrections.scope import Scope
from accounting.ingest.dry_runs import plan_upload
from accounting.models import LogSource
from accounting.models.corrections import MAY_CHANGE_SITE, MAY_FORGET, MAY_REPLACE
from accounting.sources.files import uploads
from accounting.tasks.corrections import request_forgetting, request_move, request_site_move
from accounting.tasks.ingest import read_logs
from portal.core.api.base import EditableViewSet, PortalSerializer, valid
from portal.core.api.errors import TooLarge
from portal.core.api.routes import post
from portal.core.api.tasks import STARTED, started
from portal.core.models import Site, TaskRun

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


class SiteMoveOptions(Options):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all(), help_text="The new one.")


class TriedMoveSerializer(SentencesSerializer):
    merged = serializers.IntegerField(allow_null=True, help_text="Jobs that are there already.")
    is_partial = serializers.BooleanField(
        help_text="The move is too large to try, so its counts are upper bounds or null."
    )


class MovePlanSerializer(TriedMoveSerializer):
    jobs_to_zone = serializers.IntegerField(source="moved.jobs_to_zone")
    jobs_to_cluster = serializers.IntegerField(source="moved.jobs_to_cluster")
    ce_records = serializers.IntegerField(source="moved.ce_records_to_cluster")
    kept = serializers.IntegerField(
        allow_null=True, help_text="Jobs that keep their times, as they would enter a frozen month."
    )


class SiteMovePlanSerializer(TriedMoveSerializer):
    jobs = serializers.IntegerField(source="moved.jobs_to_site")
    ce_records = serializers.IntegerField(source="moved.ce_records_to_site")


SITE_MOVE_REPLIES = {200: SiteMovePlanSerializer, **STARTED}
MOVE_REPLIES = {200: MovePlanSerializer, **STARTED}


class DeleteQuery(serializers.Serializer[Any]):
    forget_jobs = serializers.BooleanField(
        default=False, help_text="Forget its jobs and CE records first, in a task."
    )


class LogSourceViewSet(EditableViewSet[LogSource]):
    serializer_class = LogSourceSerializer
    filterset_fields = ["site", "name", "format", "enabled"]
    search_fields = ["name", "paths"]

    @post(permission=CHANGE_SOURCE, reply=STARTED)
    def read(self, source: LogSource) -> TaskRun:
        """Read what is new in the source's logs now."""
        return read_logs.request(source)

    @post(
        permission="accounting.upload_log",
        parser_classes=[MultiPartParser],
        body={"multipart/form-data": UploadSerializer},
        reply=REPLACE_REPLIES,
    )
    def upload(self, source: LogSource) -> object:
        """Send batch logs and CE logs. Sending one twice, or again once it has grown, is safe."""
        request = self.request
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > uploads.MAX_UPLOAD_BYTES + MULTIPART_OVERHEAD:
            raise TooLarge(uploads.TOO_LARGE)
        asked = valid(UploadSerializer, request.data, request)
        if (asked["replace"] or asked["dry_run"]) and not request.user.has_perm(MAY_REPLACE):
            raise PermissionDenied(f"To replace jobs, you need the permission {MAY_REPLACE}.")
        token = uploads.keep(source, request.FILES.getlist("file"))
        if not asked["dry_run"]:
            uploads.confirm(source, token, replace=asked["replace"])
            return started(read_logs.request(source))
        logs = uploads.unconfirmed(source, token)
        try:
            return plan_upload(source, token, replace=asked["replace"])
        finally:
            uploads.discard(logs)

    @post(permission=MAY_FORGET, body=ForgetOptions, reply=FORGET_REPLIES)
    def forget(self, source: LogSource, dry_run: bool, month: date | None = None) -> object:
        """Remove the source's jobs and CE records, and save a copy that can be read back."""
        return forget_or_plan(Scope(source.site, source, month), dry_run)

    @post(permission=CHANGE_SOURCE, body=MoveOptions, reply=MOVE_REPLIES)
    def move(self, source: LogSource, dry_run: bool, **to: Any) -> object:
        """Give the source another time zone or cluster, and move all that it has stored."""
        return plan_change(source, **to) if dry_run else started(request_move(source, **to))

    @post(permission=MAY_CHANGE_SITE, body=SiteMoveOptions, reply=SITE_MOVE_REPLIES)
    def move_to_site(self, source: LogSource, site: Site, dry_run: bool) -> object:
        """Give the source to another site, with its jobs, CE records, files and shippers."""
        return plan_site_move(source, site) if dry_run else started(request_site_move(source, site))

    @extend_schema(parameters=[DeleteQuery], responses={**STARTED, 204: None})
    def destroy(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Delete the source and its shippers. Its jobs stay, unless `forget_jobs` is set."""
        if not valid(DeleteQuery, request.query_params, request)["forget_jobs"]:
            return super().destroy(request, *args, **kwargs)
        source = self.get_object()
        return started(request_forgetting(Scope(source.site, source), delete_source=True))
