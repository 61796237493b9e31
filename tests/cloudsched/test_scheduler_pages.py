"""The scheduler as an operator meets it, in the admin and the API."""

import threading

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from cloudsched.models import VM, Cloud, Flavor, Group, Poll, VMLife
from cloudsched.polling import polls
from cloudsched.tasks import poll_cloud
from portal.console.checks.clouds import check_clouds
from portal.core.models import TaskRun
from tests.cloudsched import examples
from tests.cloudsched.nova_stand_in import flavor, reply
from tests.cloudsched.polling import add_cloud, let_pass, poll
from tests.cloudsched.scheduling import API, press, url
from tests.core.browsing import Form
from tests.processes import wait_until


def test_a_vms_page_tells_its_life_and_the_story_outlasts_the_vm(world, busy, admin_client):
    vm, life = VM.objects.get(), VMLife.objects.get()
    assert "It has joined the pool." in admin_client.get(url("vm_change", vm.pk)).text
    press(admin_client, "vm_kill", vm.pk)
    world.step()
    world.step()
    page = admin_client.get(url("vmlife_change", life.pk)).text
    assert "admin killed it, with 1 jobs running." in page
    assert "It is gone" in page
    assert "100.0%" in admin_client.get(url("vmhours_changelist")).text


def test_an_operator_boots_by_hand_and_is_told_why_not(world, admin_client):
    poll()
    assert "no flavor named huge" in press(
        admin_client, "cloud_boot", world.cloud.pk, flavor="huge", count=1
    )
    press(admin_client, "cloud_boot", world.cloud.pk, flavor="small", count=2)
    world.step()
    assert len(world.machines) == 2


def test_the_api_boots_retires_and_reports(world, api):
    poll()
    assert api.post(f"{API}clouds/{world.cloud.pk}/boot/", {"flavor": "small"}).status_code == 202
    world.step()
    world.step(3600)
    assert api.post(f"{API}vms/{VM.objects.get().pk}/retire/").json()["state"] == "retiring"
    for _ in range(3):
        world.step(360)
    [life] = api.get(f"{API}vm-lives/").json()["results"]
    [hours] = api.get(f"{API}vm-hours/").json()["results"]
    assert (life["state"], hours["hours"], hours["busy_percent"]) == ("gone", 0.3, 0)


def test_one_click_stops_the_groups_that_the_user_may_see(world, client, make_user):
    Group.objects.create(name="cms", is_scheduled=True)
    client.force_login(make_user("cloud operator", only=[world.group]))
    assert url("group_stop") in client.get(url("group_plan")).text
    assert "Stopped: atlas." in client.post(url("group_stop"), follow=True).text
    assert Group.objects.get(is_scheduled=True).name == "cms"


def test_another_scheduler_may_launch_only_for_a_group_that_is_off(world, api):
    poll()
    line = {"group_name": "atlas", "cloud_name": "north", "flavor": "small"}
    assert api.post(f"{API}launch/", line).status_code == 409
    assert [group["name"] for group in api.post(f"{API}groups/stop-all/").json()] == ["atlas"]
    assert api.post(f"{API}launch/", line).status_code == 200


def test_a_viewer_cannot_act_on_vms(world, busy, api_as, make_user):
    viewer, vm = api_as(make_user("viewer")), VM.objects.get()
    routes = [f"vms/{vm.pk}/{verb}/" for verb in ("kill", "retire", "adopt")]
    routes += [f"clouds/{vm.cloud_id}/boot/", "groups/stop-all/", "cycle/"]
    assert {viewer.post(API + route).status_code for route in routes} == {403}


def test_the_api_adds_a_cloud_from_clouds_yaml_to_the_users_own_group_only(api_as, make_user):
    own, other = (Group.objects.create(name=name) for name in ("atlas", "cms"))
    api = api_as(make_user("cloud operator", only=[own]))

    def upload(group):
        text = b"clouds: {north: {interface: internal, auth: {auth_url: 'http://127.0.0.1:1'}}}"
        data = {"group": group.pk, "file": SimpleUploadedFile("clouds.yaml", text)}
        return api.post(f"{API}clouds/from-clouds-yaml/", data, format="multipart")

    assert upload(other).status_code == 400
    assert upload(own).json()["cloud"]["interface"] == "internal"


def test_the_metrics_count_failed_boots_and_paused_clouds(world, busy, api):
    Cloud.objects.update(boot_failures=2, paused_at=timezone.now())
    assert {
        'portal_cloud_boot_failures{cloud="north",group="atlas"} 2.0',
        'portal_cloud_paused{cloud="north",group="atlas"} 1.0',
        'portal_cloud_vms{cloud="north",group="atlas",state="running"} 1.0',
    } <= set(api.get("/metrics").text.splitlines())


def test_forms_offer_what_the_cloud_lists(world, admin_client):
    poll()
    for page in url("cloud_change", world.cloud.pk), url("group_change", world.group.pk):
        assert '<option value="private"></option>' in admin_client.get(page).text


def test_the_pages_say_that_the_pool_is_down(world, admin_client):
    poll()
    world.pool_is_down = True
    world.step()
    page = admin_client.get(url("group_overview", world.group.pk)).text
    assert "The HTCondor pool is down." in page
    assert "No job is waiting" not in page


def test_stale_data_and_items_set_aside_are_said_and_are_findings(db, nova, admin_client):
    nova.flavors.append(flavor("empty", vcpus=0))
    add_cloud(nova.url)
    poll()
    let_pass(700)
    assert Poll.objects.get().state == "stale"
    for page in "group_available_resources", "group_plan":
        assert "poll stale" in admin_client.get(url(page)).text
    rules = [seen.rule for _, seen in check_clouds(None, timezone.now())]
    assert rules == ["poll_stale", "poll_set_aside"]


@pytest.mark.django_db(transaction=True)
def test_the_run_of_a_poll_that_fails_late_fails(nova, run_tasks, monkeypatch):
    monkeypatch.setattr(polls, "PATIENCE_SECONDS", 0.01)
    release = threading.Event()
    nova.faults["/v3/auth"] = lambda request: release.wait() and reply(503, {})(request)
    poll_cloud.request(add_cloud(nova.url))
    [run] = run_tasks()
    assert run.status == "running"
    release.set()
    wait_until(lambda: TaskRun.objects.get(pk=run.pk).status == "failed")


def test_a_password_outlasts_a_form_that_was_refused_for_its_address(admin_client):
    group = Group.objects.create(name="atlas")
    form = Form(admin_client, url("cloud_add"))
    typed = {"group": group.pk, "name": "north", "authurl": "keystone", "password": "dummy-s3cret"}
    refused = form.submit(typed)
    assert "dummy-s3cret" not in refused.text
    form.after(refused).submit({"authurl": "http://127.0.0.1:1"})
    assert Cloud.objects.get().password.reveal() == "dummy-s3cret"


def test_a_polled_clouds_flavor_cannot_be_edited(admin_client, api):
    examples.store(examples.group("atlas", examples.cloud(flavors=[examples.SMALL])))
    Cloud.objects.update(is_polled=True)
    small = Flavor.objects.get()
    page = Form(admin_client, url("flavor_change", small.pk)).submit({"cores": 3})
    assert "the next poll would undo this" in page.text
    assert api.delete(f"{API}flavors/{small.pk}/").status_code == 400


def test_a_thousand_flavors_are_excluded_from_one_list(admin_client):
    flavors = [examples.SMALL | {"name": f"type-{number}"} for number in range(1434)]
    examples.store(examples.group("atlas", examples.cloud(flavors=flavors)))
    form = Form(admin_client, url("cloud_change", Cloud.objects.get().pk))
    assert form.response.text.count('type="checkbox"') < 20
    form.submit({"excluded_flavors": ["type-7"]})
    assert Cloud.objects.get().excluded_flavors == ["type-7"]


def test_a_group_links_to_its_own_plan_which_when_empty_leads_to_why(admin_client):
    examples.store(
        examples.group("atlas", examples.cloud()),
        examples.group("atlas-test", examples.cloud(), jobs=[{}]),
    )
    atlas = Group.objects.get(name="atlas")
    plan = url("group_plan", group="atlas")
    assert plan in admin_client.get(url("group_overview", atlas.pk)).text
    page = admin_client.get(plan)
    assert page.context["cells"] == []
    assert url("group_why", atlas.pk) in page.text


def test_a_group_cannot_be_renamed_so_as_to_get_anothers_jobs(api_as, make_user):
    _, own = (Group.objects.create(name=name) for name in ("atlas", "cms"))
    api = api_as(make_user("cloud operator", only=[own]))
    assert api.patch(f"{API}groups/{own.pk}/", {"name": "ATLAS"}).status_code == 400
    assert api.patch(f"{API}groups/{own.pk}/", {"name": "CMS"}).status_code == 200
