"""How long one cycle's own work takes with 100 clouds and 20,000 of the portal's VMs.

    python -m benchmarks.cloud_cycle

The clouds answer at once, so only the portal's time is measured, and as CPU time. In each cycle
every group boots a batch, and some VMs start or end a job, retire or are deleted. The baseline is
the database driver alone, fetching the same tables.
"""

import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from statistics import mean
from types import SimpleNamespace
from unittest.mock import patch

from benchmarks.cloud_views import GROUPS, add_groups, bare_fetch
from benchmarks.database import scratch_database

CYCLES = 6
CHANGES = 50  # VMs that fall idle and retire in each cycle


def schedule_everything() -> None:
    from django.utils import timezone

    from cloudsched.models import VM, Cloud, Group, Poll, VMLife

    add_groups(range(GROUPS))
    now = timezone.now()
    Group.objects.update(
        is_scheduled=True, is_polled=True, htcondor_fqdn="127.0.0.1:1", default_image="alma9"
    )
    login = {"username": "dummy", "password": "dummy"}
    Cloud.objects.update(is_polled=True, polled_at=now, quota_cores=100_000, **login)
    VM.objects.update(foreign=False, state="running", status="ACTIVE", job_slots=1, since=now)
    times = {"started_at": now, "succeeded_at": now}
    for group in Group.objects.all():
        group.add_join_file()
        Poll.objects.create(group=group, **times)
        Poll.objects.bulk_create(Poll(group=group, cloud=c, **times) for c in group.clouds.all())
    facts = dict.fromkeys(["began_at", "up_at", "joined_at", "counted_at"], now)
    VMLife.objects.bulk_create(
        VMLife(cloud_id=vm.cloud_id, vm=vm, vmid=vm.vmid, is_busy=True, **facts)
        for vm in VM.objects.all()
    )


def stir() -> None:
    """What polls would have stored since the last cycle."""
    from django.utils import timezone

    from cloudsched.models import VM, Poll

    now = timezone.now()
    VM.objects.filter(life__deleted_at__isnull=False).delete()
    VM.objects.filter(state="starting").update(state="running", status="ACTIVE", job_slots=1)
    idle = VM.objects.filter(state="running").order_by("pk").values("pk")[:CHANGES]
    long_ago = now - timedelta(hours=1)
    VM.objects.filter(pk__in=idle).update(state="idle", job_slots=0, since=long_ago)
    Poll.objects.update(succeeded_at=now)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def measure() -> None:
    from cloudsched.scheduling.cycle import start_cycle

    schedule_everything()
    client = SimpleNamespace(boot=lambda order: str(uuid.uuid4()), delete=lambda vmid: None)
    deeds: list[object] = []
    with patch("cloudsched.polling.connections.cloud_client", lambda account: client):
        seconds = []
        for _ in range(CYCLES):
            stir()
            deeds.clear()
            seconds.append(cpu_seconds(lambda: deeds.extend(start_cycle().finish())))
    cycle, baseline = mean(seconds[2:]), cpu_seconds(bare_fetch)
    print(f"A cycle of {len(deeds)} boots, marks and deletes: {cycle:.2f} s of CPU,")
    print(f"{cycle / baseline:.1f} x a bare fetch. The goal is under 1 second.")


if __name__ == "__main__":
    with scratch_database():
        measure()
