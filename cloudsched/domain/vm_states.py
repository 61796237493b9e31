"""Whose a VM is, and which of the seven states it is in."""

import re
from datetime import timedelta

from cloudsched.domain.snapshot import VmState

MAX_HOST_NAME = 63
# Until its cloud has given it an ID, a VM that the portal asked for has this and its name as one.
ASKED_FOR = "asked:"
AD_LIFETIME = timedelta(minutes=15)  # a living machine has advertised itself within this time

# Nova's statuses. The guest runs on through a live migration or a change of password.
ACTIVE = ("ACTIVE", "MIGRATING", "PASSWORD")
STARTING = ("BUILD", "REBUILD", "REBOOT", "HARD_REBOOT", "RESIZE", "VERIFY_RESIZE", "REVERT_RESIZE")
# UNKNOWN and RESCUE are errors too, but they do not show that the guest has stopped.
DOWN = ("ERROR", "SHUTOFF", "PAUSED", "SUSPENDED", "SHELVED", "SHELVED_OFFLOADED", "SOFT_DELETED")


def vm_name(group: str, cloud: str, host_id: str, unique: str) -> str:
    """A new VM's name, `group--cloud--hostid--unique`, made fit to be a host name."""
    labels = [re.sub(r"[^\w-]", "-", label, flags=re.ASCII) for label in (group, cloud, host_id)]
    while len(name := "--".join([*labels, unique])) > MAX_HOST_NAME:
        longest = labels.index(max(labels, key=len))
        labels[longest] = labels[longest][:-1]
    return name


def is_portals_name(name: str, group: str, cloud: str, host_id: str) -> bool:
    """Whether `vm_name` could have made this name, shortened or not."""
    return name == vm_name(group, cloud, host_id, name.rpartition("--")[2])


def is_managed(vm_name: str, group: str, cloud: str, host_id: str) -> bool:
    """Whether the name is `group--cloud--hostid--...`. An empty `host_id` stands for any."""
    prefix = f"{group}--{cloud}--"
    host, separator, _ = vm_name.removeprefix(prefix).partition("--")
    return vm_name.startswith(prefix) and bool(host and separator) and host_id in ("", host)


def host_label(name: str) -> str:
    """A name up to its first dot, as a host spells it: in lower case and with no underscore."""
    return name.partition(".")[0].lower().replace("_", "-")


def machine_key(cloud: str, name: str) -> tuple[str, str]:
    """Give the key by which a VM and its slots are matched."""
    return cloud.lower(), host_label(name)


def vm_state(status: str, *, manual: bool, retiring: bool, registered: bool, busy: bool) -> VmState:
    """Give a VM's state. `status` is its cloud's word, and `busy` means it has a dynamic slot."""
    if manual:
        return VmState.MANUAL
    if status == "ERROR":
        return VmState.ERROR
    if retiring:
        return VmState.RETIRING
    if status in STARTING:
        return VmState.STARTING
    if status not in ACTIVE:
        return VmState.ERROR
    if not registered:
        return VmState.UNREGISTERED
    return VmState.RUNNING if busy else VmState.IDLE
