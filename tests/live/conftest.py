"""Starts a real Keystone, Nova, Slurm, ARC and HTCondor on loopback. See docs/contributing.md."""

import os
import re
import socket
import subprocess
from contextlib import contextmanager
from inspect import cleandoc
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from keystoneauth1.identity import v3
from keystoneauth1.session import Session

from tests.live.grid_host import BURN, run, sacct, start, submit_to_arc, wait_for_arc
from tests.processes import Portal, free_port, wait_until
from tests.shipping import Host, TlsProxy

HERE = Path(__file__).parent
MANUAL = HERE.parents[1] / "docs" / "scheduler.md"
AS_USER = ["setpriv", "--reuid=daemon", "--regid=daemon", "--clear-groups"]
PASSWORD = "dummy-password"


def variable(name):
    return os.environ.get(name) or pytest.skip(f"{name} is not set: see docs/contributing.md")


@contextmanager
def serving(command, port, log, **options):
    def listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            wait_until(listening)
            yield
        finally:
            process.terminate()


class OpenStack:
    """Sessions for changing the cloud behind the portal's back: a member's, and the admin's."""

    LOGIN = {"username": "portal", "project": "grid", "password": PASSWORD, "region": "one"}

    def __init__(self, keystone_url, nova_url):
        self.keystone_url, self.nova_url = keystone_url, nova_url
        self.admin, self.member = self._session("admin", "admin"), self._session("portal", "grid")

    def _session(self, username, project):
        login = {"username": username, "password": PASSWORD, "project_name": project}
        domains = {"user_domain_id": "default", "project_domain_id": "default"}
        return Session(v3.Password(f"{self.keystone_url}/v3", **login, **domains), timeout=60)

    def keystone(self, method, path, session=None, **body):
        url = f"{self.keystone_url}/v3{path}"
        return (session or self.admin).request(url, method, json=body or None)

    def nova(self, method, path, session=None, **body):
        headers = {"OpenStack-API-Version": "compute 2.47"}
        url = self.nova_url + path
        return (session or self.member).request(url, method, json=body or None, headers=headers)

    def add_member(self, username, project_name):
        """Make a project, and a user who has no role but member of it."""
        project = {"name": project_name, "domain_id": "default"}
        project = self.keystone("POST", "/projects", project=project).json()["project"]
        user = {"name": username, "password": PASSWORD, "domain_id": "default"}
        user = self.keystone("POST", "/users", user=user).json()["user"]
        [role] = self.keystone("GET", "/roles?name=member").json()["roles"]
        self.keystone("PUT", f"/projects/{project['id']}/users/{user['id']}/roles/{role['id']}")


@pytest.fixture(scope="session")
def openstack(tmp_path_factory):
    programs = Path(variable("LIVE_OPENSTACK_VENV"), "bin")
    folder = tmp_path_factory.mktemp("openstack")
    keystone_port, nova_port = free_port(), free_port()
    cloud = OpenStack(f"http://127.0.0.1:{keystone_port}", f"http://127.0.0.1:{nova_port}/v2.1")
    (folder / "keystone.conf").write_text(
        f"[database]\nconnection = sqlite:///{folder}/keystone.db\n"
        + "".join(
            f"[{section}]\nkey_repository = {folder}/keys\n"
            for section in ("fernet_tokens", "fernet_receipts", "credential")
        )
    )
    for step in (
        "db_sync",
        f"fernet_setup --keystone-user {os.getuid()} --keystone-group {os.getgid()}",
        f"bootstrap --bootstrap-password {PASSWORD} --bootstrap-region-id one"
        f" --bootstrap-public-url {cloud.keystone_url}/v3",
    ):
        manage = [programs / "keystone-manage", "--config-file", folder / "keystone.conf"]
        subprocess.run([*manage, *step.split()], check=True)

    def server(service, port):
        command = [programs / "python", "-P", HERE / "openstack_server.py", service, folder]
        return serving([*command, str(port), cloud.keystone_url], port, folder / f"{service}.log")

    with server("keystone", keystone_port), server("nova", nova_port):
        for kind in ("compute", "image", "network"):
            service = cloud.keystone("POST", "/services", service={"type": kind}).json()["service"]
            url = cloud.nova_url if kind == "compute" else f"http://127.0.0.1:{nova_port}/{kind}"
            endpoint = {"interface": "public", "region_id": "one", "url": url}
            cloud.keystone("POST", "/endpoints", endpoint=endpoint | {"service_id": service["id"]})
        cloud.add_member("portal", "grid")
        yield cloud


class Pool:
    """Runs HTCondor's programs, inside `root`. Jobs are submitted by an ordinary user."""

    def __init__(self, root, folder):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.config = folder / "condor_config"
        self.folder = "/" / folder.relative_to(root)
        # The daemons need a /proc, which is mounted for them alone.
        self.root, self.prefix = root, ["unshare", f"--mount-proc={root / 'proc'}", "chroot", root]
        self.environment = {
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
            "CONDOR_CONFIG": f"{self.folder}/condor_config",
            "_CONDOR_LOCAL_DIR": str(self.folder),
            "_CONDOR_PORT": str(self.port),
        }

    def run(self, *command, stdin=None):
        return subprocess.run(
            [*self.prefix, *command],
            input=stdin,
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout

    def configure(self, line):
        with self.config.open("a") as config:
            config.write(line + "\n")
        self.run("condor_reconfig")

    def submit(self, description):
        common = f"executable = /bin/sleep\narguments = 10\ninitialdir = {self.folder}\n"
        self.run(*AS_USER, "condor_submit", "-", stdin=common + cleandoc(description))


@contextmanager
def started_pool(settings=""):
    root = Path(variable("LIVE_CONDOR_ROOT"))
    variable("LIVE_GRID_HOST")  # a drain listens for the VM's call on every address
    with TemporaryDirectory(dir=root / "tmp") as name:
        folder = Path(name)
        (folder / "condor_config").write_text((HERE / "condor_config").read_text() + settings)
        pool = Pool(root, folder)
        folder.chmod(0o777)
        pool.run("install", "-d", "-o", "condor", pool.folder / "spool", pool.folder / "execute")
        master = [*pool.prefix, "condor_master", "-f"]
        with serving(master, pool.port, folder / "master.out", env=pool.environment):
            wait_until(lambda: pool.run("condor_status", "-schedd") and pool.run("condor_status"))
            commands = re.findall(r"condor_token_create .*", MANUAL.read_text())
            pool.token, pool.worker_token = (pool.run("sh", "-c", line) for line in commands)
            yield pool
            pool.run("condor_off", "-fast", "-master")


@pytest.fixture(scope="session")
def pool():
    with started_pool() as pool:
        yield pool


@pytest.fixture(scope="session")
def grid():
    """Slurm behind ARC, which have run local jobs of several kinds and three grid jobs."""
    if not os.environ.get("LIVE_GRID_HOST"):
        pytest.skip("Run it under tests/live/grid/isolated.sh")
    start("start_slurm.sh")
    for options in (["--gres=gpu:1"], ["--array=1-3"], ["--ntasks=4"], ["--job-name=a|b"]):
        run("sbatch", "--output=/dev/null", *options, "--wrap", BURN)
    run("scancel", run("sbatch", "--parsable", "--hold", "--wrap", "true").strip())
    start("start_arc.sh")
    wait_until(lambda: ":8443" in run("ss", "-ltn"))
    submit_to_arc(f"{BURN}; true")
    submit_to_arc("sleep 2", "(count=2)")
    submit_to_arc("sleep 1; exit 3")
    wait_for_arc(3)
    wait_until(lambda: all(job["End"].isdigit() for job in sacct()))


@pytest.fixture(scope="module")
def connect(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portal")
    portal = Portal(folder, PORTAL_PROXY_COUNT="1")
    with portal.serving("web"), TlsProxy(portal, folder) as proxy:
        yield lambda site, log_format, *paths: Host(portal, proxy, folder, log_format, paths, site)
