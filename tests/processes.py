"""Whole portals in processes of their own, for the system and browser tests."""

import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import cache, cached_property
from pathlib import Path

import psycopg2
import requests

ROOT = Path(__file__).resolve().parent.parent
MANAGE = (sys.executable, str(ROOT / "manage.py"))
OWN_SETTINGS = ("PORTAL_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "PYTHONPATH")


def free_port():
    """A port that the kernel will offer to no other test for a minute."""
    with (
        socket.create_server(("127.0.0.1", 0)) as probe,
        socket.create_connection(probe.getsockname()),
    ):
        probe.accept()[0].close()  # leaves it in TIME_WAIT, in which a server can still bind it
        return probe.getsockname()[1]


def wait_until(condition, seconds=300):
    """Return the condition's first true value. The limit is a guard against hanging, no target."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if value := condition():
                return value
        time.sleep(0.2)
    raise TimeoutError(f"still not true after {seconds} s")


class Portal:
    """A data folder, its settings, and the commands and servers that use it.

    with Portal(tmp_path).migrated().serving() as portal:
        page.goto(portal.url + "/admin/")  # log in as admin, with portal.password
    """

    def __init__(self, folder, *, command=MANAGE, **settings):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.data_dir = folder / "data"
        self.log = folder / "serve.log"
        self.command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.servers = []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(OWN_SETTINGS)}
        self.env = {**inherited, "PORTAL_DATA_DIR": str(self.data_dir), **settings}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if self.log.exists():
            sys.stderr.write(self.log.read_text())  # pytest shows it if the test has failed

    def migrated(self):
        """Begin with a copy of a migrated SQLite database, which spares seconds of migrating."""
        self.data_dir.mkdir(exist_ok=True)
        (self.data_dir / "portal.sqlite3").write_bytes(_migrated_database())
        return self

    def spawn(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, text=True, **options)

    def attempt(self, *arguments, **options):
        """Run a command to its end, whatever its exit status."""
        process = self.spawn(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def run(self, *arguments):
        """Run a command that must succeed, and return what it printed."""
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def python(self, code):
        """Run code in Django's shell, which has imported every model."""
        return self.run("shell", "--verbosity=0", "--command", code).strip()

    def connect(self):
        url = self.env.get("DATABASE_URL")
        path = self.data_dir / "portal.sqlite3"
        return closing(psycopg2.connect(url) if url else sqlite3.connect(path, timeout=60))

    def sql(self, statement):
        """Run a statement and return its first value, far sooner than `python` could."""
        with self.connect() as connection, connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            row = cursor.description and cursor.fetchone()
            return row and row[0]

    def start(self, *parts, port=None, **options):
        """Start `serve`, with just these parts if any are named, and do not wait for it."""
        only = [f"--only={part}" for part in parts]
        with self.log.open("a") as log:
            bind = f"--bind=127.0.0.1:{port or self.port}"
            self.servers.append(self.spawn("serve", bind, *only, stdout=log, stderr=log, **options))
        return self.servers[-1]

    def serving(self, *parts):
        """Start `serve`, and wait until it answers and, if it runs whole, until it is healthy."""
        server = self.start(*parts)

        def is_ready():
            assert server.poll() is None, self.log.read_text()
            return self.get("/healthz").ok or parts

        try:
            wait_until(is_ready)
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self):
        for server in self.servers:
            server.terminate()
        while self.servers:
            self.servers.pop().wait()

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=60, **options)

    @property
    def password(self):
        return (self.data_dir / "keys" / "first-password").read_text().strip()

    def logged_in(self, password=None):
        """A session in which the administrator has logged in through the form."""
        browser = requests.Session()
        page = f"{self.url}/admin/login/"
        form = {
            "username": "admin",
            "password": password or self.password,
            "csrfmiddlewaretoken": browser.get(page).cookies["csrftoken"],
        }
        assert browser.post(page, form, allow_redirects=False).status_code == 302
        return browser

    @cached_property
    def token(self):
        return self.run("token_create", "admin").strip()

    def api(self, method, path, *, status=None, **options):
        """Call the API as the administrator, and return the reply's JSON."""
        headers = {"Authorization": f"Bearer {self.token}", **options.pop("headers", {})}
        url = f"{self.url}/api/v1/{path}"
        reply = requests.request(method, url, headers=headers, timeout=60, **options)
        assert reply.status_code == status if status else reply.ok, reply.text
        return reply.json() if reply.content else None


@cache
def _migrated_database():
    with tempfile.TemporaryDirectory() as folder:
        portal = Portal(Path(folder))
        portal.run("migrate", "--skip-checks")
        with portal.connect() as connection:
            return connection.serialize()


def process_tree(pid):
    """The ids of a process and of all that descend from it."""
    return [pid, *(found for child in children_of(pid) for found in process_tree(child))]


def children_of(pid):
    listing = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout
    return [int(word) for word in listing.split()]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")
