import os
import pty
import re
import signal
import socket
import stat
import sys

import pytest
import requests

from tests.processes import (
    ROOT,
    Portal,
    children_of,
    free_port,
    is_running,
    process_tree,
    wait_until,
)

pytestmark = pytest.mark.system


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_serve(tmp_path, stop):
    with Portal(tmp_path).migrated().serving() as portal:
        (server,) = portal.servers
        family = process_tree(server.pid)
        server.send_signal(stop)
        assert server.wait() == (-stop if stop == signal.SIGKILL else 0)
        wait_until(lambda: not any(map(is_running, family)))
    assert len(family) > 10
    assert "Traceback" not in portal.log.read_text()


def test_parts_that_die_are_started_again_and_leave_nothing_behind(tmp_path):
    with Portal(tmp_path).migrated().serving() as portal:
        (server,) = portal.servers
        family = process_tree(server.pid)[1:]
        for part in children_of(server.pid):
            os.kill(part, signal.SIGKILL)
        wait_until(lambda: not any(map(is_running, family)))
        portal.python("Heartbeat.objects.all().delete()")
        wait_until(lambda: portal.get("/healthz").ok)
        assert len(children_of(server.pid)) == 5


def test_the_first_password_stays_out_of_the_log(tmp_path):
    with Portal(tmp_path).serving("web") as portal:
        path = portal.data_dir / "keys" / "first-password"
        portal.logged_in().close()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert str(path) in portal.log.read_text()
        assert portal.password not in portal.log.read_text()


def test_a_terminal_is_shown_the_first_password_and_no_file_keeps_it(tmp_path):
    screen, terminal = pty.openpty()
    with Portal(tmp_path).migrated() as portal, os.fdopen(screen) as output:
        portal.servers.append(
            portal.spawn("serve", f"--bind=127.0.0.1:{portal.port}", "--only=web", stdout=terminal)
        )
        os.close(terminal)
        password = re.search(r"password (\S+)", output.readline())[1]
        portal.logged_in(password).close()
        assert not (portal.data_dir / "keys" / "first-password").exists()


def test_two_that_start_at_once_migrate_once_and_make_one_administrator(tmp_path):
    with Portal(tmp_path) as portal:
        other_port = free_port()
        portal.start("web", port=other_port)
        portal.serving("web")
        wait_until(lambda: requests.get(f"http://127.0.0.1:{other_port}/admin/login/").ok)
        assert portal.log.read_text().count("Log in as admin") == 1
        portal.logged_in().close()


def test_a_port_in_use_is_refused_by_name(tmp_path):
    portal = Portal(tmp_path)
    with socket.create_server(("127.0.0.1", portal.port)):
        result = portal.attempt("serve", "--bind", f"127.0.0.1:{portal.port}")
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{portal.port}: Address already in use" in result.stderr
    assert "Traceback" not in result.stderr


def refusal_of_serve(portal, *arguments):
    result = portal.attempt("serve", f"--bind=127.0.0.1:{portal.port}", *arguments)
    assert (result.returncode, "Site Portal is at" in result.stdout) == (1, False)
    return result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("part", "needed"),
    [
        ("poll", "celery.worker.loops"),
        ("ingest", "celery.concurrency.asynpool"),
        ("beat", "celery.apps.beat"),
        ("web", "gunicorn.workers.gthread"),
    ],
)
def test_a_part_that_cannot_start_ends_serve_with_the_cause(tmp_path, part, needed):
    without = f"import sys; sys.modules[{needed!r}] = None; from portal.cli import main; main()"
    portal = Portal(tmp_path, command=[sys.executable, "-c", without], PYTHONPATH=str(ROOT))
    refusal = refusal_of_serve(portal.migrated(), "--only=web", f"--only={part}")
    assert f"The part {part} cannot start." in refusal
    assert needed.rpartition(".")[2] in refusal


def test_a_redis_that_refuses_the_workers_ends_serve_with_its_words(tmp_path, redis):
    portal = Portal(tmp_path, REDIS_URL=redis.url.replace("//", "//nobody:hunter2@"))
    refusal = refusal_of_serve(portal)
    assert "cannot use Redis at REDIS_URL" in refusal
    assert "invalid username-password pair" in refusal
    assert "hunter2" not in refusal


def test_serve_waits_for_a_redis_that_starts_with_it(portal, redis):
    redis.stop()
    portal.start()
    wait_until(lambda: socket.socket().connect_ex(("127.0.0.1", portal.port)) == 0)
    redis.start()
    wait_until(lambda: "Site Portal is at" in portal.log.read_text())
    assert "runs web, publish, ingest, poll, beat" in portal.log.read_text()
