from datetime import timedelta

from cloudsched.domain.timetable import TICK
from cloudsched.models import Cloud, Group
from cloudsched.services.polls import due_clouds, due_pools, poll_briefly, require_polled
from portal.core.background import Queue, task
from portal.core.models import TaskRun

_TICK = timedelta(seconds=TICK)


@task("cloudsched.poll_cloud", Queue.POLL, subject=Cloud, every=_TICK, scheduled_for=due_clouds)
def poll_cloud(cloud: Cloud) -> str:
    """Read a cloud's quota, VMs and flavors, each when it is due."""
    return poll_briefly(cloud)


@task("cloudsched.poll_pool", Queue.POLL, subject=Group, every=_TICK, scheduled_for=due_pools)
def poll_pool(group: Group) -> str:
    """Read an HTCondor pool's jobs and slots, when that is due."""
    return poll_briefly(group)


def request_poll(source: Cloud | Group) -> TaskRun:
    require_polled(source)
    return (poll_cloud if isinstance(source, Cloud) else poll_pool).request(source)
