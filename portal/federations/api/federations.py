from rest_framework import serializers

from accounting.api.publishing import MONTH_FORMATS
from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.routes import post
from portal.core.api.tasks import STARTED
from portal.core.models import TaskRun
from portal.federations.models import (
    CollectedCrr,
    CollectedSite,
    CollectedUsage,
    Federation,
    Membership,
)
from portal.federations.tasks import collect_site

MONTHS = {name: {"input_formats": MONTH_FORMATS} for name in ("joined", "left")}


class FederationSerializer(PortalSerializer[Federation]):
    class Meta:
        model = Federation
        fields = ["id", "name", "description", "is_public", "sites", "former_names"]
        extra_kwargs = {"sites": {"help_text": "Ours. Each is added as a membership."}}


class FederationViewSet(EditableViewSet[Federation]):
    queryset = Federation.objects.prefetch_related("sites")
    serializer_class = FederationSerializer
    filterset_fields = ["name", "is_public"]
    search_fields = ["name", "description"]


class MembershipSerializer(PortalSerializer[Membership]):
    class Meta:
        model = Membership
        fields = ["id", "federation", "site", "joined", "left"]
        extra_kwargs = MONTHS


class MembershipViewSet(EditableViewSet[Membership]):
    serializer_class = MembershipSerializer
    filterset_fields = ["federation", "site"]


class CollectedCrrSerializer(PortalSerializer[CollectedCrr]):
    resource_names = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = CollectedCrr
        fields = [
            *("collected_at", "error", "published_at"),
            *("resource_names", "logical_cpus", "capacity_hs06"),
        ]


class CollectedUsageSerializer(PortalSerializer[CollectedUsage]):
    class Meta:
        model = CollectedUsage
        fields = ["collected_at", "error"]


class CollectedSiteSerializer(PortalSerializer[CollectedSite]):
    crr = CollectedCrrSerializer(read_only=True, allow_null=True)
    usage = CollectedUsageSerializer(read_only=True, allow_null=True)

    class Meta:
        model = CollectedSite
        fields = [
            *("id", "federation", "name", "joined", "left", "crr_url", "portal_url", "token"),
            *("crr", "usage"),
        ]
        extra_kwargs = MONTHS


class CollectedSiteViewSet(EditableViewSet[CollectedSite]):
    queryset = CollectedSite.objects.with_parts()
    serializer_class = CollectedSiteSerializer
    filterset_fields = ["federation", "name"]
    search_fields = ["name", "crr_url", "portal_url"]

    @post(permission="federations.change_collectedsite", reply=STARTED)
    def collect(self, site: CollectedSite) -> TaskRun:
        """Download the site's CRR file and usage now."""
        return collect_site.request(site)
