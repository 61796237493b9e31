"""The locks that the writers of a site's jobs and summaries share."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from django.db import OperationalError, connection, transaction

from portal.core.locks import exclusive
from portal.core.models import Site

LONGEST_TURN_SECONDS = 2.5
PAUSE_SECONDS = 0.11  # a writer that waits for SQLite tries again every tenth of a second


class _Turns(threading.local):
    """SQLite has no queue of writers, so transactions that follow each other closely bar all."""

    began = last_ended = 0.0

    def let_others_write(self) -> None:
        if connection.vendor != "sqlite" or connection.in_atomic_block:
            return
        now = time.monotonic()
        if now - self.last_ended >= PAUSE_SECONDS:
            self.began = now
        elif now - self.began >= LONGEST_TURN_SECONDS:
            # It is refused while a read is under way, and is then done at a later commit.
            with suppress(OperationalError), connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_checkpoint")  # work that is owed, and bars nobody
            time.sleep(max(self.last_ended + PAUSE_SECONDS - time.monotonic(), 0))
            self.began = time.monotonic()


_turns = _Turns()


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
    _turns.let_others_write()
    try:
        with site_lock(site), transaction.atomic():
            yield
    finally:
        _turns.last_ended = time.monotonic()
