"""Backing a cloud off after a failed boot, and pausing one whose VMs never join the pool.

The caller has locked the cloud's row.
"""

from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from cloudsched.models import Cloud
from portal.core.text import storable

FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=30)
PAUSE_AFTER = 10  # VMs in a row that never join


def boot_failed(cloud_id: int, error: str) -> None:
    """Double the wait. Failures within one wait, as of a whole batch, count once."""
    now, cloud = timezone.now(), Cloud.objects.filter(pk=cloud_id)
    cloud.update(boot_error=storable(error), boot_failed_at=now)
    for failures in cloud.exclude(boot_retry_at__gt=now).values_list("boot_failures", flat=True):
        wait = min(FIRST_WAIT * 2 ** min(failures, 10), LONGEST_WAIT)
        cloud.update(boot_failures=failures + 1, boot_retry_at=now + wait)


def came_up(cloud: Cloud, asked_at: datetime) -> None:
    """End the back-off, if the VM that came up was asked for after the last failure."""
    if cloud.boot_failed_at:
        passed = Cloud.objects.filter(pk=cloud.pk, boot_failed_at__lt=asked_at)
        passed.update(boot_failures=0, boot_error="", boot_failed_at=None, boot_retry_at=None)


def joined(cloud: Cloud) -> None:
    if cloud.never_joined:
        Cloud.objects.filter(pk=cloud.pk).update(never_joined=0)


def never_joined(cloud_id: int) -> None:
    cloud = Cloud.objects.filter(pk=cloud_id)
    cloud.update(never_joined=F("never_joined") + 1)
    cloud.filter(never_joined__gte=PAUSE_AFTER, paused_at=None).update(paused_at=timezone.now())
