from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.models import Schedule, TaskRun
from portal.core.services.tasks import run_again, run_now


class TaskRunSerializer(PortalSerializer[TaskRun]):
    requested_by = serializers.CharField(source="requested_by.username", allow_null=True)

    class Meta:
        model = TaskRun
        fields = [
            *("id", "requested_by", "task", "subject_id", "subject", "status", "attempts"),
            *("progress", "result", "log", "requested_at", "due_at", "started_at", "finished_at"),
        ]


def started(run: TaskRun) -> Response:
    return Response(TaskRunSerializer(run).data, 202)


class TaskRunViewSet(ReadOnlyViewSet[TaskRun]):
    queryset = TaskRun.objects.select_related("requested_by")
    serializer_class = TaskRunSerializer
    filterset_fields = ["task", "status", "subject"]
    search_fields = ["task", "subject", "result"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="core.run_task")
    def retry(self, request: Request, **_: Any) -> Response:
        """Run the same task on the same subject again."""
        return started(run_again(self.get_object()))


class ScheduleSerializer(PortalSerializer[Schedule]):
    class Meta:
        model = Schedule
        fields = ["id", "task", "enabled", "interval_seconds", "next_run_at", "last_run_at"]


class ScheduleViewSet(mixins.UpdateModelMixin, ReadOnlyViewSet[Schedule]):
    queryset = Schedule.objects.all()
    serializer_class = ScheduleSerializer
    filterset_fields = ["task", "enabled"]

    @extend_schema(request=None, responses={202: TaskRunSerializer(many=True)}, filters=False)
    @action(detail=True, methods=["post"], permission="core.run_task", pagination_class=None)
    def run(self, request: Request, **_: Any) -> Response:
        """Run the task now, on every subject that the user can see."""
        return Response(TaskRunSerializer(run_now(self.get_object()), many=True).data, 202)
