from typing import Any

from django.http import HttpResponse
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from portal.configuration.applying import apply_configuration
from portal.configuration.document import MAX_BYTES, MEDIA_TYPE
from portal.configuration.exporting import export_configuration
from portal.core.api.routes import DryRunQuery, operation


class ApplyOptionsSerializer(DryRunQuery):
    prune = serializers.BooleanField(
        default=False, help_text="Remove what a list in the file lacks. Jobs stay."
    )


class ConfigurationChangeSerializer(serializers.Serializer[Any]):
    action = serializers.CharField(help_text="added, changed or removed.")
    place = serializers.CharField(help_text="Such as sites[EXAMPLE-SITE].log_sources[farm].")
    before = serializers.DictField(help_text="The fields that changed, as they were.")
    after = serializers.DictField(help_text="The fields that were set or changed.")


class ConfigurationReportSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    removed = serializers.IntegerField()
    changes = ConfigurationChangeSerializer(many=True)
    warnings = serializers.ListField(
        child=serializers.CharField(),
        help_text="First the sent months that change. Then what pruning left, and the like.",
    )


class ConfigurationView(APIView):
    permission = "core.view_site"  # each object needs its own permission too

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Serve a client that accepts only YAML too, although errors are JSON."""
        return super().perform_content_negotiation(request, force=True)

    @operation(reply={(200, MEDIA_TYPE): dict})
    def get(self) -> HttpResponse:
        """The configuration file of all that the user may view, without its secrets."""
        return HttpResponse(export_configuration(), MEDIA_TYPE)

    @operation(
        query=ApplyOptionsSerializer, body={MEDIA_TYPE: dict}, reply=ConfigurationReportSerializer
    )
    def post(self, dry_run: bool, prune: bool) -> Response:
        """Apply all of the configuration file in the body, or none of it. It can set no secret."""
        data = self.request.stream.read(MAX_BYTES + 1) if self.request.stream else b""
        report = apply_configuration("request body", data, dry_run=dry_run, prune=prune)
        return Response(report.as_json())


urlpatterns = [path("configuration/", ConfigurationView.as_view(), name="configuration")]
