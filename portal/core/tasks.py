from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore

from portal.core.background import Queue, task


@task("core.clear_sessions", Queue.QUICK, every=timedelta(days=1))
def clear_sessions() -> None:
    """Remove expired logins, and the receipts of submitted forms."""
    SessionStore.clear_expired()
