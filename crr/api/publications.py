from typing import Any

from rest_framework import serializers

from crr import tasks
from crr.models import Publication, Revision
from crr.services import editing, importing
from portal.core.api.base import PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import DryRunQuery, get, post, route
from portal.core.api.tasks import STARTED
from portal.core.errors import Refusal
from portal.core.models import TaskRun


class DifferenceSerializer(serializers.Serializer[Any]):
    action = serializers.CharField(help_text="added, changed or removed.")
    place = serializers.CharField()
    before = serializers.CharField(allow_blank=True, help_text="JSON text; empty for no value.")
    after = serializers.CharField(allow_blank=True, help_text="JSON text; empty for no value.")


class RestoreReportSerializer(serializers.Serializer[Any]):
    changes = DifferenceSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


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

    @post(permission="crr.change_resource", reply=STARTED)
    def publish(self, publication: Publication) -> TaskRun:
        """Write the document anew, without waiting for the hour."""
        return tasks.publish.request(publication.site)

    @route(
        "put", permission="crr.change_resource", body={"application/json": TopLevelKeysSerializer}
    )
    def own_keys(self, publication: Publication) -> Publication:
        """Replace the keys at the top of the document."""
        given = TopLevelKeysSerializer(publication, self.request.data)
        given.is_valid(raise_exception=True)
        editing.set_top_level_keys(publication.site_id, given.validated_data["own_keys"])
        publication.refresh_from_db()
        return publication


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

    @post(permission="crr.import_resource", query=DryRunQuery, reply=RestoreReportSerializer)
    def restore(self, revision: Revision, dry_run: bool) -> dict[str, Any]:
        """Publish this revision's content again. Resources that it lacks become drafts."""
        if self.request.data:
            raise Refusal("This takes no body. Options go in the query string.")
        report = importing.restore_revision(revision, dry_run=dry_run)
        return {"changes": report.sites[0].changes, "warnings": report.warnings}

    @get(query=ComparisonOptionsSerializer, reply=RevisionComparisonSerializer)
    def compare(self, revision: Revision, since: int) -> dict[str, Any]:
        """What differs from another revision of the same site to this one."""
        return {"changes": revision.changes_since(since)}
