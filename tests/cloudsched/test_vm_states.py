import pytest

from cloudsched.domain.vm_states import is_managed, vm_state


@pytest.mark.parametrize(
    ("name", "host_id", "managed"),
    [
        ("atlas--nova--7--a", "7", True),
        ("atlas--nova--7--a--b", "7", True),
        ("atlas--nova--8--a", "", True),
        ("atlas--nova--77--a", "7", False),
        ("atlas--nova2--7--a", "7", False),
        ("cms--nova--7--a", "7", False),
        ("my-atlas--nova--7--a", "", False),
        ("atlas--nova--7", "7", False),
        ("atlas--nova----a", "", False),
        ("7--a", "7", False),
    ],
)
def test_a_vm_is_managed_if_named_for_its_group_cloud_and_host(name, host_id, managed):
    assert is_managed(name, "atlas", "nova", host_id) is managed


@pytest.mark.parametrize(
    ("status", "facts", "state"),
    [
        ("ERROR", "manual retiring", "manual"),
        ("ERROR", "retiring registered busy", "error"),
        ("BUILD", "retiring", "retiring"),
        ("SHUTOFF", "retiring", "retiring"),
        ("BUILD", "", "starting"),
        ("ACTIVE", "", "unregistered"),
        ("ACTIVE", "registered", "idle"),
        ("ACTIVE", "registered busy", "running"),
        ("SHUTOFF", "registered busy", "error"),
    ],
)
def test_the_first_state_that_applies_wins(status, facts, state):
    flags = {name: name in facts for name in ("manual", "retiring", "registered", "busy")}
    assert vm_state(status, **flags) == state


@pytest.mark.parametrize(
    ("status", "state"),
    [
        ("MIGRATING", "running"),
        ("PASSWORD", "running"),
        ("REBOOT", "starting"),
        ("RESIZE", "starting"),
    ],
)
def test_a_vm_that_nova_is_working_on_is_not_in_error(status, state):
    assert vm_state(status, manual=False, retiring=False, registered=True, busy=True) == state
