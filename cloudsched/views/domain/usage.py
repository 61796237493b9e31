"""Each cloud's use against its ceilings, as the group's page and the dashboard show it."""

from collections import Counter

from cloudsched.domain.capacity import Capacity, Resource, tightest
from cloudsched.domain.snapshot import VmState
from cloudsched.views.domain.rows import CloudUsage, Gauge


def usage(capacity: Capacity) -> CloudUsage:
    states = Counter(vm.state for vm in capacity.vms)
    return {
        "group_name": capacity.group.name,
        "cloud_name": capacity.cloud.name,
        "closed": capacity.cloud.closed or None,
        "cores": _gauge(capacity, "cores"),
        "ram": _gauge(capacity, "ram"),
        "instances": _gauge(capacity, "instances"),
        "states": {state.value: states[state] for state in VmState},
        "binding": _binding(capacity),
    }


def _gauge(capacity: Capacity, resource: Resource) -> Gauge:
    limit = capacity.limit_on(resource)
    return {
        "own": capacity.used.amount(resource),
        "foreign": capacity.foreign.amount(resource),
        "free": None if limit is None else max(limit.room, 0),
        "ceiling": capacity.ceiling(resource),
        "limit": None if limit is None else limit.name,
    }


def _binding(capacity: Capacity) -> str | None:
    """Say which limit runs out first for the default flavor, or else for the smallest."""
    defaults = [flavor for flavor in capacity.allowed if flavor.name == capacity.defaults.flavor]
    for flavor in defaults or capacity.allowed[:1]:
        if limit := tightest(capacity.limits, flavor):
            return f"Room for {max(limit.slots(flavor), 0):,} more of {flavor.name}: {limit}."
    return None
