import json
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command

from cloudsched.domain.snapshot import Job
from cloudsched.models import VM, Group, JobRow, Poll
from cloudsched.polling.clouds_yaml import import_cloud
from cloudsched.scheduling.cycle import start_cycle
from tests.cloudsched.polling import add_cloud, poll
from tests.processes import wait_until

pytestmark = [pytest.mark.live, pytest.mark.django_db]

IMAGE = "155d900f-4e14-4e4c-a73d-069cbf4541e6"  # one that Nova's stand-in for Glance has


@pytest.fixture
def cloud(openstack):
    return add_cloud(openstack.keystone_url, **openstack.LOGIN)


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
    openstack.nova("POST", "/flavors", openstack.admin, flavor={"id": "odd", "name": "odd"} | size)
    boot("odd", flavor_id="odd")
    poll()
    assert cloud.flavors.values_list("disk", "swap").get(name="odd") == (15, 2)
    openstack.nova("DELETE", "/flavors/odd", openstack.admin)
    poll()
    assert not cloud.flavors.filter(name="odd")
    assert slots()["nova:m1.large"] == 4


def test_an_application_credential_from_clouds_yaml_works_until_it_is_revoked(openstack):
    path = f"/users/{openstack.member.get_user_id()}/application_credentials"
    made = openstack.keystone(
        "POST", path, openstack.member, application_credential={"name": "portal"}
    ).json()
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
    cloud.project_id = openstack.member.get_project_id()
    cloud.project_domain_name = "plays no part"
    cloud.save()
    assert poll()[0].succeeded


def test_a_wrong_password_is_reported(cloud):
    cloud.password = "wrong"
    cloud.save()
    poll()
    assert Poll.objects.get().error.startswith("Keystone refused the login")


@pytest.fixture
def cycle(cloud, boot):
    """A scheduled group with one waiting job. Gives what a poll and a cycle then do."""
    Group.objects.update(is_scheduled=True, default_image=IMAGE, default_network="private")
    JobRow.of(Job(), cloud.group).save()
    return lambda: poll() and " ".join(map(str, start_cycle().finish()))


def test_a_member_is_refused_a_flavor_with_no_disk_and_gets_the_next(cycle, openstack):
    size = {"id": "bare", "name": "bare", "vcpus": 1, "ram": 256, "disk": 0}
    openstack.nova("POST", "/flavors", openstack.admin, flavor=size)
    assert "Only volume-backed servers are allowed for flavors with zero disk" in cycle()
    assert "with the flavor m1.tiny" in cycle()
    openstack.nova("DELETE", "/flavors/bare", openstack.admin)


def test_a_credential_of_another_project_does_not_make_the_vms_gone(cloud, cycle, openstack):
    def log_in_as(session):
        path = f"/users/{session.get_user_id()}/application_credentials"
        made = openstack.keystone("POST", path, session, application_credential={"name": "new"})
        credential = made.json()["application_credential"]
        cloud.refresh_from_db()
        cloud.application_credential_id = credential["id"]
        cloud.application_credential_secret = credential["secret"]
        cloud.save()
        return poll()[0]

    assert "Booted as" in cycle()
    assert "seem to lead to another project" in log_in_as(openstack.admin).message
    assert log_in_as(openstack.member).succeeded
    assert VM.objects.get().life.ended_at is None
