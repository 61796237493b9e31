"""The route that a month gains for thawing it."""

from typing import TYPE_CHECKING, Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounting.api.plans import Options, SentencesSerializer
from accounting.corrections.thawing import STEPS, Step
from accounting.models import Month
from accounting.models.corrections import MAY_THAW
from accounting.tasks.corrections import take_thawing_step
from portal.core.api.tasks import TaskRunSerializer

if TYPE_CHECKING:
    from portal.core.api.base import ReadOnlyViewSet

    _Base = ReadOnlyViewSet[Month]
else:
    _Base = object


class ThawOptions(Options):
    step = serializers.ChoiceField(
        [step.value for step in Step],
        default=Step.BEGIN.value,
        help_text="`accept` ends a thaw with fewer jobs. `cancel` keeps the frozen summaries.",
    )


class Thawing(_Base):
    @extend_schema(
        request=ThawOptions,
        responses={200: SentencesSerializer, 202: TaskRunSerializer(many=True)},
        filters=False,
    )
    @action(detail=True, methods=["post"], permission=MAY_THAW, pagination_class=None)
    def thaw(self, request: Request, **_: Any) -> Response:
        """Let a frozen month take jobs again. Its summaries stay until they are all back."""
        month, asked = self.get_object(), ThawOptions.read(request)
        step = Step(asked["step"])
        if asked["dry_run"]:
            return Response({"sentences": STEPS[step].plan(month)})
        return Response(TaskRunSerializer(take_thawing_step(month, step), many=True).data, 202)
