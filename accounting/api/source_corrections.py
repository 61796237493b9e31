"""The routes that a log source gains for putting its jobs right."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.forgetting import FORGET_RESPONSES, ForgetOptions, forget_or_plan
from accounting.api.plans import Options, SentencesSerializer
from accounting.api.uploads import Uploading
from accounting.corrections.moving import plan_change
from accounting.corrections.scope import Scope
from accounting.models.corrections import MAY_FORGET
from accounting.tasks.corrections import request_forgetting, request_move
from portal.core.api.tasks import TaskRunSerializer, started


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


class SourceCorrections(Uploading):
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
        query = DeleteQuery(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        if not query.validated_data["forget_jobs"]:
            return super().destroy(request, *args, **kwargs)
        source = self.get_object()
        return started(request_forgetting(Scope(source.site, source), delete_source=True))
