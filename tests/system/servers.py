"""PostgreSQL and Redis servers of the tests' own, on loopback, which a test may stop and start.

`python -m tests.system.servers COMMAND...` runs a command with DATABASE_URL and REDIS_URL set to a
new pair of them.
"""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import psycopg2
import redis

from tests.processes import free_port, wait_until


class Postgres:
    def __init__(self):
        debian = os.pathsep.join(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
        self.pg_ctl = shutil.which("pg_ctl") or shutil.which("pg_ctl", path=debian)
        assert self.pg_ctl, "Install PostgreSQL's server."
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self.folder = tempfile.mkdtemp(prefix="portal-postgres-")
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.numbers = itertools.count()
        self.control("initdb", "-o", "--auth=trust -U portal -E UTF8 --locale=C.UTF-8 --no-sync")
        self.start()

    def control(self, *arguments):
        command = [self.pg_ctl, *arguments, "--silent", "-D", self.folder]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self.control("start", "--wait", "-l", f"{self.folder}/log", "-o", options)

    def stop(self):
        self.control("stop", "--mode=fast")

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgres://portal@127.0.0.1:{self.port}/{database}"

    def new_database(self, copy_of="template1"):
        """The URL of a new database: empty, or a copy of the one with this name or URL."""
        name = f"portal{next(self.numbers)}"
        with closing(psycopg2.connect(self.url("postgres"))) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.split('/')[-1]}")
        return self.url(name)


class Redis:
    """Keeps nothing on disk, so a stop loses every queued message."""

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(self.answers)

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()

    def close(self):
        self.process.kill()
        self.process.wait()

    stop = close


def run_with_servers(command):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Postgres()) as database,
        closing(Redis(folder)) as queue,
    ):
        urls = {"DATABASE_URL": database.url("postgres"), "REDIS_URL": queue.url}
        return subprocess.run(command, env=os.environ | urls).returncode


if __name__ == "__main__":
    sys.exit(run_with_servers(sys.argv[1:]))
