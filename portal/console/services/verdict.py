"""What it means that no finding needs attention: perhaps only that nothing was compared."""

from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounting.domain.records import Infrastructure
from accounting.models import DailyUsage
from crr.models import Resource
from portal.console.domain.facts import Period
from portal.console.models import Finding
from portal.core.models import Site, User, visible_to
from portal.core.text import counted


def verdict(user: User) -> str:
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
