from datetime import timedelta

from cloudsched.models import Cloud, Group
from cloudsched.polling.domain.timetable import TICK
from cloudsched.polling.polls import due_clouds, due_pools, poll_briefly, require_polled
from cloudsched.scheduling.cycle import start_cycle
from cloudsched.scheduling.domain.plan import CYCLE_SECONDS
from portal.core.background import Later, Queue, task
from portal.core.models import TaskRun

_TICK = timedelta(seconds=TICK)


@task("cloudsched.poll_cloud", Queue.POLL, subject=Cloud, every=_TICK, scheduled_for=due_clouds)
def poll_cloud(cloud: Cloud) -> str | Later:
    """Read a cloud's quota, VMs and flavors, each when it is due."""
    return poll_briefly(cloud)


@task("cloudsched.poll_pool", Queue.POLL, subject=Group, every=_TICK, scheduled_for=due_pools)
def poll_pool(group: Group) -> str | Later:
    """Read an HTCondor pool's jobs and slots, when that is due."""
    return poll_briefly(group)


@task("cloudsched.cycle", Queue.POLL, every=timedelta(seconds=CYCLE_SECONDS))
def run_cycle() -> str | Later:
    """Boot, drain and delete VMs for the groups that are scheduled."""
    cycle = start_cycle()
    return Later(cycle.summary) if cycle.errands else cycle.summary()


def request_poll(source: Cloud | Group) -> TaskRun:
    require_polled(source)
    return (poll_cloud if isinstance(source, Cloud) else poll_pool).request(source)
