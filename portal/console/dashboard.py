"""The admin's first page."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounting.domain.records import Infrastructure
from accounting.models import DailyUsage
from crr.models import Resource
from portal.console.domain.facts import Period
from portal.console.faults import contained
from portal.console.models import Finding
from portal.console.services import charts
from portal.console.services.findings import refresh_findings
from portal.console.services.first_steps import first_steps
from portal.console.services.status import status_cards
from portal.core.models import Site, User, visible_to
from portal.core.steps import State
from portal.core.text import counted
from portal.federations.services.report import REPORT_PERMISSIONS

FINDINGS_SHOWN = 8


def dashboard_context(user: User, site_name: str) -> dict[str, Any]:
    """Gather the parts of the dashboard that the user may see."""
    steps = first_steps(user)
    if not any(step.is_done for step in steps):
        return {"steps": steps, "is_empty": True}
    refresh_findings()
    sites = visible_to(user, Site.objects.all())
    # Publishing may wait for a month of comparing, so it alone does not keep all steps in sight.
    is_starting = not (steps[0].is_done and steps[1].is_done)
    left = [step for step in steps if step.state is State.TO_DO and step.is_allowed]
    context: dict[str, Any] = {
        "steps": steps if is_starting else left,
        "cards": status_cards(user),
        "sites": sites,
        "site_name": site_name,
    }
    if user.has_perm("console.view_finding"):
        findings = visible_to(user, Finding.objects.needing_attention())
        context |= {"findings": findings[:FINDINGS_SHOWN], "finding_count": findings.count()}
        context["verdict"] = "" if context["finding_count"] else _verdict(user)
    with contained("The dashboard's charts") as attempt:
        if user.has_perm("cloudsched.view_cloud"):
            context["cloud_chart"] = charts.cloud_use(user)
        if user.has_perms(REPORT_PERMISSIONS):
            chosen = sites.filter(name=site_name) if site_name else sites
            context["delivery"] = charts.delivered_work(chosen)
    context["charts_failed"] = bool(attempt.error)
    return context


def _verdict(user: User) -> str:
    """Say what it means that no finding needs attention: perhaps that nothing was compared."""
    if Finding.objects.failed_checks().exists():
        return "Not known, since a check has failed. That finding is silenced."
    if silenced := visible_to(user, Finding.objects.filter(is_open=True)).count():
        return f"None but {counted(silenced, 'silenced finding')}."
    period = Period.recent(timezone.now().date())
    grid_jobs = DailyUsage.objects.filter(
        site=OuterRef("pk"), day__gte=period.first, infrastructure=Infrastructure.GRID
    )
    declared = Resource.objects.published().filter(site=OuterRef("pk"))
    sites = visible_to(user, Site.objects.all())
    compared = sites.filter(Exists(grid_jobs), Exists(declared))
    if not compared:
        return f"No jobs to compare. That takes a resource, and grid jobs in {period.name}."
    if others := sites.exclude(pk__in=compared).count():
        return (
            f"None for the {counted(len(compared), 'site')} with grid jobs in {period.name}. "
            f"No jobs to compare at {counted(others, 'other site')}."
        )
    return f"None. What the site declares agrees with what it ran in {period.name}."
