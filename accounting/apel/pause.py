"""After a restore, scheduled publishing waits until an operator has made up for what was lost.

The portal then knows nothing of the keys that it sent after the backup, so it cannot withdraw
them. A pause is a file beside the outbox: the database stays exactly as it was backed up.
"""

import logging
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from accounting.apel.history import resend
from accounting.models import Month
from portal.core.backup.signals import restored
from portal.core.errors import Conflict
from portal.core.files import data_folder, write_atomically
from portal.core.models import Change, Site

logger = logging.getLogger(__name__)

TO_REPEAT = (
    "Repeat every change made since the backup to the site's name, benchmarks, mapping rules and "
    "publishing settings, and every time zone change, replace, forget and release. Let the logs be "
    "read again, and then resume publishing."
)


@receiver(restored)
def pause_all(made_at: str, **_: Any) -> None:
    """Pause every site that does accounting."""
    for stale in _folder().iterdir():
        stale.unlink()
    sites = Site.objects.filter(Q(months__isnull=False) | Q(log_sources__isnull=False)).distinct()
    for site in sites:
        write_atomically(_folder() / str(site.pk), made_at.encode())
        logger.warning("%s", notice(site))


def pauses() -> dict[int, str]:
    """Give, by the id of each paused site, when the backup was made."""
    return {int(path.name): path.read_text() for path in _folder().glob("[0-9]*")}


def notice(site: Site) -> str:
    """Word what to tell the operator of a paused site. It is empty for any other."""
    if made_at := pauses().get(site.pk):
        return (
            f"Scheduled publishing of {site} waits, since the portal was restored from a backup "
            f"of {made_at}. {TO_REPEAT}"
        )
    return ""


def resume(site: Site) -> None:
    if site.pk not in pauses():
        raise Conflict(f"Publishing of {site} is not paused.")
    # APEL may have other figures under the same keys. Summaries are few, so they all go again.
    months = Month.objects.filter(site=site).exclude(
        publications__message_format__startswith="jobs"
    )
    with transaction.atomic():
        for month_id in months.values_list("pk", flat=True):
            resend(month_id)
        Change.record(site, {"publishing to APEL": ("paused", "resumed")})
    (_folder() / str(site.pk)).unlink(missing_ok=True)


def _folder() -> Path:
    data_folder("apel")
    return data_folder("apel/paused")
