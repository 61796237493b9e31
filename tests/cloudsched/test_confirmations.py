"""Whatever can destroy a VM names it and asks, and a VM's page says what is so."""

import re

import pytest

from cloudsched.models import VM, Cloud, Group, VMLife
from cloudsched.scheduling import controls, orders
from portal.configuration.applying import apply_configuration
from tests.cloudsched.polling import poll
from tests.cloudsched.scheduling import API, edit, press, url
from tests.cloudsched.world import NEVER
from tests.core.browsing import Form


def act(client, model, action, rows, **more):
    """Run a bulk action. Gives its page, and the function that confirms it."""
    data = {"action": action, "_selected_action": [row.pk for row in rows], **more}
    page = client.post(url(f"{model}_changelist"), data, follow=True)
    return page.text, lambda: client.post(
        url(f"{model}_changelist"), data | {"_confirmed": page.context["confirmed"]}
    )


def buttons(client):
    page = client.get(url("vm_change", VM.objects.get().pk)).text
    return set(re.findall(r"/vm/\d+/(retire|kill|adopt|take_one_over|hand_one_back)\b", page))


def test_adopting_in_bulk_names_a_foreign_vm_and_says_that_it_would_go(world, admin_client):
    world.north.add("prod-database")
    edit(world.cloud, cores_ctl=0)
    poll()
    page, confirm = act(admin_client, "vm", "adopt_selected", VM.objects.all())
    assert page.count("atlas/north: prod-database") == 2
    assert "nothing shows that it is a worker" in page
    assert "will then be retired" in page
    assert (world.step(), VMLife.objects.count()) == ([], 0)
    confirm()
    assert VMLife.objects.count() == 1


@pytest.mark.parametrize(
    ("action", "state"), [("retire_selected", "retiring"), ("hand_back", "running")]
)
def test_retiring_and_handing_back_in_bulk_ask_first(world, busy, admin_client, action, state):
    if action == "hand_back":
        controls.take_over(VM.objects.all())
    page, confirm = act(admin_client, "vm", action, VM.objects.all())
    assert (busy.name in page, VM.objects.get().state != state) == (True, True)
    confirm()
    assert VM.objects.get().state == state


def test_a_lower_ceiling_names_the_vms_that_it_retires(world, busy, admin_client):
    form = Form(admin_client, url("cloud_change", world.cloud.pk))
    assert busy.name in form.submit({"cores_ctl": 1}).text
    file = b"cloud_groups: [{name: atlas, clouds: [{name: north, cores_ctl: 1}]}]"
    assert busy.name in apply_configuration("a", file, dry_run=True).warnings[0]
    page, confirm = act(admin_client, "cloud", "cap", [world.cloud], cores_ctl=1, apply=1)
    assert (busy.name in page, Cloud.objects.get().cores_ctl) == (True, None)
    confirm()
    assert Cloud.objects.get().cores_ctl == 1


def test_a_ceiling_that_retires_nothing_is_saved_at_once(world, busy, admin_client):
    Form(admin_client, url("cloud_change", world.cloud.pk)).submit({"cores_ctl": 2})
    assert Cloud.objects.get().cores_ctl == 2


def test_switching_a_group_on_names_the_vms_that_are_overdue(world, busy, admin_client):
    orders.stop_all()
    world.step(10_001)
    world.step(121)
    page = Form(admin_client, url("group_change", world.group.pk)).submit({"is_scheduled": "on"})
    assert (busy.name in page.text, Group.objects.get().is_scheduled) == (True, False)


def test_kill_says_that_a_vm_is_manual_and_busy(world, busy, admin_client):
    controls.take_over(VM.objects.all())
    page = admin_client.get(url("vm_kill", VM.objects.get().pk)).text
    assert f"{busy.name} is manual: an operator has taken it over, with 1 job." in page


def test_a_vms_page_offers_what_applies_to_it(world, admin_client):
    world.north.add("web")
    poll()
    assert buttons(admin_client) == {"adopt"}
    press(admin_client, "vm_adopt", pk := VM.objects.get().pk)
    assert buttons(admin_client) == {"retire", "kill", "take_one_over"}
    press(admin_client, "vm_take_one_over", pk)
    assert buttons(admin_client) == {"kill", "hand_one_back"}
    press(admin_client, "vm_hand_one_back", pk)
    assert VM.objects.get().state == "unregistered"


def test_it_is_too_late_to_take_over_a_deleted_vm_but_not_the_others(
    world, busy, api, admin_client
):
    other = world.north.add("atlas--north--0--other", joins_at=NEVER)
    orders.kill([vm := VM.objects.get()])
    world.step()
    assert api.post(f"{API}vms/{vm.pk}/take-over/").status_code == 409
    page, _ = act(admin_client, "vm", "take_over", VM.objects.all())
    assert f"too late for {busy.name}" in page
    assert VM.objects.get(state="manual").vmid == other.id


def test_retire_says_when_nothing_will_follow_yet(world, busy, admin_client):
    world.pool_is_down = True
    poll()
    assert "Nothing follows yet. The HTCondor pool is down" in press(
        admin_client, "vm_retire", VM.objects.get().pk
    )
    assert "pool is down" in VMLife.objects.get().events[-1]["text"]


def test_the_why_page_opens_on_the_waiting_jobs(world, admin_client):
    page = url("group_why", world.group.pk)
    poll()
    assert f'"{page}"' in admin_client.get(url("group_plan")).text
    assert "No job is waiting" in admin_client.get(page).text
    world.waiting["atlas"] = 7
    poll()
    assert "7 waiting jobs" in admin_client.get(page).text
