"""The sites' pledges, and the report on a site's or a federation's."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from portal.console.models import Pledge
from portal.core.models import Site
from portal.core.tables import as_csv
from portal.federations.domain.pledges import FIRST_YEAR, Promise
from portal.federations.models import Federation
from portal.federations.services.report import (
    COLUMNS,
    PledgeReport,
    federation_report,
    site_report,
)
from portal.federations.services.work import own_work

REPORT_PERMISSIONS = ("console.view_pledge", "accounting.view_dailyusage")
VIEW_FEDERATION = "federations.view_federation"


def promises_of(sites: Iterable[Site]) -> dict[Site, list[Promise]]:
    """The pledges of every year, for those of the sites that have any."""
    promises = defaultdict(list)
    for pledge in Pledge.objects.filter(site__in=sites).select_related("site", "vo"):
        promises[pledge.site].append(pledge.promise)
    return dict(promises)


def pledge_report(owner: Site | Federation, year: int | None = None) -> PledgeReport:
    """With no year, the one that is under way."""
    if isinstance(owner, Federation):
        return federation_report(owner, year)
    return site_report(owner, promises_of([owner]).get(owner, []), year)


def owner_choice(owner: Site | Federation) -> str:
    """How the report's page is told whose report to show, such as "site-3"."""
    return f"{owner._meta.model_name}-{owner.pk}"


def report_csv(report: PledgeReport) -> HttpResponse:
    name = f"pledges-{report.owner}-{report.year}.csv"
    response = HttpResponse(as_csv(COLUMNS, report.rows()), "text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


def delivery_of(site: Site) -> dict[str, Any]:
    """All of a site's work and pledges, for its federation's portal to collect."""
    work = own_work([site], date(FIRST_YEAR, 1, 1), timezone.now().date())[site.pk]
    return {"site": site.name, "work": work, "pledges": promises_of([site]).get(site, [])}
