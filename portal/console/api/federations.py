from typing import Any

from rest_framework import serializers

from portal.console.services.federations import OVERVIEW_PERMISSIONS, site_rows
from portal.core.api.base import PortalGenericViewSet
from portal.core.api.routes import get
from portal.federations.api.pledges import PledgeYearQuery
from portal.federations.models import Federation
from portal.federations.services.report import pledge_report


class SiteShareSerializer(serializers.Serializer[Any]):
    vo = serializers.CharField()
    delivered_hours = serializers.FloatField()
    unsent_hours = serializers.FloatField()
    percent_of_own_pledge = serializers.FloatField(allow_null=True)
    percent_of_federation_pledge = serializers.FloatField(allow_null=True)


class FederationSiteSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    is_collected = serializers.BooleanField()
    id = serializers.IntegerField(help_text="The site's, or the collected site's.")
    joined = serializers.DateField(allow_null=True)
    left = serializers.DateField(allow_null=True)
    resources = serializers.ListField(child=serializers.CharField())
    logical_cpus = serializers.IntegerField(allow_null=True)
    capacity_hs06 = serializers.FloatField(allow_null=True)
    crr_published_at = serializers.DateTimeField(allow_null=True)
    usage_collected_at = serializers.DateTimeField(allow_null=True, help_text="If it is collected.")
    last_job_on = serializers.DateField(allow_null=True, help_text="If it is one of ours.")
    shares = SiteShareSerializer(many=True, help_text="While a member. Empty with no usage.")
    findings = serializers.ListField(child=serializers.CharField())


class FederationOverviewViewSet(PortalGenericViewSet[Federation]):
    queryset = Federation.objects.all()
    filter_backends = []
    also_needs = OVERVIEW_PERMISSIONS

    @get(query=PledgeYearQuery, reply=FederationSiteSerializer(many=True))
    def overview(self, federation: Federation, year: int | None = None) -> object:
        """Each site's capacity, work against the pledges, age of data and open findings."""
        return site_rows(pledge_report(federation, year))
