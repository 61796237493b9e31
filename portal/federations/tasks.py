from datetime import timedelta

from portal.core.background import Queue, task
from portal.core.errors import Refusal
from portal.federations.models import CollectedSite
from portal.federations.services.collecting import collect

TIME_LIMIT = timedelta(minutes=15)


@task("federations.collect", Queue.POLL, every=timedelta(hours=1), time_limit=TIME_LIMIT)
def collect_all() -> str:
    """Download the CRR file and the usage of each collected site."""
    outcome = collect(CollectedSite.objects.all())
    if outcome.faults and not outcome.collected:  # a single site's fault is its own finding
        raise Refusal(str(outcome), *outcome.faults)
    return "\n".join([str(outcome), *outcome.faults])


@task("federations.collect_site", Queue.POLL, subject=CollectedSite, time_limit=TIME_LIMIT)
def collect_site(site: CollectedSite) -> str:
    """Download one collected site's CRR file and usage."""
    outcome = collect(CollectedSite.objects.filter(pk=site.pk))
    if outcome.faults:
        raise Refusal(str(outcome), *outcome.faults)
    return str(outcome)
