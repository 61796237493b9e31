"""The whole loop on real Nova and a real HTCondor pool, with no command but `serve`.

The pool has HTCondor's packaged security and the manual's tokens, and the portal is an ordinary
member of its project. Nova's fake driver runs no guest, so the test starts one in its place.
"""

import base64

import pytest

from tests.live.guest import guest
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.live

RAM = 2000  # which is no multiple of the 128 MB that HTCondor rounds requests up to


@pytest.fixture
def portal(tmp_path, openstack, pool):
    key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
    openstack.nova("POST", "/os-keypairs", keypair={"name": "operations", "public_key": key})
    size = {"id": "worker", "name": "worker", "vcpus": 1, "ram": RAM, "disk": 20}
    openstack.nova("POST", "/flavors", openstack.admin, flavor=size)
    group = {
        "name": "belle",
        "htcondor_fqdn": pool.address,
        "htcondor_token": pool.token,
        "worker_token": pool.worker_token,
        "default_image": "image-155d",
        "default_network": "private",
        "default_keyname": "operations",
        "default_keep_alive": 5,
        "is_scheduled": True,
    }
    cloud = {"name": "nova", "authurl": openstack.keystone_url, **openstack.LOGIN}
    with Portal(tmp_path).serving() as portal:
        made = portal.api("POST", "cloud/groups/", json=group)
        portal.api("POST", "cloud/clouds/", json=cloud | {"group": made["id"]})
        yield portal
    openstack.nova("DELETE", "/os-keypairs/operations")
    openstack.nova("DELETE", "/flavors/worker", openstack.admin)


@pytest.mark.parametrize(("is_retired_while_busy", "is_behind_nat"), [(False, False), (True, True)])
def test_a_job_gets_a_vm_and_ends_and_the_vm_is_gone(
    portal, openstack, pool, is_retired_while_busy, is_behind_nat
):
    def servers():
        reply = openstack.nova("GET", "/servers/detail?all_tenants=1", openstack.admin)
        return reply.json()["servers"]

    def life():
        [life] = portal.api("GET", "cloud/vm-lives/")["results"]
        return life

    seconds = 90 if is_retired_while_busy else 25
    pool.submit(
        f"""requirements = group_name =?= "belle"
        request_memory = {RAM}
        request_disk = 1000
        arguments = {seconds}
        queue"""
    )
    [server] = wait_until(servers)
    assert (server["key_name"], server["flavor"]["ram"]) == ("operations", RAM)
    user_data = base64.b64decode(server["OS-EXT-SRV-ATTR:user_data"])

    with guest(pool.root, user_data, is_behind_nat=is_behind_nat):
        wait_until(lambda: life()["state"] == "running")
        if is_retired_while_busy:
            portal.api("PATCH", "cloud/clouds/1/", json={"cores_ctl": 0})
            wait_until(lambda: "Drained" in str(life()["events"]))
            assert server["name"] in pool.run("condor_q", "-run", "-af", "RemoteHost")
        wait_until(lambda: life()["state"] == "gone")
    assert servers() == []
    assert "It has been drained, and has no slots left." in str(life()["events"])
    outcome = "-limit", "1", "-af", "JobStatus", "ExitCode", "NumJobStarts"
    assert pool.run("condor_history", *outcome).split() == ["4", "0", "1"]
