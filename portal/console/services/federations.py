"""A federation's sites side by side, for its coordinator."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import OuterRef, QuerySet, Subquery

from accounting.models import DailyUsage
from crr.models import Resource
from portal.console.models import Finding
from portal.console.services.findings import refresh_findings
from portal.core.models import Site
from portal.federations.domain.contributions import Contribution, Tenure, contribution_of
from portal.federations.domain.pledges import Promise, Work
from portal.federations.models import CollectedCrr, CollectedSite, CollectedUsage, Membership
from portal.federations.models.collected import collected_parts
from portal.federations.services.report import (
    REPORT_PERMISSIONS,
    VIEW_FEDERATION,
    PledgeReport,
    promises_of,
)

OVERVIEW_PERMISSIONS = (VIEW_FEDERATION, *REPORT_PERMISSIONS, "console.view_finding")


@dataclass(frozen=True)
class SiteRow:
    name: str
    is_collected: bool
    id: int  # the site's, or the collected site's
    joined: date | None
    left: date | None
    resources: Sequence[str]
    logical_cpus: int | None
    capacity_hs06: float | None
    crr_published_at: datetime | None
    usage_collected_at: datetime | None
    last_job_on: date | None
    shares: Sequence[Contribution]  # one for each VO that the federation has a pledge to
    findings: Sequence[str]


def site_rows(report: PledgeReport) -> list[SiteRow]:
    """The rows of a federation's report, in a number of queries that does not grow with them."""
    refresh_findings()
    ours = _OwnSites(Site.objects.filter(federations=report.owner.pk))
    rows = [
        ours.row(member, work, report)
        if isinstance(member, Membership)
        else _collected_row(member, work, report)
        for member, work in report.members.items()
    ]
    return sorted(rows, key=lambda row: row.name.lower())


class _OwnSites:
    def __init__(self, sites: QuerySet[Site]) -> None:
        self.promises = promises_of(sites)
        last_day = DailyUsage.objects.filter(site=OuterRef("pk")).order_by("-day").values("day")
        dates = sites.values_list("pk", "publication__published_at", Subquery(last_day[:1]))
        self.dates = {pk: (published_at, day) for pk, published_at, day in dates}
        self.resources = defaultdict(list)
        for resource in Resource.objects.published().filter(site__in=sites):
            self.resources[resource.site_id].append(resource)
        self.findings = defaultdict(list)
        for finding in Finding.objects.needing_attention():
            self.findings[finding.scope].append(finding.message)
        self.failures = [row.message for row in Finding.objects.needing_attention().failed_checks()]

    def row(self, member: Membership, work: Sequence[Work], report: PledgeReport) -> SiteRow:
        site = member.site
        resources = self.resources[site.pk]
        published_at, last_job_on = self.dates[site.pk]
        return SiteRow(
            name=site.name,
            is_collected=False,
            id=site.pk,
            joined=member.joined,
            left=member.left,
            resources=[resource.name for resource in resources],
            logical_cpus=sum(each.number_logical_cpus or 0 for each in resources) or None,
            capacity_hs06=sum(each.capacity_hs06 or 0 for each in resources) or None,
            crr_published_at=published_at,
            usage_collected_at=None,
            last_job_on=last_job_on,
            shares=_shares(report, member.tenure, self.promises.get(site, []), work),
            findings=self.failures + self.findings[site.get_scope()],
        )


def _collected_row(site: CollectedSite, work: Sequence[Work], report: PledgeReport) -> SiteRow:
    crr = getattr(site, "crr", None) or CollectedCrr()
    usage = getattr(site, "usage", None) or CollectedUsage()
    problems = (part.problem(report.made_at) for part in collected_parts(site))
    return SiteRow(
        name=site.name,
        is_collected=True,
        id=site.pk,
        joined=site.joined,
        left=site.left,
        resources=crr.resource_names,
        logical_cpus=crr.logical_cpus,
        capacity_hs06=crr.capacity_hs06,
        crr_published_at=crr.published_at,
        usage_collected_at=usage.collected_at,
        last_job_on=None,
        shares=_shares(report, site.tenure, usage.promises, work) if usage.collected_at else [],
        findings=list(filter(None, problems)) if site.is_followed else [],
    )


def _shares(
    report: PledgeReport, tenure: Tenure, promises: Sequence[Promise], work: Sequence[Work]
) -> list[Contribution]:
    return [contribution_of(vo, tenure, promises, work) for vo in report.pledged]
