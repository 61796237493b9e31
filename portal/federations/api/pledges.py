from datetime import date
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.views.decorators.http import conditional_page
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from portal.core.api.base import EditableViewSet, PortalSerializer
from portal.core.api.routes import CSV, get
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to
from portal.federations.domain.pledges import FIRST_YEAR, LAST_YEAR
from portal.federations.models import Federation, FederationPledge, Pledge
from portal.federations.services.report import (
    HOW_COUNTED,
    PERIODS,
    REPORT_PERMISSIONS,
    VIEW_FEDERATION,
    PledgeReport,
    pledge_report,
    promises_of,
    report_csv,
)
from portal.federations.services.work import own_work


class PledgeSerializer(PortalSerializer[Pledge]):
    class Meta:
        model = Pledge
        fields = ["id", "site", "vo", "year", "first_month", "power", "benchmark_type"]


class FederationPledgeSerializer(PortalSerializer[FederationPledge]):
    class Meta:
        model = FederationPledge
        fields = ["id", "federation", "vo", "year", "first_month", "power", "benchmark_type"]


class FederationPledgeViewSet(EditableViewSet[FederationPledge]):
    serializer_class = FederationPledgeSerializer
    filterset_fields = ["federation", "vo", "year"]


class PledgeYearQuery(serializers.Serializer[Any]):
    year = serializers.IntegerField(
        min_value=FIRST_YEAR,
        max_value=LAST_YEAR,
        required=False,
        help_text="In which the pledges begin. By default, the one that is under way.",
    )


class PledgeReportQuery(PledgeYearQuery):
    by = serializers.ChoiceField(PERIODS, default="month")
    site = serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    federation = serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)


class PledgeRowSerializer(serializers.Serializer[Any]):
    month = serializers.CharField(required=False, help_text="YYYY-MM, in UTC.")
    quarter = serializers.CharField(required=False, help_text="Such as 2026-Q2, in place of month.")
    vo = serializers.CharField(allow_blank=True)
    pledged_hours = serializers.FloatField(help_text="The power times the hours that have passed.")
    delivered_hours = serializers.FloatField(help_text="The work that APEL gets.")
    unsent_hours = serializers.FloatField(help_text="The work that APEL will not get.")
    percent = serializers.FloatField(allow_null=True, help_text="Null for a VO with no pledge.")
    reported_hours = serializers.FloatField(help_text="The part from reported summaries.")
    jobs_without_benchmark = serializers.IntegerField()
    unsent_reasons = serializers.CharField(allow_blank=True)
    waits_for_approval = serializers.BooleanField(help_text="APEL has other figures until then.")


class PledgeReportSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="owner.name", help_text="The site's or federation's.")
    year = serializers.IntegerField()
    note = serializers.CharField(default=HOW_COUNTED)
    warnings = serializers.ListField(child=serializers.CharField())
    rows = PledgeRowSerializer(many=True)


class DeliveryQuery(serializers.Serializer[Any]):
    site = serializers.CharField(help_text="The site's name.")


class MonthlyWorkSerializer(serializers.Serializer[Any]):
    month = serializers.CharField(source="label", help_text="YYYY-MM, in UTC.")
    vo = serializers.CharField(allow_blank=True)
    delivered_hours = serializers.FloatField()
    reported_hours = serializers.FloatField()
    unsent_hours = serializers.DictField(child=serializers.FloatField(), help_text="By reason.")
    jobs_without_benchmark = serializers.IntegerField()


class PromiseSerializer(serializers.Serializer[Any]):
    vo = serializers.CharField()
    year = serializers.IntegerField()
    first_month = serializers.IntegerField()
    power = serializers.IntegerField()
    benchmark_type = serializers.CharField()


class DeliverySerializer(serializers.Serializer[Any]):
    site = serializers.CharField()
    work = MonthlyWorkSerializer(many=True)
    pledges = PromiseSerializer(many=True)


_REPORT_ROUTE: dict[str, Any] = {"detail": False, "also_needs": REPORT_PERMISSIONS}


class PledgeViewSet(EditableViewSet[Pledge]):
    serializer_class = PledgeSerializer
    filterset_fields = ["site", "vo", "year"]

    @get(query=PledgeReportQuery, reply=PledgeReportSerializer, **_REPORT_ROUTE)
    def report(self, **query: Any) -> PledgeReport:
        """Work against the pledges of a site or of a federation, for each period and VO."""
        return _report(self.request, query)

    @get(url_path="report/csv", query=PledgeReportQuery, reply=CSV, **_REPORT_ROUTE)
    def report_csv(self, **query: Any) -> HttpResponse:
        """The same report as CSV that is safe to open in a spreadsheet."""
        return report_csv(_report(self.request, query))

    @method_decorator(conditional_page)
    @get(query=DeliveryQuery, reply=DeliverySerializer, **_REPORT_ROUTE)
    def delivery(self, **query: str) -> dict[str, Any]:
        """A site's work in every month, and its pledges. A federation's portal collects this."""
        sites = visible_to(self.request.user, Site.objects.all())
        site = get_object_or_404(sites, name__iexact=query["site"])
        work = own_work([site], date(FIRST_YEAR, 1, 1), timezone.now().date())[site.pk]
        return {"site": site.name, "work": work, "pledges": promises_of([site]).get(site, [])}

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force or self.action == "report_csv")


def _report(request: Request, query: dict[str, Any]) -> PledgeReport:
    if ("site" in query) == ("federation" in query):
        raise Refusal("Give either site or federation.")
    if "federation" in query and not request.user.has_perm(VIEW_FEDERATION):
        raise PermissionDenied(f"You need the permission {VIEW_FEDERATION}.")
    owners: Any = Site.objects.all() if "site" in query else Federation.objects.all()
    pk = query.get("site") or query["federation"]
    owner = get_object_or_404(visible_to(request.user, owners), pk=pk)
    return pledge_report(owner, query.get("year"), query["by"])
