from datetime import timedelta

from django.db.models import QuerySet

from crr.models.publications import REPUBLISH_EVERY
from crr.services import publishing
from portal.core.background import Queue, task
from portal.core.models import Site


@task("crr.publish", Queue.QUICK, subject=Site, every=REPUBLISH_EVERY)
def publish(site: Site) -> str:
    """Write a site's CRR document anew."""
    revision = publishing.publish(site)
    return f"Published revision {revision.number}."


def _sites_behind() -> QuerySet[Site]:
    return Site.objects.filter(publication__unpublished_since__isnull=False)


@task(
    "crr.catch_up",
    Queue.QUICK,
    subject=Site,
    every=timedelta(minutes=1),
    scheduled_for=_sites_behind,
)
def catch_up(site: Site) -> str:
    """Publish the changes that are still owed after a failure, such as a full disk."""
    return publish.function(site) or ""


@task("crr.tidy", Queue.QUICK)
def tidy() -> None:
    """Remove the CRR documents of sites that are gone."""
    publishing.tidy()
