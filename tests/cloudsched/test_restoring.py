"""A restored portal leaves the VMs alone until an operator has said whose each is."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from cloudsched.models import VM, Group, VMLife
from cloudsched.scheduling import controls, orders, restoring
from cloudsched.scheduling.cycle import start_cycle
from portal.core.errors import Refusal
from tests.cloudsched.polling import poll
from tests.cloudsched.scheduling import API, findings, url, why
from tests.cloudsched.world import Backup

pytestmark = pytest.mark.postgresql


@pytest.fixture
def restored(world, busy):
    """After the backup, its one VM was taken over and fell idle, and a second one was booted."""
    backup = Backup()
    world.waiting["atlas"] = 1
    world.step()
    world.step(40)
    controls.take_over(VM.objects.filter(vmid=busy.id))
    world.step(10_001)
    backup.restore()
    world.step()
    assert world.step(121) == []
    return world.machines


def command(*options):
    out = StringIO()
    call_command("cloud_cycle", *options, stdout=out, stderr=out)
    return out.getvalue()


def test_nothing_happens_and_the_finding_names_the_vms(world, restored):
    kept, since = restored
    world.waiting["atlas"] = 9
    poll()
    assert (why(world)[0], list(start_cycle().finish())) == ("held", [])
    with pytest.raises(Refusal, match="Since a restore"):
        orders.kill(VM.objects.exclude(life=None))
    for said in findings()["scheduling_paused"].evidence, command():
        assert f"at once drain or delete: {kept.name}." in said
        assert f"taken back: {since.name}." in said


def test_the_page_takes_over_takes_back_and_resumes(world, restored, admin_client):
    kept, since = (VM.objects.get(vmid=machine.id) for machine in restored)
    page = url("group_resume", world.group.pk)
    assert all(vm.name in admin_client.get(page).text for vm in (kept, since))
    admin_client.post(page, {"take_over": kept.pk, "take_back": since.pk})
    for seconds in (10, 1801, 10, 10):
        world.step(seconds)
    assert (world.machines, findings()) == (restored[:1], {})
    assert "is not paused" in admin_client.post(page).text


def test_the_command_resumes_and_a_vm_that_it_leaves_is_a_finding(world, restored):
    with pytest.raises(CommandError, match="goes with --resume"):
        command("--take-back")
    assert "Marked to retire" in command("--resume")
    assert restored[1].name in findings()["vms_unclaimed"].evidence


def test_the_command_takes_back(world, restored):
    command("--resume", "--take-back")
    assert VMLife.objects.managed().count() == 2


def test_the_api_shows_what_is_at_stake_and_resumes_once(world, restored, api):
    group = f"{API}groups/{world.group.pk}/"
    at_stake = api.get(group + "resumption/").json()
    assert [at_stake[key][0]["vmid"] for key in ("at_once", "strays")] == [m.id for m in restored]
    assert [api.post(group + "resume/").status_code for _ in range(2)] == [200, 409]


def test_the_backups_own_data_and_orders_boot_nothing(world):
    world.waiting["atlas"] = 1
    poll()
    orders.boot(world.cloud, "small")
    Backup().restore()
    restoring.resume(Group.objects.get())
    assert (list(start_cycle().finish()), world.machines) == ([], [])


def test_a_group_that_was_off_is_paused_only_if_it_has_vms(world, busy):
    Group.objects.create(name="cms")
    orders.stop_all()
    Backup().restore()
    assert Group.objects.exclude(restored_at=None).get().name == "atlas"
