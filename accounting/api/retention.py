from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.plans import Options, SentencesSerializer
from accounting.corrections.retention import plan_retention
from accounting.models import Retention
from accounting.tasks.ingest import prune
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.tasks import TaskRunSerializer, started


class RetentionSerializer(PortalSerializer[Retention]):
    class Meta:
        model = Retention
        fields = ["id", "site", "months"]


class RetentionViewSet(EditableViewSet[Retention]):
    queryset = Retention.objects.all()
    serializer_class = RetentionSerializer
    filterset_fields = ["site"]

    @extend_schema(request=Options, responses={200: SentencesSerializer, 202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="accounting.change_retention")
    def prune(self, request: Request, **_: Any) -> Response:
        """Remove the jobs of the months that are past the period, and that APEL is not owed."""
        retention = self.get_object()
        if Options.read(request)["dry_run"]:
            return Response({"sentences": plan_retention(retention).sentences})
        return started(prune.request(retention))
