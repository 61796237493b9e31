"""No edit leads the portal away from its VMs, and no VM is gone until its own place says so."""

import pytest

from cloudsched.models import VM, Cloud, Group, JobRow, Poll, VMLife
from cloudsched.scheduling import controls, orders
from portal.configuration.applying import apply_configuration
from portal.core.errors import Refusal
from tests.cloudsched import examples
from tests.cloudsched.polling import poll
from tests.cloudsched.scheduling import API, edit, findings, url
from tests.core.browsing import Form

pytestmark = pytest.mark.postgresql

REFUSED = "The portal has 1 VM where the"


@pytest.mark.parametrize(
    "values",
    [
        {"region": "two"},
        {"authurl": "http://127.0.0.1:2"},
        {"project": "x"},
        {"cloud_type": "amazon"},
    ],
)
def test_a_move_under_a_vm_is_refused_on_every_route(world, busy, api, values):
    reply = api.patch(f"{API}clouds/{world.cloud.pk}/", values | {"password": "again"})
    assert REFUSED in str(reply.json()["errors"][next(iter(values))])
    in_file = {"name": "north", "authurl": world.cloud.authurl} | values
    with pytest.raises(Refusal, match=REFUSED):
        examples.store(examples.group("atlas", in_file))
    with pytest.raises(Refusal, match=REFUSED):
        apply_configuration("a", f"cloud_groups: [{{name: atlas, clouds: [{in_file}]}}]".encode())
    with pytest.raises(Refusal, match=REFUSED):
        edit(world.cloud, **values)


def test_the_form_refuses_a_move_at_its_field(world, busy, admin_client):
    page = Form(admin_client, url("cloud_change", world.cloud.pk)).submit({"region": "two"})
    assert REFUSED in str(page.context["adminform"].form.errors["region"])


def test_the_same_place_may_be_named_otherwise(world, busy):
    edit(world.cloud, authurl="http://127.0.0.1:1/v3/", project_id="1234", username="robot-2")
    world.step()
    assert (VM.objects.get().state, findings()) == ("running", {})


def test_a_login_to_another_project_loses_no_vm_and_boots_none(world, busy):
    orders.kill(VM.objects.all())
    edit(world.cloud, username="stranger")
    world.waiting["atlas"] = 5
    assert (world.step(), world.machines, VMLife.objects.get().ended_at) == ([], [busy], None)
    assert "another project" in Poll.objects.get(cloud=world.cloud).error
    edit(world.cloud, username="robot")
    world.step()
    assert busy not in world.machines


def test_a_vm_that_was_taken_over_and_left_behind_is_not_called_gone(world, busy):
    controls.take_over(VM.objects.all())
    edit(world.cloud, region="two")
    world.step()
    assert "It may still be running" in VMLife.objects.get().events[-1]["text"]


def test_an_import_does_not_move_a_group_away_from_its_jobs(world, busy):
    with pytest.raises(Refusal, match="running jobs of the pool"):
        examples.store(examples.group("atlas", htcondor_fqdn="127.0.0.1:2"))


@pytest.mark.parametrize("values", [{"is_polled": False}, {"htcondor_fqdn": ""}])
def test_polled_jobs_go_with_the_polling(world, values):
    world.waiting["atlas"] = 3
    poll()
    edit(world.group, **values)
    assert (JobRow.objects.count(), world.step()) == (0, [])


@pytest.mark.parametrize("row", ["cloud", "group"])
def test_vms_that_are_no_longer_watched_are_a_finding_and_cannot_be_retired(world, busy, row):
    edit(getattr(world, row), is_polled=False)
    assert "is not polled" in findings()["vms_unattended"].evidence
    with pytest.raises(Refusal, match="would not go"):
        orders.retire(VM.objects.all())


@pytest.mark.parametrize("model", [Cloud, Group])
def test_deleting_says_what_becomes_of_the_vms(world, busy, admin_client, api, model):
    name, pk = model._meta.model_name, model.objects.get().pk
    refusal = "while the portal has 1 VM there"
    assert refusal in api.delete(f"{API}{name}s/{pk}/").json()["detail"]
    assert refusal in admin_client.get(url(f"{name}_delete", pk), follow=True).text
    in_bulk = {"action": "delete_selected", "_selected_action": pk}
    assert refusal in admin_client.post(url(f"{name}_changelist"), in_bulk, follow=True).text

    controls.take_over(VM.objects.all())
    page = admin_client.get(url(f"{name}_delete", pk)).text
    assert ("These VMs keep running" in page, busy.name in page) == (True, False)
    admin_client.post(url(f"{name}_delete", pk), {"post": "yes"})
    assert not model.objects.exists()
