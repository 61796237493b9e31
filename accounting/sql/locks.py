"""The lock that the writers of a site's jobs share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import transaction

from portal.core.locks import exclusive
from portal.core.models import Site


def site_lock(site: Site) -> AbstractContextManager[bool]:
    """Keep the site's jobs as they are, while all other writers carry on."""
    return exclusive(f"accounting.jobs:{site.pk}")


@contextmanager
def site_transaction(site: Site) -> Iterator[None]:
    """Write one at a time for each site, so that a job and its CE record cannot miss each other."""
    with site_lock(site), transaction.atomic():
        yield
