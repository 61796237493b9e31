"""The whole loop on real Nova and a real HTCondor pool, with no command but `serve`.

Nova's fake driver runs no guest. So the test starts a worker in its place, with the name, the
settings and the token that the VM's own user data gives.
"""

import base64
import subprocess
from contextlib import contextmanager

import pytest
import yaml

from cloudsched.scheduling.user_data import preview
from tests.cloudsched.polling import add_cloud
from tests.cloudsched.test_user_data import parts_of
from tests.live.conftest import PASSWORD
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.live

# What an image with Debian's package has, moved into a folder and kept to loopback.
IMAGE_CONFIG = """
use security:recommended_v9_0
RELEASE_DIR = /usr
LIBEXEC = /usr/libexec/condor
LOG = $(LOCAL_DIR)
LOCK = $(LOCAL_DIR)
RUN = $(LOCAL_DIR)
SPOOL = $(LOCAL_DIR)
EXECUTE = $(LOCAL_DIR)/execute
SEC_TOKEN_SYSTEM_DIRECTORY = $(LOCAL_DIR)/tokens.d
SEC_TOKEN_DIRECTORY = $(LOCAL_DIR)/tokens.d
USE_PROCD = false
# On loopback, the daemons would take the pool's for their own family.
# So they know one another by their user.
SEC_USE_FAMILY_SESSION = false
ALLOW_ADMINISTRATOR = $(USERNAME)@*
USE_SHARED_PORT = false
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = false
NO_DNS = true
DEFAULT_DOMAIN_NAME = example.org
UPDATE_INTERVAL = 2
RUNBENCHMARKS = false
NUM_CPUS = 1
MEMORY = 2048
"""
# On another host, the startd could not prove itself to the pool through the file system.
TOKEN_ONLY = "STARTD.SEC_CLIENT_AUTHENTICATION_METHODS = IDTOKENS\n"


@contextmanager
def worker(pool, cloud_config):
    token, config = (file["content"] for file in yaml.safe_load(cloud_config)["write_files"])
    pool.run("mkdir", "-p", *(pool.folder / "worker" / name for name in ("execute", "tokens.d")))
    inside = pool.folder / "worker"
    pool.run("install", "-m600", "/dev/null", inside / "tokens.d/token")
    pool.run("tee", inside / "tokens.d/token", stdin=token)
    pool.run("tee", inside / "config", stdin=IMAGE_CONFIG + config + TOKEN_ONLY)
    own = {"CONDOR_CONFIG": f"{inside}/config", "_CONDOR_LOCAL_DIR": str(inside)}
    with subprocess.Popen(
        [*pool.prefix, "condor_master", "-f"], env=pool.environment | own
    ) as master:
        try:
            yield
        finally:
            master.terminate()


@pytest.fixture
def portal(tmp_path, openstack, pool):
    key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
    openstack.nova("POST", "/os-keypairs", keypair={"name": "operations", "public_key": key})
    access = [
        word
        for level in ("READ", "ADVERTISE_MASTER", "ADVERTISE_STARTD")
        for word in ("-authz", level)
    ]
    group = {
        "name": "belle",
        "htcondor_fqdn": pool.address,
        "htcondor_token": pool.token,
        "worker_token": pool.run("condor_token_create", "-identity", "worker@example.org", *access),
        "default_flavor": "m1.small",
        "default_image": "image-155d",
        "default_network": "private",
        "default_keyname": "operations",
        "default_keep_alive": 5,
        "is_scheduled": True,
    }
    cloud = {"name": "nova", "authurl": openstack.keystone_url, "region": "one"}
    cloud |= {"username": "admin", "project": "admin", "password": PASSWORD}
    with Portal(tmp_path).serving() as portal:
        made = portal.api("POST", "cloud/groups/", json=group)
        portal.api("POST", "cloud/clouds/", json=cloud | {"group": made["id"]})
        yield portal
    openstack.nova("DELETE", "/os-keypairs/operations")


@pytest.mark.parametrize("is_retired_while_busy", [False, True])
def test_a_job_gets_a_vm_and_ends_and_the_vm_is_gone(
    portal, openstack, pool, is_retired_while_busy
):
    def servers():
        return openstack.nova("GET", "/servers/detail").json()["servers"]

    def life():
        [life] = portal.api("GET", "cloud/vm-lives/")["results"]
        return life

    seconds = 90 if is_retired_while_busy else 25
    pool.submit(
        f'requirements = group_name =?= "belle"\nrequest_disk = 1000\narguments = {seconds}\nqueue'
    )
    [server] = wait_until(servers)
    assert server["key_name"] == "operations"
    user_data = base64.b64decode(server["OS-EXT-SRV-ATTR:user_data"])

    with worker(pool, parts_of(user_data)["join-pool.yaml.j2"][1]):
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


def test_cloud_init_accepts_the_join_file(pool, db):
    cloud = add_cloud("http://127.0.0.1:1")
    cloud.group.add_join_file()
    [file] = preview(cloud)
    pool.run("tee", pool.folder / "user-data", stdin=file.content)
    assert "Valid schema" in pool.run("cloud-init", "schema", "-c", pool.folder / "user-data")
