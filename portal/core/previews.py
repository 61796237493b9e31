"""The one way to confirm a preview: what is done is exactly what was shown, or it is nothing."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from portal.core.errors import Conflict

CHANGED_SINCE = "Something has changed since the preview, so nothing was done. Look again."


@contextmanager
def undone() -> Iterator[None]:
    """Keep nothing that is stored within, and run none of its `on_commit` work."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def fingerprint(preview: object) -> str:
    """Give the text that stands for a preview until it is confirmed."""
    return hashlib.sha256(repr(preview).encode()).hexdigest()


def confirm(shown: str | None, outcome: object) -> None:
    """Refuse an outcome that differs from the preview with the fingerprint `shown`, if any."""
    if shown not in (None, fingerprint(outcome)):
        raise Conflict(CHANGED_SINCE)
