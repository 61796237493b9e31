"""What one cycle does, and what it must not do, step by step."""

import gzip
import re
from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db.models import ProtectedError

from cloudsched.domain.orders import Declined
from cloudsched.domain.snapshot import Job
from cloudsched.models import VM, Cloud, Group, JobRow, VMHours, VMLife
from cloudsched.polling import polls
from cloudsched.scheduling import controls, orders, planning
from cloudsched.scheduling.cycle import start_cycle
from portal.core.errors import Refusal
from tests.cloudsched import examples
from tests.cloudsched.polling import add_cloud, poll
from tests.cloudsched.scheduling import edit, findings, why
from tests.cloudsched.world import NEVER, Project

pytestmark = pytest.mark.postgresql


def test_a_vm_is_booted_runs_its_job_is_drained_and_is_deleted(world):
    world.waiting["atlas"], world.job_seconds = 1, 1800
    for seconds in (10, 40, 1800, 121, 10, 10):
        world.step(seconds)
    life = VMLife.objects.get()
    assert re.fullmatch("atlas--north--0--[0-9a-f]{10}", life.name)
    assert [event["text"].partition(".")[0] for event in life.events] == [
        "Jobs that ask for 2 cores are waiting: 1",
        "Asking atlas/north for one small with the image alma9",
        "Booted as id-1, with the flavor small",
        "It is up",
        "It has joined the pool",
        "It is running its first job",
        "Marked to retire",
        "Drained: its master was told to stop once its jobs have ended",
        "Asking the cloud to delete it",
        "Deleted",
        "It is gone: the cloud no longer lists it",
    ]
    assert (life.state, world.machines, world.north.booted[0].order.image) == (
        "gone",
        [],
        "image-1",
    )
    hours = VMHours.objects.get()
    assert (hours.month, hours.hours, hours.busy_hours) == ("2027-01", 0.54, 0.5)


def test_a_group_that_is_off_is_left_alone_and_its_vms_are_a_finding(world, busy):
    assert orders.stop_all() == [world.group]
    world.waiting["atlas"] = 5
    edit(world.cloud, cores_ctl=0)
    assert world.step() == world.step(3000) == []
    assert list(findings()) == ["vms_unattended"]


def test_the_intent_is_stored_before_the_cloud_is_asked(world):
    seen = []
    world.north.boot = lambda order: seen.append(VMLife.objects.get(name=order.name).state) or "id"
    world.waiting["atlas"] = 1
    world.step()
    assert seen == ["starting"]


def test_after_a_kill_the_name_is_found_and_nothing_is_booted_twice(world):
    world.waiting["atlas"] = 1
    poll()
    start_cycle()  # and the reply is never stored
    world.step()
    assert (
        [life.vmid for life in VMLife.objects.all()] == [m.id for m in world.machines] == ["id-1"]
    )


def test_a_vm_that_is_listed_after_it_was_given_up_is_not_leaked(world):
    world.waiting["atlas"] = 1
    poll()
    start_cycle()
    world.waiting.clear()
    vars(world.machines[0]).update(listed_at=world.time + 900, joins_at=NEVER)
    world.step(700)
    assert VMLife.objects.get().state == "failed"
    for seconds in (300, 7201, 10):
        world.step(seconds)
    assert world.machines == []


def test_a_refused_boot_backs_the_cloud_off_in_its_own_words(world):
    boot, tries = world.north.boot, []

    def refuse(order):
        tries.append(order)
        raise Declined("Quota exceeded for ports.")

    world.north.boot, world.waiting["atlas"] = refuse, 3
    poll()
    with pytest.raises(CommandError, match="Quota exceeded for ports"):
        call_command("cloud_cycle")
    assert not VM.objects.all()
    assert why(world)[0] == "held"
    assert "Quota exceeded" in findings()["boot_failing"].evidence
    assert [world.step(seconds) and len(tries) for seconds in (50, 20, 110, 20)] == [[], 2, [], 3]
    world.north.boot = boot
    world.step(241)
    world.step()
    assert (len(world.machines), findings()) == (3, {})


def test_a_vm_that_fails_to_build_is_a_failed_boot(world):
    world.waiting["atlas"] = 1
    world.step()
    world.machines[0].status = "ERROR"
    world.step()
    assert "No valid host" in findings()["boot_failing"].evidence


def test_ten_vms_that_never_join_pause_the_cloud_until_it_is_resumed(world):
    world.waiting["atlas"] = 5
    for _ in range(8):
        world.step()
        for machine in world.machines:
            machine.joins_at = NEVER
        world.step(7201)
    assert (len(world.north.booted), world.machines) == (10, [])
    assert findings()["cloud_paused"].severity == "serious"
    assert orders.resume(world.cloud)
    assert len(world.step()) == 5
    assert not orders.resume(world.cloud)


def test_a_cloud_whose_last_poll_failed_is_passed_over_for_the_next(world):
    add_cloud("http://127.0.0.1:2", "south", priority=5)
    south = world.projects["south"] = Project(world, cores=20)
    poll()
    world.north.fault, world.waiting["atlas"] = Refusal("Nova is down."), 1
    world.step()
    assert (len(south.booted), VMLife.objects.count()) == (1, 1)


def test_while_the_pool_is_stale_nothing_boots_and_only_a_vm_that_is_down_goes(world):
    world.waiting["atlas"] = 2
    world.step()
    up, down = world.machines
    up.joins_at, down.status, world.pool_is_down = NEVER, "SHUTOFF", True
    for seconds in (601, 8000, 10, 10):
        world.step(seconds)
    assert world.machines == [up]
    assert VM.objects.get().state == "unregistered"
    assert why(world)[0] == "pool_down"


def test_a_drained_vm_is_deleted_only_on_a_poll_made_after_the_drain(world, busy):
    busy.job_ends_at, world.collector_has_restarted = None, True
    poll()  # no slots, though the VM is alive
    world.collector_has_restarted = False
    orders.retire(VM.objects.all())
    for _ in range(2):
        list(start_cycle().finish())
    assert (world.drained, world.north.deleted) == ([busy], [])
    world.step()
    assert world.north.deleted == [busy]


def test_a_restarted_collector_does_not_hide_a_job(world, busy):
    orders.retire(VM.objects.all())
    world.step()
    world.collector_has_restarted = True
    world.step(1000)
    assert busy in world.machines


def test_a_drain_that_was_taken_is_no_fault_while_the_job_runs(world, busy):
    orders.retire(VM.objects.all())
    for _ in range(8):
        world.advance(1025)
        poll()
        start_cycle().summary()
    assert (VMLife.objects.get().error, findings(), world.drained) == ("", {}, [busy])


def test_a_vm_that_is_deleted_before_its_first_poll_frees_its_room(world):
    world.waiting["atlas"] = 1
    world.step()
    world.waiting.clear()
    JobRow.objects.all().delete()
    orders.kill(VM.objects.all())
    list(start_cycle().finish())
    world.step()
    assert (VM.objects.count(), VMLife.objects.get().state, findings()) == (0, "gone", {})


def test_a_drain_is_repeated_nine_times_at_most_and_then_is_a_finding(world, busy):
    busy.job_ends_at = None
    orders.retire(VM.objects.all())
    for _ in range(12):
        world.step(1025)
        busy.is_drained = False  # as if the master ignored it
    assert (len(world.drained), world.machines) == (9, [busy])
    assert list(findings()) == ["vms_not_leaving"]


def test_a_vm_that_is_coming_up_for_a_waiting_job_is_drained_and_not_just_deleted(world):
    world.waiting["atlas"] = 1
    world.step()
    edit(world.cloud, cores_ctl=0)
    for seconds in (5, 5, 5, 20):
        world.step(seconds)
    assert world.machines == world.drained != []


@pytest.mark.parametrize("renamed", ["cloud", "group"])
def test_a_renamed_cloud_or_group_keeps_its_vms_and_their_jobs(world, busy, renamed):
    theirs = world.north.add("atlas--north--7--theirs")
    poll()
    controls.take_over(VM.objects.filter(vmid=theirs.id))
    edit(getattr(world, renamed), name="other")
    world.step(2000)
    assert list(VM.objects.values_list("state", "foreign")) == [
        ("running", False),
        ("manual", False),
    ]


def test_a_quota_of_zero_retires_nothing_and_can_be_overridden(world, busy):
    world.north.cores, world.waiting["atlas"] = 0, 1
    assert world.step() == planning.plan_lines(None) == []
    assert list(findings()) == ["quota_zero"]
    edit(world.cloud, override_cores=4)
    assert (len(world.step()), findings()) == (1, {})


def test_a_new_project_offers_nothing_until_all_has_been_read_again(world):
    poll()
    under_way = polls._start(Cloud.objects.get(), everything=True)
    world.projects["other"] = Project(world, cores=2)
    edit(world.cloud, project="other")
    under_way.finish()
    assert why(world) == ("closed", "The cloud has not been polled yet.")
    [outcome] = polls._start(polls.due_clouds().get(), everything=False).finish()
    assert outcome.message == "Read the quota, 2 flavors, 0 VMs, 1 image, 1 network."


def test_a_group_whose_pool_is_not_polled_boots_and_deletes_only_vms_in_error(world):
    edit(world.group, is_polled=False)
    JobRow.of(Job(count=2, request_cpus=2), world.group).save()
    world.step()
    JobRow.objects.all().delete()
    up, broken = world.machines
    broken.status = "ERROR"
    for seconds in (10, 8000, 10):
        world.step(seconds)
    assert (world.machines, world.drained, VM.objects.get().state) == ([up], [], "unregistered")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"default_image": "alma"}, "The cloud has no image named alma."),
        ({"default_network": "public"}, "The cloud has no network named public."),
        ({"default_image": "None"}, "Neither the job nor the defaults name an image."),
    ],
)
def test_a_name_that_the_cloud_lacks_is_a_cause(world, values, reason):
    edit(world.cloud, **values)
    world.waiting["atlas"] = 1
    assert world.step() == planning.plan_lines(None) == []
    assert why(world) == ("unknown_name", reason)


@pytest.mark.parametrize("named", ["/etc/passwd", "http://127.0.0.1:1/file", "extra, absent"])
def test_a_job_may_name_only_the_groups_files(world, named):
    world.group.metadata_files.create(name="extra", enabled=False, content="#cloud-config")
    poll()
    JobRow.of(Job(user_data=named), world.group).save()
    assert list(start_cycle().finish()) == []
    JobRow.objects.update(user_data="extra")
    list(start_cycle().finish())
    assert b'filename="extra"' in gzip.decompress(world.machines[0].order.user_data)


def test_another_schedulers_vm_is_left_alone_until_it_is_adopted(world):
    theirs = world.north.add("cloudscheduler--north--7--a", joins_at=0)
    world.step()
    assert world.step(9000) == []
    with pytest.raises(Refusal, match="Adopt it first"):
        orders.kill(VM.objects.all())
    assert (orders.adopt(VM.objects.all()), orders.adopt(VM.objects.all())) == (1, 0)
    for seconds in (10, 1801, 10):
        world.step(seconds)
    assert world.drained == world.north.deleted == [theirs]


def test_a_vm_of_another_group_in_the_project_cannot_be_adopted(world, busy):
    other = add_cloud("http://127.0.0.1:1", "north", "cms")
    poll()
    with pytest.raises(Refusal, match="belongs to another cloud"):
        orders.adopt(other.vms.all())


def test_only_a_kill_deletes_a_busy_vm(world, busy):
    orders.kill(VM.objects.all())
    world.step()
    assert world.north.deleted == [busy]


def test_taking_a_retiring_vm_over_saves_it(world, busy):
    orders.retire(VM.objects.all())
    world.step()
    controls.take_over(VM.objects.all())
    world.step(20_000)
    world.step()
    assert world.north.deleted == []


def test_boots_by_hand_keep_within_the_ceiling_together(world):
    edit(world.cloud, cores_ctl=10)
    poll()
    with pytest.raises(Refusal, match="No room for 2 of large"):
        orders.boot(world.cloud, "large", 2)
    orders.boot(world.cloud, "large")
    orders.boot(world.cloud, "small", 2)
    world.step()
    assert "No room for 2 of small" in world.step()[0]
    assert [machine.flavor.name for machine in world.machines] == ["large"]


def test_what_would_lose_track_of_a_vm_is_refused_or_keeps_it(world, busy):
    with pytest.raises(ProtectedError):
        world.group.delete()
    world.group.htcondor_fqdn = "127.0.0.1:2"
    with pytest.raises(ValidationError, match="running jobs of the pool"):
        world.group.full_clean()
    examples.store(examples.group("atlas", examples.cloud("north", authurl=world.cloud.authurl)))
    assert VMLife.objects.get().vm.vmid == busy.id
    controls.take_over(VM.objects.all())
    Group.objects.get().delete()


def test_the_command_keeps_to_one_group_and_says_when_none_is_on(world):
    Group.objects.create(name="cms")
    world.waiting["atlas"], output = 1, StringIO()
    poll()
    call_command("cloud_cycle", "--group", "cms", stdout=output)
    call_command("cloud_cycle", stdout=output)
    assert re.fullmatch(
        r"Nothing to do: no group is scheduled.\natlas/north: \S+: Booted as id-1, .*\n",
        output.getvalue(),
    )
