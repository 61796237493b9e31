import json

import pytest

from cloudsched.models import VM, Cloud, Group
from cloudsched.views import viewing
from cloudsched.views.domain.views import VIEWS
from tests.cloudsched.examples import SHARED, capped, cloud, file_of, group, store, vms

API = "/api/v1/cloud/"
LIMITS = {**SHARED, "quota": {"cores": 20}}


@pytest.fixture
def groups(db):
    """Two groups in one project, each with something in every view."""

    def busy(name):
        north = cloud(**LIMITS, excluded_flavors=["large"])
        north["vms"] = [{**vm, "id": f"{name}-vm"} for vm in vms(1, "error", since=5)]
        keys = {"aliases": {f"{name}-near": ["north"]}, "metadata": [{"name": f"{name}.yaml"}]}
        return group(name, north, jobs=[{"count": 4, "user": "pilot"}], **keys)

    store(busy("atlas"), busy("belle"))
    return list(Group.objects.all())


@pytest.mark.parametrize("name", VIEWS)
def test_each_view_is_a_paged_list(api, groups, name):
    reply = api.get(f"{API}{name.replace('_', '-')}/?page_size=1").json()
    assert [list(row) for row in reply["results"]] == [VIEWS[name].columns]


def test_a_view_is_filtered_by_exact_names(api, groups):
    def flavors(query):
        rows = api.get(f"{API}available-resources/?{query}").json()["results"]
        return [(row["group_name"], row["flavor"]) for row in rows]

    assert flavors("group_name=belle&cloud_name=north") == [("belle", "north:small")]
    assert flavors("group_name=bell") == []


@pytest.mark.parametrize(
    "route",
    [
        *(name.replace("_", "-") for name in VIEWS if name != "resource_contention"),
        *("plan", "usage", "missing-flavors", "groups", "aliases", "metadata-files", "vms"),
    ],
)
def test_a_limited_user_sees_only_their_groups(api_as, make_user, groups, route):
    text = api_as(make_user("viewer", only=groups[:1])).get(f"{API}{route}/").content.decode()
    assert "atlas" in text
    assert "belle" not in text


def test_other_groups_use_still_counts_for_a_limited_user(make_user, groups):
    [use] = viewing.cloud_usage(make_user("viewer", only=groups[:1]))
    assert use["cores"] == {
        "own": 2,
        "foreign": 2,
        "free": 16,
        "ceiling": 18,
        "limit": "cores quota",
    }
    assert use["binding"] == "Room for 8 more of small: the cores quota of 20 cores has 16 left."
    assert viewing.core_ceilings() == {"atlas": 18, "belle": 18}


@pytest.mark.parametrize("route", ["groups-of-idle-jobs", "job-rows"])
def test_a_jobs_user_needs_the_permission_for_personal_data(api, api_as, make_user, groups, route):
    assert b"pilot" in api.get(f"{API}{route}/").content
    assert b"pilot" not in api_as(make_user("cloud operator")).get(f"{API}{route}/").content


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "switched_off"),
        ("request_cpus=8", "excluded"),
        ("request_cpus=9", "too_small"),
        ("target_alias=atlas-near", "switched_off"),
    ],
)
def test_a_typed_size_is_answered_cloud_by_cloud(api, groups, query, cause):
    Group.objects.update(default_image="alma9")
    [answer] = api.get(f"{API}groups/{groups[0].pk}/why/?{query}").json()
    assert (answer["cloud_name"], answer["cause"]) == ("north", cause)


def test_a_waiting_job_is_not_counted_twice_in_its_own_answer(api, db):
    store(group("a", capped(vms=vms(1, "starting")), jobs=[{"count": 2}], defaults={"image": "x"}))
    url = f"{API}groups/{Group.objects.get().pk}/why/"
    assert api.get(url).json()[0]["cause"] == "covered"
    assert api.get(f"{url}?request_cpus=2").json()[0]["cause"] == "switched_off"
    assert api.get(f"{url}?request_cpus=-1").status_code == 400


def test_a_snapshot_is_imported_or_refused_with_its_faults(api):
    def send(*listed):
        return api.post(f"{API}import/", file_of(*listed), content_type="application/json")

    assert send(group("a", cloud(vms=vms(2)))).json()["vms"] == 2
    refused = send(group("b", cloud(priority="high", enabled="perhaps")))
    assert (refused.status_code, len(refused.json()["errors"])) == (400, 2)
    assert api.post(f"{API}import/").status_code == 400


def test_a_limited_user_imports_only_their_own_groups(api_as, make_user, groups):
    client = api_as(make_user("cloud operator", only=groups[:1]))

    def send(*names):
        data = file_of(*map(group, names))
        return client.post(f"{API}import/", data, content_type="application/json")

    assert len(send("atlas", "belle", "new").json()["errors"]) == 2
    assert Cloud.objects.count() == 2
    assert send("atlas").status_code == 200


@pytest.fixture
def north(groups):
    north = groups[0].clouds.get()
    north.password = "hunter2"
    north.save()
    return north


@pytest.mark.parametrize(
    "change",
    [{"authurl": "http://127.0.0.1:18402"}, {"cloud_type": "amazon"}, {"cacertificate": "/ca.pem"}],
)
def test_a_stored_password_does_not_follow_a_cloud_elsewhere(api, north, change):
    url = f"{API}clouds/{north.pk}/"
    assert "password" in api.patch(url, change).json()["errors"]
    assert api.patch(url, change | {"application_credential_secret": "x"}).status_code == 400
    assert api.patch(url, change | {"password": "hunter2"}).status_code == 200


def test_secrets_are_written_and_never_read(api, north):
    api.patch(f"{API}groups/{north.group_id}/", {"worker_key": "hunter3"})
    assert api.patch(f"{API}clouds/{north.pk}/", {"priority": 4}).status_code == 200

    stored = Cloud.objects.get(pk=north.pk)
    assert (stored.password.reveal(), stored.group.worker_key.reveal()) == ("hunter2", "hunter3")
    for route in ("cloud/clouds", "cloud/groups", "cloud/available-resources", "changes"):
        reply = api.get(f"/api/v1/{route}/")
        assert reply.json()["results"]
        assert b"hunter" not in reply.content


@pytest.mark.parametrize(
    "change",
    [
        {"authurl": "ftp://127.0.0.1", "password": ""},
        {"vm_boot_volume": "20"},
        {"excluded_flavors": "large"},
        {"excluded_flavors": ""},
        {"excluded_metadata": {}},
        {"excluded_flavors": [1]},
        {"cores_ctl": 2**31},
        {"spot_price": "NaN"},
    ],
)
def test_a_cloud_that_makes_no_sense_is_refused(api, north, change):
    assert next(iter(change)) in api.patch(f"{API}clouds/{north.pk}/", change).json()["errors"]


def test_a_groups_parts_stay_in_that_group(api, groups, north):
    belle = groups[1]
    stranger = {"group": belle.pk, "name": "x", "cloud": north.pk, "clouds": [north.pk]}
    assert "clouds" in api.post(f"{API}aliases/", stranger).json()["errors"]
    assert "cloud" in api.post(f"{API}metadata-files/", stranger).json()["errors"]
    moves = [f"clouds/{north.pk}/", f"aliases/{north.aliases.get().pk}/"]
    for route in moves:
        assert api.patch(API + route, {"group": belle.pk, "name": "x"}).status_code == 400


def test_a_cloud_can_be_made_and_filled_by_hand(api):
    made = api.post(f"{API}groups/", {"name": "cms"}).json()["id"]
    body = {"group": made, "name": "lab", "is_polled": False, "quota_cores": 9}
    lab = api.post(f"{API}clouds/", body).json()["id"]
    flavor = {"cloud": lab, "name": "s", "flavor_id": "1", "cores": 2, "ram": 10}
    assert api.post(f"{API}flavors/", flavor | {"cores": 0}).status_code == 400
    api.post(f"{API}flavors/", flavor)
    file = {"group": made, "name": "base.sh", "content": "#!/bin/sh\n"}
    assert api.post(f"{API}metadata-files/", file).json()["content"] == "#!/bin/sh\n"
    assert api.post(f"{API}metadata-files/", file).status_code == 400

    [row] = api.get(f"{API}available-resources/").json()["results"]
    assert (row["flavor"], row["flavor_slots"]) == ("lab:s", 4)


def test_a_vm_that_is_taken_over_leaves_the_plan(api, groups):
    [vm] = api.get(f"{API}vms/?search=atlas-vm").json()["results"]
    assert "atlas-vm" in json.dumps(api.get(f"{API}plan/").json())
    assert api.post(f"{API}vms/{vm['id']}/take-over/").json()["state"] == "manual"
    assert "atlas-vm" not in json.dumps(api.get(f"{API}plan/").json())
    api.post(f"{API}vms/{vm['id']}/hand-back/")
    assert VM.objects.get(pk=vm["id"]).state == "running"


def test_a_limited_user_cannot_join_another_groups_project(api_as, make_user, groups):
    client = api_as(make_user("cloud operator", only=groups[:1]))
    theirs = {"authurl": "http://127.0.0.1:9/v3", "project": "theirs"}
    Cloud.objects.filter(group=groups[1]).update(**theirs)
    address = f"{API}clouds/{groups[0].clouds.get().pk}/"
    data = file_of(group("atlas", cloud(vms=vms(99), **theirs)))

    replies = [
        client.patch(address, theirs | {"authurl": "HTTP://127.0.0.1:9/"}),
        client.post(f"{API}import/", data, content_type="application/json"),
    ]

    assert [b"Another group uses this project" in reply.content for reply in replies] == [True] * 2
    assert not groups[0].clouds.filter(project="theirs").exists()
    # A project that it was given stays open to its other edits.
    groups[0].clouds.update(**theirs)
    assert client.patch(address, {"cores_ctl": 4}).status_code == 200
