from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from crr import tasks
from crr.models import Publication, Revision
from crr.services import editing, importing
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet, valid_query
from portal.core.api.tasks import TaskRunSerializer, started


class DifferenceSerializer(serializers.Serializer[Any]):
    action = serializers.CharField(help_text="added, changed or removed.")
    place = serializers.CharField()
    before = serializers.CharField(allow_blank=True, help_text="JSON text; empty for no value.")
    after = serializers.CharField(allow_blank=True, help_text="JSON text; empty for no value.")


class RestoreReportSerializer(serializers.Serializer[Any]):
    changes = DifferenceSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


class RestoreOptionsSerializer(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField(default=False, help_text="Only report what would change.")


class ComparisonOptionsSerializer(serializers.Serializer[Any]):
    since = serializers.IntegerField(min_value=1, help_text="The number of the other revision.")


class RevisionComparisonSerializer(serializers.Serializer[Any]):
    changes = DifferenceSerializer(many=True)


class CrrPublicationSerializer(PortalSerializer[Publication]):
    site_name = serializers.CharField(source="site.name")
    problem = serializers.CharField(
        allow_blank=True, help_text="Why the document is not fresh; empty if it is."
    )

    class Meta:
        model = Publication
        fields = [
            *("id", "site", "site_name", "published_at", "unpublished_since", "unpublished_by"),
            *("problem", "own_keys"),
        ]


class TopLevelKeysSerializer(PortalSerializer[Publication]):
    own_keys = serializers.DictField(help_text="All that is published beside computingresources.")

    class Meta:
        model = Publication
        fields = ["own_keys"]


class PublicationViewSet(ReadOnlyViewSet[Publication]):
    """The state of each site's CRR document."""

    queryset = Publication.objects.select_related("site")
    serializer_class = CrrPublicationSerializer
    filterset_fields = ["site", "site__name"]

    @extend_schema(request=None, responses={202: TaskRunSerializer})
    @action(detail=True, methods=["post"], permission="crr.change_resource")
    def publish(self, request: Request, **_: Any) -> Response:
        """Write the document anew, without waiting for the hour."""
        return started(tasks.publish.request(self.get_object().site))

    @extend_schema(request=TopLevelKeysSerializer, responses=CrrPublicationSerializer)
    @action(detail=True, methods=["put"], url_path="own-keys", permission="crr.change_resource")
    def own_keys(self, request: Request, **_: Any) -> Response:
        """Replace the keys at the top of the document."""
        publication = self.get_object()
        given = TopLevelKeysSerializer(publication, request.data)
        given.is_valid(raise_exception=True)
        editing.set_top_level_keys(publication.site_id, given.validated_data["own_keys"])
        publication.refresh_from_db()
        return Response(self.get_serializer(publication).data)


class RevisionSerializer(PortalSerializer[Revision]):
    class Meta:
        model = Revision
        fields = ["id", "site", "number", "published_at", "authors", "summary"]


class RevisionDetailSerializer(RevisionSerializer):
    changes = DifferenceSerializer(many=True, help_text="Against the revision before.")
    document = serializers.DictField(help_text="In form 1.2, without publication_time.")

    class Meta(RevisionSerializer.Meta):
        fields = [*RevisionSerializer.Meta.fields, "changes", "document"]


class RevisionViewSet(ReadOnlyViewSet[Revision]):
    """Each published document that differed from the one before."""

    queryset = Revision.objects.defer("text")
    filterset_fields = ["site", "site__name", "number"]
    search_fields = ["authors", "summary"]

    def get_serializer_class(self) -> type[RevisionSerializer]:
        return RevisionSerializer if self.action == "list" else RevisionDetailSerializer

    @extend_schema(
        request=None, parameters=[RestoreOptionsSerializer], responses=RestoreReportSerializer
    )
    @action(detail=True, methods=["post"], permission="crr.import_resource")
    def restore(self, request: Request, **_: Any) -> Response:
        """Publish this revision's content again. Resources that it lacks become drafts."""
        options = valid_query(RestoreOptionsSerializer, request)
        report = importing.restore_revision(self.get_object(), **options)
        reply = {"changes": report.sites[0].changes, "warnings": report.warnings}
        return Response(RestoreReportSerializer(reply).data)

    @extend_schema(parameters=[ComparisonOptionsSerializer], responses=RevisionComparisonSerializer)
    @action(detail=True)
    def compare(self, request: Request, **_: Any) -> Response:
        """What differs from another revision of the same site to this one."""
        revision, options = self.get_object(), valid_query(ComparisonOptionsSerializer, request)
        changes = revision.changes_since(options["since"])
        return Response(RevisionComparisonSerializer({"changes": changes}).data)
