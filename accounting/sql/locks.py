"""The locks that the writers of a site's jobs and summaries share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from django.db import transaction

from portal.core.locks import exclusive
from portal.core.models import Site


def site_lock(site: Site) -> AbstractContextManager[bool]:
    """Keep the site's jobs as they are, while all other writers carry on."""
    return exclusive(f"accounting.jobs:{site.pk}")


def summaries_lock(site: Site) -> AbstractContextManager[bool]:
    return exclusive(f"accounting.summaries:{site.pk}")


def no_source_lock(site: Site) -> AbstractContextManager[bool]:
    """It stands in for a source's lock, for the jobs that have no source."""
    return exclusive(f"accounting.no_source:{site.pk}")


@contextmanager
def runs_finished(site: Site) -> Iterator[None]:
    """Wait for the runs of all the site's sources, and keep others from starting."""
    with ExitStack() as locks:
        for source in site.log_sources.order_by("pk"):
            locks.enter_context(exclusive(source.lock_name))
        yield


@contextmanager
def site_transaction(site: Site) -> Iterator[None]:
    """Write one at a time for each site, so that a job and its CE record cannot miss each other."""
    with site_lock(site), transaction.atomic():
        yield
