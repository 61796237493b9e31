"""Polling from the admin and the API, and adding a cloud from clouds.yaml."""

from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from cloudsched.models import Cloud, Flavor, Group, Poll
from cloudsched.polling import polls
from portal.core.models import Change, TaskRun
from tests.cloudsched.nova_stand_in import SECRET, reply
from tests.cloudsched.polling import add_cloud, poll


@pytest.fixture
def cloud(db, nova):
    return add_cloud(nova.url)


def press(client, button, row):
    url = reverse(f"admin:cloudsched_{row._meta.model_name}_{button}", args=[row.pk])
    return client.post(url, {"_form_submitted": "true"}, follow=True)


def test_testing_a_connection_says_what_was_found_and_stores_nothing(admin_client, cloud):
    page = press(admin_client, "test_connection", cloud)
    assert "atlas/nova answers: the quota, 2 flavors, 0 VMs." in page.text
    assert (Flavor.objects.count(), Poll.objects.count()) == (0, 0)


def test_testing_a_connection_says_what_is_wrong(admin_client, api, cloud, nova):
    nova.token = ""
    nova.faults["/v3/auth"] = reply(401, {})
    assert "Keystone refused the login" in press(admin_client, "test_connection", cloud).text
    response = api.post(f"/api/v1/cloud/groups/{cloud.group_id}/test-connection/")
    assert response.status_code == 400
    assert response.json()["detail"] == "atlas: Enter the group's HTCondor host."


def test_poll_now_reads_every_part_though_none_is_due(admin_client, cloud, run_tasks, monkeypatch):
    monkeypatch.setattr(polls, "PATIENCE_SECONDS", 60)
    poll()
    Poll.objects.update(read_at=Poll.objects.get().read_at | {"quota": 0})
    press(admin_client, "poll_now", Poll.objects.get())
    assert [run.result for run in run_tasks()] == ["Read the quota, 2 flavors, 0 VMs."]


def test_poll_now_is_refused_while_polling_is_off(api, cloud):
    url = f"/api/v1/cloud/clouds/{cloud.pk}/poll/"
    Cloud.objects.update(is_polled=False)
    assert "Polling is turned off for atlas/nova" in api.post(url).json()["detail"]
    Cloud.objects.update(is_polled=True)
    assert api.post(url).status_code == 202
    assert TaskRun.objects.get().task == "cloudsched.poll_cloud"


@pytest.mark.parametrize("route", ["poll", "test-connection"])
def test_only_the_groups_operators_reach_its_cloud(cloud, nova, make_user, api_as, route):
    url = f"/api/v1/cloud/clouds/{cloud.pk}/{route}/"
    stranger = make_user("cloud operator", only=[Group.objects.create(name="cms")])
    assert api_as(make_user("viewer")).post(url).status_code == 403
    assert api_as(stranger).post(url).status_code == 404
    assert nova.requests == []
    assert api_as(make_user("cloud operator", only=[cloud.group])).post(url).status_code < 300


def test_a_failing_poll_shows_its_error_as_text_and_the_datas_age(admin_client, api, cloud, nova):
    poll()
    nova.faults["/limits"] = reply(500, {"fault": {"message": "<script>down"}})
    poll()
    for url in (
        reverse("admin:cloudsched_poll_changelist", query={"failing": "yes"}),
        reverse("admin:cloudsched_poll_change", args=[Poll.objects.get().pk]),
        reverse("admin:cloudsched_cloud_change", args=[cloud.pk]),
    ):
        page = admin_client.get(url).text
        assert "&lt;script&gt;down" in page
        assert "<script>down" not in page
    [row] = api.get("/api/v1/cloud/polls/?failures__gte=1").json()["results"]
    assert (row["name"], row["state"]) == ("atlas/nova", "failing")
    assert row["succeeded_at"] < row["started_at"]


def clouds_yaml(url, password=SECRET):
    auth = f"{{auth_url: '{url}', username: robot, password: '{password}', project_id: p1}}"
    return f"clouds: {{openstack: {{auth: {auth}, region_name: one}}}}"


def test_a_cloud_from_an_uploaded_clouds_yaml_can_be_polled(admin_client, nova):
    form = {
        "group": Group.objects.create(name="atlas").pk,
        "file": SimpleUploadedFile("clouds.yaml", clouds_yaml(nova.url).encode()),
        "name": "north",
    }
    page = admin_client.post(reverse("admin:cloudsched_cloud_clouds_yaml"), form, follow=True)
    assert "Added atlas/north." in page.text
    assert SECRET not in page.text + str(list(Change.objects.values()))
    assert poll()[0].succeeded
    assert nova.logins[0]["scope"] == {"project": {"id": "p1"}}


def test_a_limited_user_adds_clouds_to_their_own_groups_only(client, make_user, nova):
    own, other = Group.objects.create(name="atlas"), Group.objects.create(name="cms")
    client.force_login(make_user("cloud operator", only=[own]))
    form = {"group": other.pk, "file": SimpleUploadedFile("f", clouds_yaml(nova.url).encode())}
    page = client.post(reverse("admin:cloudsched_cloud_clouds_yaml"), form)
    assert "Select a valid choice" in page.text
    assert not Cloud.objects.exists()


def cloud_add(tmp_path, text):
    (path := tmp_path / "clouds.yaml").write_text(text)
    call_command("cloud_add", str(path), "--group", "atlas", stdout=(output := StringIO()))
    return output.getvalue()


def test_the_command_makes_the_group_and_says_what_is_left_to_do(db, nova, tmp_path):
    output = cloud_add(tmp_path, clouds_yaml(nova.url, password=""))
    assert output.startswith("Added atlas/openstack. The file holds no secret")
    with pytest.raises(CommandError, match="has a cloud of this name already"):
        cloud_add(tmp_path, clouds_yaml(nova.url))


@pytest.mark.parametrize(
    ("auth", "message"),
    [
        ("{auth_url: keystone}", "cloud a: authurl: Enter an address"),
        (r'{auth_url: "http://127.0.0.1:1", username: "a\0"}', "cloud a: auth.username"),
        (r'{auth_url: "http://127.0.0.1:1", password: "\ud800"}', "line 1, .* invalid Unicode"),
    ],
)
def test_a_refused_file_leaves_nothing_behind(db, tmp_path, auth, message):
    with pytest.raises(CommandError, match=rf"clouds\.yaml: {message}"):
        cloud_add(tmp_path, f"clouds: {{a: {{auth: {auth}}}}}")
    assert not Group.objects.exists()
