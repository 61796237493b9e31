from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from portal.console.services.federations import OVERVIEW_PERMISSIONS, site_rows
from portal.core.api.base import PortalGenericViewSet, valid_query
from portal.federations.api.pledges import PledgeYearQuery, require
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
    resources = serializers.ListField(child=serializers.CharField())
    logical_cpus = serializers.IntegerField(allow_null=True)
    capacity_hs06 = serializers.FloatField(allow_null=True)
    crr_published_at = serializers.DateTimeField(allow_null=True)
    usage_collected_at = serializers.DateTimeField(allow_null=True, help_text="If it is collected.")
    last_job_on = serializers.DateField(allow_null=True, help_text="If it is one of ours.")
    shares = SiteShareSerializer(many=True, help_text="Since it joined. Empty with no usage.")
    findings = serializers.ListField(child=serializers.CharField())


class FederationOverviewViewSet(PortalGenericViewSet[Federation]):
    queryset = Federation.objects.all()
    filter_backends = []
    pagination_class = None

    @extend_schema(parameters=[PledgeYearQuery], responses=FederationSiteSerializer(many=True))
    @action(detail=True)
    def overview(self, request: Request, **_: Any) -> Response:
        """Each site's capacity, work against the pledges, age of data and open findings."""
        require(request, *OVERVIEW_PERMISSIONS)
        report = pledge_report(self.get_object(), **valid_query(PledgeYearQuery, request))
        return Response(FederationSiteSerializer(site_rows(report), many=True).data)
