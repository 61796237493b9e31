"""How polling is going, and the routes that try or start it."""

from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cloudsched.models import Cloud, Group, Poll
from cloudsched.polling.connections import try_connection
from cloudsched.tasks import request_poll
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.tasks import TaskRunSerializer, started

Source = TypeVar("Source", Cloud, Group)


class PollSerializer(PortalSerializer[Poll]):
    name = serializers.CharField(source="__str__")
    state = serializers.CharField(help_text="waiting, good, partly read, stale or failing.")
    set_aside = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Poll
        fields = [
            "id",
            "name",
            "state",
            "set_aside",
            "started_at",
            "succeeded_at",
            "due_at",
            "failures",
            "error",
            "catalogue",
            "unlisted",
            "group",
            "cloud",
        ]


class PollViewSet(ReadOnlyViewSet[Poll]):
    queryset = Poll.objects.active()
    serializer_class = PollSerializer
    filterset_fields = {"group": ["exact"], "cloud": ["exact", "isnull"], "failures": ["gte"]}
    search_fields = ["group__name", "cloud__name", "error"]


class ConnectionSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="What was found.")


class PolledViewSet(EditableViewSet[Source]):
    @extend_schema(request=None, responses=ConnectionSerializer)
    @action(["post"], detail=True, url_path="test-connection", permission="cloudsched.run_poll")
    def test_connection(self, request: Request, pk: str) -> Response:
        """Read the cloud or the group's pool once, and store nothing. A failure is a 400."""
        return Response({"detail": try_connection(self.get_object())})

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(["post"], detail=True, permission="cloudsched.run_poll")
    def poll(self, request: Request, pk: str) -> Response:
        """Have a worker read everything from the cloud or the group's pool now."""
        return started(request_poll(self.get_object()))
