"""Starts a real Keystone, Nova and HTCondor pool on loopback. See docs/contributing.md."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from inspect import cleandoc
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from keystoneauth1.identity import v3
from keystoneauth1.session import Session

from tests.processes import free_port, wait_until

HERE = Path(__file__).parent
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
    """The administrator's session, for changing the cloud behind the portal's back."""

    def __init__(self, keystone_url, nova_url):
        self.keystone_url, self.nova_url = keystone_url, nova_url
        domains = {"user_domain_id": "default", "project_domain_id": "default"}
        self.session = Session(
            v3.Password(
                f"{keystone_url}/v3",
                username="admin",
                password=PASSWORD,
                project_name="admin",
                **domains,
            ),
            timeout=60,
        )

    def keystone(self, method, path, **body):
        return self.session.request(f"{self.keystone_url}/v3{path}", method, json=body or None)

    def nova(self, method, path, **body):
        headers = {"OpenStack-API-Version": "compute 2.47"}
        return self.session.request(
            self.nova_url + path, method, json=body or None, headers=headers
        )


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
        yield cloud


class Pool:
    """Runs HTCondor's programs, as an ordinary user. Root becomes `daemon`, inside `root`."""

    def __init__(self, root, folder):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.config = folder / "condor_config"
        self.folder = "/" / folder.relative_to(root)
        # The daemons need a /proc, which is mounted for them alone.
        jail = [
            "unshare",
            f"--mount-proc={root / 'proc'}",
            "chroot",
            "--userspec=daemon:daemon",
            root,
        ]
        self.prefix = jail if os.getuid() == 0 else []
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
        self.run("condor_submit", "-", stdin=common + cleandoc(description))


@contextmanager
def started_pool(settings=""):
    root = Path(variable("LIVE_CONDOR_ROOT"))
    with TemporaryDirectory(dir=root / "tmp") as name:
        folder = Path(name)
        (folder / "condor_config").write_text((HERE / "condor_config").read_text() + settings)
        if os.getuid() == 0:
            shutil.chown(folder, "daemon")
        pool = Pool(root, folder)
        pool.run("mkdir", pool.folder / "spool", pool.folder / "execute")
        master = [*pool.prefix, "condor_master", "-f"]
        with serving(master, pool.port, folder / "master.out", env=pool.environment):
            wait_until(lambda: pool.run("condor_status", "-schedd") and pool.run("condor_status"))
            pool.token = pool.run("condor_token_create", "-identity", "portal@example.org")
            yield pool
            pool.run("condor_off", "-fast", "-master")


@pytest.fixture(scope="session")
def pool():
    with started_pool() as pool:
        yield pool
