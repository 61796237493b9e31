"""When a cloud or a pool is read next. Times are in seconds."""

from collections.abc import Mapping

TICK = 5  # how often due polls are looked for; an interval is kept to the nearest tick
FIRST_RETRY = 15
LONGEST_RETRY = 120

SIMULATED = "simulated"  # as a cloud's type and as a group's HTCondor host

POOL_INTERVALS = {"jobs": 16, "slots": 16}
CLOUD_INTERVALS = {
    "openstack": {"quota": 30, "vms": 60, "flavors": 300, "catalogue": 300},
    "amazon": {"vms": 90, "flavors": 300, "catalogue": 300},  # its quota is the operator's to enter
    SIMULATED: {"quota": 300, "vms": 10, "flavors": 300, "catalogue": 300},
}


def due_times(intervals: Mapping[str, int], read_at: Mapping[str, float]) -> dict[str, float]:
    """When each part is due, given when each was last read."""
    return {part: read_at.get(part, 0) + every - TICK / 2 for part, every in intervals.items()}


def retry_after(failures: int) -> float:
    return min(FIRST_RETRY * 2 ** min(failures - 1, 10), LONGEST_RETRY)
