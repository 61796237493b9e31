from rest_framework import mixins, serializers
from rest_framework.response import Response

from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import post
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


STARTED = {202: TaskRunSerializer}
ALL_STARTED = {202: TaskRunSerializer(many=True)}


def started(runs: TaskRun | list[TaskRun]) -> Response:
    return Response(TaskRunSerializer(runs, many=not isinstance(runs, TaskRun)).data, 202)


class TaskRunViewSet(ReadOnlyViewSet[TaskRun]):
    queryset = TaskRun.objects.select_related("requested_by")
    serializer_class = TaskRunSerializer
    filterset_fields = ["task", "status", "subject"]
    search_fields = ["task", "subject", "result"]

    @post(permission="core.run_task", reply=STARTED)
    def retry(self, run: TaskRun) -> TaskRun:
        """Run the same task on the same subject again."""
        return run_again(run)


class ScheduleSerializer(PortalSerializer[Schedule]):
    class Meta:
        model = Schedule
        fields = ["id", "task", "enabled", "interval_seconds", "next_run_at", "last_run_at"]


class ScheduleViewSet(mixins.UpdateModelMixin, ReadOnlyViewSet[Schedule]):
    serializer_class = ScheduleSerializer
    filterset_fields = ["task", "enabled"]

    @post(permission="core.run_task", reply=ALL_STARTED)
    def run(self, schedule: Schedule) -> list[TaskRun]:
        """Run the task now, on every subject that the user can see."""
        return run_now(schedule)
