"""Why a VM that is marked to retire does not go, other than that its jobs are running."""

from django.utils import timezone

from cloudsched.domain.snapshot import JobState
from cloudsched.domain.vm_states import ASKED_FOR
from cloudsched.models import Cloud, Poll, VMLife
from cloudsched.scheduling.retiring import leaver_of
from cloudsched.snapshots.trust import RESTORED, pool_fault


def why_out_of_reach(cloud: Cloud) -> str:
    """Why not even a VM that is killed would be deleted, until an operator acts."""
    if not cloud.group.is_scheduled:
        return f'Turn on "boot and delete VMs" for the group {cloud.group} first.'
    if cloud.group.restored_at:
        return RESTORED
    if not cloud.is_where_listed:
        return f"No poll has yet found the VMs of {cloud} with its new settings."
    return ""


def why_unwatched(cloud: Cloud) -> str:
    """Why the portal cannot see a VM's jobs end, or the VM go, until an operator acts."""
    if not cloud.is_polled:
        return f"The cloud {cloud} is not polled."
    if not cloud.group.has_polled_pool:
        return f"The pool of {cloud.group} is not polled, so no VM can be drained."
    return ""


def hindrance(life: VMLife) -> str:
    """Empty for a VM that is not marked, or that is on its way."""
    cloud, group, now = life.cloud, life.cloud.group, timezone.now()
    if not ((vm := life.vm) and life.marked_at) or life.deleted_at:
        return ""
    if reason := why_out_of_reach(cloud) or life.error:
        return reason
    if vm.vmid.startswith(ASKED_FOR):
        return "The cloud has not given it an ID yet."
    pool = Poll.objects.filter(group=group, cloud=None).first()
    jobs_wait = group.job_rows.filter(state=JobState.IDLE).exists()
    leaver = leaver_of(life, vm, pool, now, jobs_wait=jobs_wait)
    if life.is_killed or (leaver.is_down and not leaver.jobs and cloud.is_polled):
        return ""
    if reason := why_unwatched(cloud) or pool_fault(group, pool, int(now.timestamp()))[0]:
        return reason
    if pool and pool.unread_schedds and not (leaver.has_slots or leaver.drained_at):
        return f"It may have a job of {', '.join(pool.unread_schedds)}, which cannot be read."
    if leaver.may_yet_join and not leaver.has_registered:
        return "It may yet take a waiting job, so the portal lets it join and then drains it."
    return ""
