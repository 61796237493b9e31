"""How polling is going, and the routes that try or start it."""

from typing import Any, TypeVar

from rest_framework import serializers

from cloudsched.models import Cloud, Group, Poll
from cloudsched.polling.connections import try_connection
from cloudsched.scheduling.orders import why_undeletable
from cloudsched.tasks import request_poll
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import post
from portal.core.api.tasks import STARTED
from portal.core.errors import Conflict
from portal.core.models import TaskRun

Source = TypeVar("Source", bound=Cloud | Group)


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
            "unread_schedds",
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
    def perform_destroy(self, instance: Source) -> None:
        if reason := why_undeletable(instance):
            raise Conflict(reason)
        super().perform_destroy(instance)

    @post(permission="cloudsched.run_poll", reply=ConnectionSerializer)
    def test_connection(self, source: Source) -> dict[str, str]:
        """Read the cloud or the group's pool once, and store nothing. A failure is a 400."""
        return {"detail": try_connection(source)}

    @post(permission="cloudsched.run_poll", reply=STARTED)
    def poll(self, source: Source) -> TaskRun:
        """Have a worker read everything from the cloud or the group's pool now."""
        return request_poll(source)
