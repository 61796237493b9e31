import json
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command

from cloudsched.models import VM, Group, Poll
from cloudsched.polling.clouds_yaml import import_cloud
from tests.cloudsched.polling import add_cloud, poll
from tests.live.conftest import PASSWORD
from tests.processes import wait_until

pytestmark = [pytest.mark.live, pytest.mark.django_db]

IMAGE = "155d900f-4e14-4e4c-a73d-069cbf4541e6"  # one that Nova's stand-in for Glance has


@pytest.fixture
def cloud(openstack):
    login = {"username": "admin", "project": "admin", "password": PASSWORD, "region": "one"}
    return add_cloud(openstack.keystone_url, **login)


@pytest.fixture
def boot(openstack):
    def status(path):
        return openstack.nova("GET", path).json()["server"]["status"]

    def make(name, flavor_id="1"):
        server = {"name": name, "flavorRef": flavor_id, "imageRef": IMAGE, "networks": "none"}
        path = (
            "/servers/" + openstack.nova("POST", "/servers", server=server).json()["server"]["id"]
        )
        wait_until(lambda: status(path) == "ACTIVE")
        return path

    yield make
    while servers := openstack.nova("GET", "/servers").json()["servers"]:
        openstack.nova("DELETE", f"/servers/{servers[0]['id']}")


def slots():
    output = StringIO()
    call_command("cloud_view", "available_resources", "--format=json", stdout=output)
    return {row["flavor"]: row["flavor_slots"] for row in json.loads(output.getvalue())}


def test_a_vm_made_directly_in_nova_is_foreign_and_lowers_the_slots(cloud, boot):
    poll()
    assert len(slots()) == 6  # on several pages
    assert slots()["nova:m1.large"] == 5  # 4 cores each, in a quota of 20
    boot("somebody-elses", flavor_id="5")  # 8 cores
    poll()
    assert VM.objects.get().foreign
    assert slots()["nova:m1.large"] == 3


def test_own_vms_follow_nova_over_several_pages(cloud, boot, openstack):
    stopped, deleted, _ = (boot(f"atlas--nova--7--{name}") for name in "abc")
    poll()
    assert [vm.state for vm in VM.objects.all()] == ["unregistered"] * 3
    openstack.nova("POST", f"{stopped}/action", **{"os-stop": None})
    openstack.nova("DELETE", deleted)
    poll()
    assert dict(VM.objects.values_list("name", "state")) == {
        "atlas--nova--7--a": "error",
        "atlas--nova--7--c": "unregistered",
    }


def test_a_vm_keeps_its_size_when_its_flavor_is_deleted(cloud, boot, openstack):
    size = {"vcpus": 3, "ram": 1000, "disk": 10, "swap": 2500, "OS-FLV-EXT-DATA:ephemeral": 5}
    openstack.nova("POST", "/flavors", flavor={"id": "odd", "name": "odd"} | size)
    boot("odd", flavor_id="odd")
    poll()
    assert cloud.flavors.values_list("disk", "swap").get(name="odd") == (15, 2)
    openstack.nova("DELETE", "/flavors/odd")
    poll()
    assert not cloud.flavors.filter(name="odd")
    assert slots()["nova:m1.large"] == 4


def test_an_application_credential_from_clouds_yaml_works_until_it_is_revoked(openstack):
    path = f"/users/{openstack.session.get_user_id()}/application_credentials"
    made = openstack.keystone("POST", path, application_credential={"name": "portal"}).json()
    credential = made["application_credential"]
    text = f"""
    clouds:
      openstack:
        auth_type: v3applicationcredential
        auth:
          auth_url: {openstack.keystone_url}
          application_credential_id: "{credential["id"]}"
          application_credential_secret: "{credential["secret"]}"
    """
    import_cloud(Group(name="atlas"), BytesIO(text.encode()), "clouds.yaml", "", "")
    assert poll()[0].succeeded
    openstack.keystone("DELETE", f"{path}/{credential['id']}")
    poll()
    assert Poll.objects.get().error.startswith("Keystone refused the login")


def test_a_project_may_be_given_by_its_id(cloud, openstack):
    cloud.project_id = openstack.session.get_project_id()
    cloud.project_domain_name = "plays no part"
    cloud.save()
    assert poll()[0].succeeded


def test_a_wrong_password_is_reported(cloud):
    cloud.password = "wrong"
    cloud.save()
    poll()
    assert Poll.objects.get().error.startswith("Keystone refused the login")
