"""Flavors that a cloud refuses, VMs that die at launch, and jobs that no VM takes."""

import pytest

from cloudsched.domain.orders import Declined, blames_flavor
from cloudsched.models import VM, Cloud, Hold, JobRow, VMLife
from cloudsched.scheduling import orders
from cloudsched.scheduling.cycle import start_cycle
from tests.cloudsched.scheduling import edit, findings, url, why
from tests.cloudsched.world import NEVER


def wait(world, hours):
    for _ in range(int(hours * 4)):
        for seconds in (880, 10, 10):
            world.step(seconds)


@pytest.mark.parametrize(
    ("error", "is_blamed"),
    [
        ("Only volume-backed servers are allowed for flavors with zero disk.", True),
        ("No valid host was found.", True),
        ("An error occurred (InsufficientInstanceCapacity) when calling RunInstances", True),
        ("Server.InsufficientInstanceCapacity: Insufficient capacity.", True),
        ("An error occurred (Unsupported) when calling the RunInstances operation", True),
        ("The architecture 'arm64' of the specified instance type does not match", True),
        ("Quota exceeded for ports.", False),
        ("An error occurred (InvalidKeyPair.NotFound) when calling RunInstances", False),
    ],
)
def test_only_some_faults_are_the_flavors(error, is_blamed):
    assert blames_flavor(error) == is_blamed


def test_a_refused_flavor_is_set_aside_for_a_while_and_the_next_is_tried(world, admin_client):
    world.north.refused_flavors, world.waiting["atlas"] = {"1"}, 1
    assert "too small for requested image" in world.step()[0]
    world.step()
    assert "small is set aside until" in admin_client.get(url("cloud_change", world.cloud.pk)).text
    world.north.refused_flavors.clear()
    wait(world, 1)
    world.waiting["atlas"] = 1
    world.step()
    assert [machine.flavor.name for machine in world.north.booted] == ["large", "small"]


def test_a_fault_that_is_not_the_flavors_leads_to_no_larger_one(world):
    def refuse(order):
        asked.append(order.flavor_id)
        raise Declined("Quota exceeded for ports.")

    asked, world.north.boot, world.waiting["atlas"] = [], refuse, 1
    wait(world, 0.5)
    assert set(asked) == {"1"}


def test_a_default_flavor_that_is_refused_is_the_cause_until_the_cloud_is_resumed(world):
    edit(world.cloud, default_flavor="small")
    world.north.refused_flavors, world.waiting["atlas"] = {"1"}, 1
    world.step()
    assert (world.step(120), why(world)[0]) == ([], "held")
    assert orders.resume(world.cloud)
    assert why(world)[0] == "can_start"


@pytest.mark.parametrize("was_listed", [False, True])
def test_a_vm_that_dies_at_launch_is_a_failed_boot_in_the_clouds_words(world, was_listed):
    world.waiting["atlas"] = 1
    world.step()
    if was_listed:
        world.step()
    world.north.end(world.machines[0], "Client.VolumeLimitExceeded: Volume limit exceeded")
    assert world.step(5) == []
    assert (VM.objects.count(), VMLife.objects.get().state) == (0, "failed")
    assert "Client.VolumeLimitExceeded" in findings()["boot_failing"].evidence


def test_a_vm_that_the_cloud_ends_after_it_has_worked_is_no_failed_boot(world, busy):
    world.north.end(busy, "Server.SpotInstanceTermination")
    world.step()
    assert "Server.SpotInstanceTermination" in VMLife.objects.get().events[-1]["text"]
    assert findings() == {}


def test_booting_for_a_job_that_never_matches_comes_to_a_stop(world):
    world.unmatchable["atlas"] = 1
    wait(world, 1)
    assert findings()["vms_get_no_job"].severity == "warning"
    wait(world, 7)
    assert (len(world.north.booted), world.machines) == (3, [])
    assert (findings()["vms_get_no_job"].severity, why(world)[0]) == ("serious", "held")

    world.waiting["atlas"] = 1
    wait(world, 1.25)
    assert (len(world.north.booted), world.done["atlas"]) == (4, 1)

    orders.resume(world.cloud)
    assert (len(world.step()), findings()) == (1, {})


def test_a_hold_ends_with_the_jobs_that_it_was_for(world):
    world.unmatchable["atlas"] = 1
    for seconds in (10, 40, 1801, 10, 10):
        world.step(seconds)
    assert Hold.objects.get().failures == 1
    JobRow.objects.update(queued=Hold.objects.get().failed_at)
    assert (findings(), len(list(start_cycle().finish()))) == ({}, 1)


def test_a_vm_whose_job_ran_elsewhere_holds_nothing(world):
    world.waiting["atlas"] = 1
    world.step()
    world.waiting.clear()
    wait(world, 1)
    assert (world.machines, Hold.objects.count()) == ([], 0)


def test_ever_more_jobs_that_never_match_pause_the_cloud(world, settings):
    settings.CLOUD_VM_TIMEOUTS = settings.CLOUD_VM_TIMEOUTS | {"job_alive": 10}
    for _ in range(12):
        world.unmatchable["atlas"] += 1
        for seconds in (7201, 40, 20, 10):
            world.step(seconds)
    assert Cloud.objects.get().never_worked == 10
    assert "got no job" in findings()["cloud_paused"].message


def test_a_cloud_with_no_ceiling_gets_no_vm_by_any_route(world, api):
    world.north.cores, world.waiting["atlas"] = None, 1
    assert (world.step(), why(world)[0], list(findings())) == ([], "no_ceiling", ["cloud_uncapped"])
    by_hand = api.post(f"/api/v1/cloud/clouds/{world.cloud.pk}/boot/", {"flavor": "north:small"})
    assert "Enter its cores control" in by_hand.json()["detail"]
    orders.stop_all()
    launch = {"group_name": "atlas", "cloud_name": "north", "flavor": "small"}
    assert api.post("/api/v1/cloud/launch/", launch).status_code == 409


class TestAnUnreadableSchedd:
    @pytest.fixture(autouse=True)
    def unreadable(self, world):
        world.schedd_is_unreadable = True

    def test_is_named_while_the_loop_goes_on(self, world):
        world.waiting["atlas"] = 1
        wait(world, 1.25)
        assert (world.done["atlas"], world.machines) == (1, [])
        assert "far" in findings()["schedd_unreadable"].message

    def test_keeps_a_vm_that_never_joined_until_the_group_names_its_schedds(self, world):
        world.waiting["atlas"] = 1
        world.step()
        world.machines[0].joins_at = NEVER
        world.waiting.clear()
        for seconds in (10, 7201, 10, 1801):
            world.step(seconds)
        assert "It may have a job of far" in findings()["vms_not_leaving"].evidence
        edit(world.group, htcondor_schedds="near")
        world.step()
        assert (world.machines, findings()) == ([], {})

    def test_does_not_let_a_restarted_collector_hide_its_job(self, world, busy):
        busy.is_flocked_to = True
        orders.retire(VM.objects.all())
        world.step()
        world.collector_has_restarted = True
        world.step()
        assert (world.drained, world.machines, VM.objects.get().job_slots) == ([busy], [busy], 1)
