"""What the tests that walk every page share."""

import re
from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection

from portal.core import previews
from portal.core.models import Site, Token, User

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM|COPY) "?(\w+)', re.IGNORECASE)
# Logins, the receipts of forms, and a token's last use.
BOOKKEEPING = re.compile(r'"django_session"|UPDATE "core_token" SET "last_used_at" = %s WHERE')


@contextmanager
def tables_written():
    tables = set()

    def note(execute, sql, *arguments):
        if (write := WRITE.match(sql)) and not BOOKKEEPING.search(sql):
            tables.add(write[1])
        return execute(sql, *arguments)

    @contextmanager
    def rehearsed(undone=previews.undone):
        """A preview's rehearsal keeps nothing that it writes, which its own tests show."""
        before = set(tables)
        try:
            with undone():
                yield
        finally:
            tables.intersection_update(before)

    with connection.execute_wrapper(note), patch.object(previews, "undone", rehearsed):
        yield tables


def first_row(model, user):
    """Of the site or cloud group that was made first."""
    rows = model._default_manager.order_by("pk")
    if model is Token:
        return rows.filter(user=user).first() or Token(pk=1)
    if hasattr(model, "scope"):
        return rows.filter(scope=Site.objects.earliest("pk").get_scope()).first()
    return rows.first() or (model(pk=1) if model is User else None)


def last_row(model):
    """Of the site or cloud group that was made last."""
    rows = model._default_manager.order_by("pk")
    if hasattr(model, "scope"):
        rows = rows.filter(scope=Site.objects.latest("pk").get_scope())
    return rows.latest("pk")
