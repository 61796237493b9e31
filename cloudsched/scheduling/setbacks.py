"""What follows when VMs fail: a cloud waits or is paused, or a flavor or a kind of job is held.

The caller has locked the cloud's row.
"""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from cloudsched.domain.orders import blames_flavor
from cloudsched.domain.snapshot import Job
from cloudsched.models import Cloud, Hold, VMLife
from portal.core.text import storable

# The first wait, and the longest that it is doubled to.
CLOUD_WAITS = timedelta(minutes=1), timedelta(minutes=30)
HOLD_WAITS = timedelta(minutes=10), timedelta(hours=2)
FLAVORS_AT_ONCE = 3  # after so many refused flavors, the cloud waits before it tries the next
PAUSE_AFTER = 10  # VMs in a row that never join, or rounds of VMs that get no job


def boot_failed(life: VMLife, error: str) -> None:
    """Double the wait. Failures within one wait, as of a whole batch, count once."""
    now, cloud = timezone.now(), Cloud.objects.filter(pk=life.cloud_id)
    cloud.update(boot_error=storable(error), boot_failed_at=now)
    if (is_the_flavor := blames_flavor(error)) and not _hold(life, error, flavor=life.flavor):
        return
    for failures in cloud.exclude(boot_retry_at__gt=now).values_list("boot_failures", flat=True):
        wait = _wait(failures - is_the_flavor * FLAVORS_AT_ONCE, *CLOUD_WAITS)
        cloud.update(boot_failures=failures + 1, boot_retry_at=now + wait)


def came_up(life: VMLife) -> None:
    """End the back-off, if the VM that came up was asked for after the last failure."""
    if life.cloud.boot_failed_at:
        passed = Cloud.objects.filter(pk=life.cloud_id, boot_failed_at__lt=life.began_at)
        passed.update(boot_failures=0, boot_error="", boot_failed_at=None, boot_retry_at=None)


def joined(cloud: Cloud) -> None:
    if cloud.never_joined:
        Cloud.objects.filter(pk=cloud.pk).update(never_joined=0)


def never_joined(cloud_id: int) -> None:
    _count_towards_pause(cloud_id, "never_joined")


def got_a_job(cloud: Cloud) -> None:
    if cloud.never_worked:
        Cloud.objects.filter(pk=cloud.pk).update(never_worked=0)


def got_no_job(life: VMLife, waiting: Job) -> None:
    """Hold the jobs that a VM was booted for in vain. The cloud goes on serving the others."""
    earlier = Hold.objects.filter(cloud=life.cloud_id, job_kind=life.job_kind)
    for hold in earlier:
        if hold.booted_at.timestamp() < waiting.queued:  # the jobs that it was about have gone
            hold.delete()
    reason = f"VMs that were booted for jobs of {waiting.size} joined the pool, but got no job."
    if _hold(life, reason, job_kind=life.job_kind, jobs=waiting.count):
        _count_towards_pause(life.cloud_id, "never_worked")


def _hold(life: VMLife, reason: str, flavor: str = "", job_kind: str = "", jobs: int = 0) -> bool:
    """Start or double a hold, unless the VM was booted before the last failure. Says if it did."""
    now, key = timezone.now(), {"cloud_id": life.cloud_id, "flavor": flavor, "job_kind": job_kind}
    hold = Hold.objects.filter(**key).first() or Hold(**key, failures=0)
    if hold.pk and life.began_at < hold.failed_at:
        return False
    if flavor and hold.pk and now - hold.until > timedelta(days=1):
        hold.failures = 0
    hold.until, hold.failures = now + _wait(hold.failures, *HOLD_WAITS), hold.failures + 1
    hold.assign(booted_at=life.began_at, failed_at=now, reason=storable(reason), jobs=jobs)
    hold.save()
    return True


def _wait(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    return min(first * 2 ** min(failures, 10), longest) if failures >= 0 else timedelta()


def _count_towards_pause(cloud_id: int, counter: str) -> None:
    cloud = Cloud.objects.filter(pk=cloud_id)
    cloud.update(**{counter: F(counter) + 1})
    cloud.filter(**{f"{counter}__gte": PAUSE_AFTER}, paused_at=None).update(
        paused_at=timezone.now()
    )
