"""Carrying a correction out and undoing it, which is how its preview comes to be exact."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Q

from accounting.models import LogSource
from accounting.sql.locks import site_lock, summaries_lock
from portal.core import previews
from portal.core.locks import exclusive
from portal.core.models import Site

# SQLite's name for a database in a file that no other process can open, and no kill leaves behind.
PRIVATE_FILE = "file:"


@contextmanager
def rehearsal(*sites: Site) -> Iterator[None]:
    """Undo all that is stored within, and run none of its `on_commit` work.

    Name each site whose jobs may change. The code within takes its own locks as usual.
    """
    apart = _locked(sites) if connection.vendor == "postgresql" else _on_a_copy()
    with apart, previews.undone():
        yield


@contextmanager
def _locked(sites: tuple[Site, ...]) -> Iterator[None]:
    """Take the sites' locks before the transaction. PostgreSQL lets their holder take them anew."""
    left = Q(departures__source__site__in=sites)
    affected = Site.objects.filter(left | Q(pk__in=[site.pk for site in sites]))
    in_order = list(affected.distinct().order_by("pk"))
    with ExitStack() as locks:
        for source in LogSource.objects.filter(site__in=sites).order_by("pk"):
            locks.enter_context(exclusive(source.lock_name))
        for site in in_order:
            locks.enter_context(summaries_lock(site))
        for site in in_order:
            locks.enter_context(site_lock(site))
        yield


@contextmanager
def _on_a_copy() -> Iterator[None]:
    """SQLite has one writer at a time, so a long transaction on the database would stop all."""
    real = connections[DEFAULT_DB_ALIAS]
    if real.in_atomic_block:  # the caller is that writer already
        yield
        return
    real.ensure_connection()
    private = real.copy()
    private.settings_dict["NAME"] = PRIVATE_FILE
    private.ensure_connection()
    try:
        with real.wrap_database_errors:
            real.connection.backup(private.connection)
        connections[DEFAULT_DB_ALIAS] = private
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real
        private.close()
