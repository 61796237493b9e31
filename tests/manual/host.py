"""A new Debian 12 host under systemd, with no network but its own loopback."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tests.processes import Portal, children_of, wait_until
from tests.repository import git

NAME = "portal.example.org"
CLONE = "/root/site-portal"
ENVIRONMENT = {
    "HOME": "/root",
    "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin",
    "DEBIAN_FRONTEND": "noninteractive",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": "/srv/packages",
}


def blocks(manual, heading):
    """The shell blocks that a page of the manual has under this heading."""
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^#+ |\Z)", manual, re.MULTILINE | re.DOTALL)
    return re.findall(r"```sh\n(.*?)```", section[1], re.DOTALL)


def build_image(root, repository, commits):
    """A bare system that has downloaded, but not installed, what these commits' manuals ask for."""
    manuals = (git(repository, "show", f"{commit}:docs/production.md") for commit in commits)
    wanted = {name for each in manuals for name in re.search("apt install (.*)", each)[1].split()}
    subprocess.run(
        [
            *("mmdebstrap", "--quiet", "--variant=apt", "--skip=cleanup/apt"),
            "--include=systemd-sysv,dbus,ca-certificates,curl,git",
            '--aptopt=APT::Get::Assume-Yes "true"; APT::Install-Recommends "false"',
            "--dpkgopt=force-unsafe-io",
            f'--customize-hook=chroot "$1" apt-get install -qq --download-only {" ".join(wanted)}',
            *("bookworm", root),
        ],
        check=True,
    )
    # Debian's Python is 3.11.2, for which redis needs async-timeout.
    needed = ["hatchling", "async-timeout"]
    packages = root / "srv/packages"
    for commit in commits:
        git(repository, "checkout", "--quiet", commit)
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--constraint=requirements.txt"]
        build = [*pip, "--wheel-dir", packages, ".", *needed]
        # Reading the index is slow, and the commit before may have fetched all that is needed.
        offline = [*build, "--no-index", "--find-links", packages]
        if subprocess.run(offline, cwd=repository, capture_output=True).returncode:
            subprocess.run(build, cwd=repository, check=True)
        (wheel,) = packages.glob("site_portal-*")
        (root / "srv" / commit).mkdir()
        wheel.rename(root / "srv" / commit / wheel.name)
    git(repository, "clone", "--quiet", ".", root / CLONE[1:])


class Host:
    def __init__(self, image, root):
        self.root = root
        subprocess.run(["cp", "--archive", image, root], check=True)
        # HTCondor's bindings wait for minutes on a host that cannot look up its own name.
        self.path("/etc/hostname").write_text(NAME)
        self.path("/etc/hosts").write_text(f"127.0.0.1 localhost\n127.0.1.1 {NAME}\n")
        self.path("/etc/resolv.conf").write_text("")
        options = ["--quiet", "--boot", "--private-network", "--register=no", "--link-journal=no"]
        options += ["--timezone=off", "--resolv-conf=off"]
        if not Path("/run/systemd/system").exists():
            options.append("--keep-unit")  # there is no systemd to ask for one
        command = ["systemd-nspawn", *options, "--console=passive", "--directory", root]
        self._container = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
        try:
            self._init = wait_until(self._find_init, 60)
            wait_until(
                lambda: self.attempt("systemctl is-active multi-user.target").returncode == 0
            )
        except BaseException:
            self.close()
            raise

    def _find_init(self):
        assert self._container.poll() is None, "systemd-nspawn has ended."
        for pid in children_of(self._container.pid):
            with suppress(FileNotFoundError):
                if Path(f"/proc/{pid}/comm").read_text() == "systemd\n":
                    return pid
        return None

    def close(self):
        self._container.terminate()
        self._container.wait()

    def path(self, name):
        return self.root / name.lstrip("/")

    def shell(self, script):
        """The command that runs this in root's shell, in the clone, and stops at a failure."""
        variables = [f"{name}={value}" for name, value in ENVIRONMENT.items()]
        enter = ["nsenter", "--all", f"--target={self._init}", "env", "-i", *variables]
        return [*enter, "bash", "-e", "-c", f". /root/.bashrc; cd {CLONE}\n{script}"]

    def attempt(self, script):
        return subprocess.run(
            self.shell(script), stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    def run(self, script):
        result = self.attempt(script)
        assert result.returncode == 0, f"{script}\n{result.stdout[-2000:]}\n{result.stderr}"
        return result.stdout

    def steps(self, page, heading):
        """The shell blocks of the manual, as the host's clone has it now."""
        return blocks(self.path(f"{CLONE}/docs/{page}").read_text(), heading)

    def add_certificate(self):
        """Give nginx a certificate that the host trusts."""
        self.run(f"""
            mkdir /etc/ssl/site-portal; cd /etc/ssl/site-portal
            openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} \\
                -addext subjectAltName=DNS:{NAME} -keyout key.pem -out fullchain.pem
            cat fullchain.pem >> /etc/ssl/certs/ca-certificates.crt
            cp fullchain.pem /etc/ssl/certs/portal.pem; openssl rehash /etc/ssl/certs
        """)


class InstalledPortal(Portal):
    """The host's portal, through the manual's shell function and through nginx."""

    def __init__(self, host):
        super().__init__(host.root, command=[*host.shell('site-portal "$@"'), "-"])
        self.host, self.url = host, f"https://{NAME}"
        self.data_dir = host.path("/var/lib/site-portal")

    def fetch(self, path, *options):
        cookies = ["--cookie", "/root/cookies", "--cookie-jar", "/root/cookies"]
        command = ["curl", "-sS", "--fail-with-body", *cookies, *options, self.url + path]
        return self.host.run(shlex.join(command))

    def log_in(self, password):
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', self.fetch("/admin/login/"))[1]
        form = f"username=admin&password={password}&csrfmiddlewaretoken={token}"
        self.fetch("/admin/login/", "--data", form, "--header", f"Origin: {self.url}")

    @cached_property
    def authorization(self):
        return ["--header", f"Authorization: Bearer {self.token}"]

    def api(self, method, path, **fields):
        body = ["--json", json.dumps(fields)] if fields else []
        return json.loads(self.fetch(f"/api/v1/{path}", "-X", method, *self.authorization, *body))
