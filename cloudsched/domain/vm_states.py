"""Whose a VM is, and which of the seven states it is in."""

from cloudsched.domain.snapshot import VmState


def is_managed(vm_name: str, group: str, cloud: str, host_id: str) -> bool:
    """Whether the name is `group--cloud--hostid--...`. An empty `host_id` stands for any."""
    prefix = f"{group}--{cloud}--"
    host, separator, _ = vm_name.removeprefix(prefix).partition("--")
    return vm_name.startswith(prefix) and bool(host and separator) and host_id in ("", host)


def machine_key(cloud: str, name: str) -> tuple[str, str]:
    """What a VM and its slots agree on: a host name is in lower case and has no underscore."""
    return cloud.lower(), name.partition(".")[0].lower().replace("_", "-")


def vm_state(status: str, *, manual: bool, retiring: bool, registered: bool, busy: bool) -> VmState:
    """`status` is the cloud's word. A VM is busy while HTCondor lists a dynamic slot on it."""
    if manual:
        return VmState.MANUAL
    if status == "ERROR":
        return VmState.ERROR
    if retiring:
        return VmState.RETIRING
    if status == "BUILD":
        return VmState.STARTING
    if status != "ACTIVE":
        return VmState.ERROR
    if not registered:
        return VmState.UNREGISTERED
    return VmState.RUNNING if busy else VmState.IDLE
