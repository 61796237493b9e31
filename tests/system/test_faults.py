"""What must hold when a part fails, on PostgreSQL, Redis and real workers."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import jsonschema
import pytest
import requests

from tests.accounting.publishing.broker import make_identity, running_broker, verified_text
from tests.crr.files import CONDOR
from tests.processes import is_running, process_tree, wait_until
from tests.system import examples
from tests.system.examples import edit_cpus, make_due, published_cpus, stored_jobs, wait_for_success

pytestmark = pytest.mark.system


def start_apart(portal, queue):
    """Start the portal with this queue's worker on its own, and return that worker."""
    portal.serving(*{"web", "beat", "publish", "ingest", "poll"} - {queue})
    return portal.start(queue)


def kill(server):
    """End a worker and all its processes at once, as a power cut would."""
    family = process_tree(server.pid)
    server.kill()
    server.wait()
    wait_until(lambda: not any(map(is_running, family)))


@contextmanager
def blocking_writes(portal, table):
    """Hold up writers of this table. Yields a function that waits for the first of them."""
    blocked = f"SELECT count(*) FROM pg_locks WHERE relation = '{table}'::regclass AND NOT granted"
    with portal.connect() as connection:
        connection.cursor().execute(f"LOCK TABLE {table} IN SHARE MODE")
        yield lambda: wait_until(lambda: portal.sql(blocked))


def test_totals_are_exact_after_workers_are_killed_during_an_ingest(portal, many_logs):
    examples.set_up_site(portal, many_logs)
    worker = start_apart(portal, "ingest")
    make_due(portal, "accounting.read_logs")
    wait_until(lambda: stored_jobs(portal))
    kill(worker)
    assert stored_jobs(portal) < many_logs.totals["jobs"]

    with blocking_writes(portal, "accounting_summary") as wait_for_writer:
        worker = portal.start("ingest")
        wait_for_writer()
        _supervisor, _celery, *pool = process_tree(worker.pid)
        for pid in pool:  # as the kernel does when memory runs out
            os.kill(pid, signal.SIGKILL)
    wait_for_success(portal, "accounting.read_logs")
    assert examples.summarised(portal) == many_logs.totals


def test_no_message_is_lost_when_a_worker_is_killed_while_publishing_or_sending(
    portal, few_logs, tmp_path
):
    examples.set_up_site(portal)
    examples.ingest(portal, few_logs)
    worker = start_apart(portal, "ingest")
    with blocking_writes(portal, "accounting_outboxmessage") as wait_for_writer:
        make_due(portal, "accounting.publish")
        wait_for_writer()
        kill(worker)
    assert examples.jobs_at_apel(examples.outbox(portal)) < few_logs.grid_jobs
    worker = portal.start("ingest")
    wait_for_success(portal, "accounting.publish")
    written = examples.outbox(portal)
    assert examples.jobs_at_apel(written) == few_logs.grid_jobs

    server, host = make_identity(tmp_path, "broker"), make_identity(tmp_path, "host")
    with running_broker(server, host) as broker:
        broker.script = [None, lambda _request: worker.kill()]  # with the second in flight
        settings = {
            "host": "127.0.0.1",
            "port": broker.server_port,
            "login_port": broker.server_port,
            "certificate": host.certificate.read_text(),
            "private_key": host.key.read_text(),
            "ca_certificates": server.certificate.read_text(),
        }
        portal.python(f"Broker.objects.create(**{settings!r})")
        make_due(portal, "accounting.send")
        wait_until(lambda: worker.poll() is not None)
        portal.start("ingest")
        wait_for_success(portal, "accounting.send")
    assert {verified_text(signed, host) for _name, signed in broker.accepted} == set(written)
    assert examples.outbox(portal) == []


def test_an_edit_is_published_after_the_worker_is_killed_while_publishing_it(portal):
    examples.set_up_site(portal)
    worker = start_apart(portal, "publish")
    with blocking_writes(portal, "crr_revision") as wait_for_writer:
        edit_cpus(portal, 1)
        wait_for_writer()
        kill(worker)
    assert published_cpus(portal) == 2048
    portal.start("publish")
    wait_until(lambda: published_cpus(portal) == 1)


def test_edits_are_saved_while_redis_is_down_and_the_crr_catches_up(portal, redis):
    examples.set_up_site(portal)
    portal.serving()
    redis.stop()
    assert edit_cpus(portal, 1)["number_logical_cpus"] == 1
    assert portal.get("/healthz").json()["queue"] == "down"
    assert published_cpus(portal) == 2048
    redis.start()
    wait_until(lambda: published_cpus(portal) == 1)
    wait_until(lambda: portal.get("/healthz").ok)

    redis.process.send_signal(signal.SIGSTOP)  # it takes connections, and never answers
    assert edit_cpus(portal, 2)["number_logical_cpus"] == 2
    redis.process.send_signal(signal.SIGCONT)
    wait_until(lambda: published_cpus(portal) == 2)


def test_the_crr_is_served_while_postgresql_restarts_and_all_resumes(portal, postgres, many_logs):
    examples.set_up_site(portal, many_logs)
    portal.serving()
    make_due(portal, "accounting.read_logs")
    wait_until(lambda: stored_jobs(portal))
    postgres.stop()
    try:
        assert published_cpus(portal) == 2048
        health = portal.get("/healthz")
        assert (health.status_code, health.json()["database"]) == (503, "down")
    finally:
        postgres.start()
    assert stored_jobs(portal) < many_logs.totals["jobs"]
    edit_cpus(portal, 1)
    wait_until(lambda: published_cpus(portal) == 1)
    wait_for_success(portal, "accounting.read_logs")
    assert examples.summarised(portal) == many_logs.totals
    assert portal.get("/healthz").ok


def test_of_operators_who_edit_one_version_at_once_one_wins_and_the_rest_are_told(portal):
    examples.set_up_site(portal)
    portal.serving()
    path = examples.resource_path(portal)
    version = portal.api("GET", path)["version"]
    together = threading.Barrier(6)

    def edit(cpus):
        together.wait()
        return requests.patch(
            f"{portal.url}/api/v1/{path}",
            json={"number_logical_cpus": cpus, "version": version},
            headers={"Authorization": f"Bearer {portal.token}"},
        ).status_code

    with ThreadPoolExecutor(6) as operators:
        statuses = list(operators.map(edit, range(6)))
    assert sorted(statuses) == [200] + [409] * 5
    wait_until(lambda: published_cpus(portal) == statuses.index(200))


def test_every_download_during_a_hundred_edits_is_whole_and_none_goes_back(portal):
    examples.set_up_site(portal)
    portal.serving()
    edit_cpus(portal, 0, comment="0")
    wait_until(lambda: published_cpus(portal) == 0)
    finished = threading.Event()

    def download(encoding):
        bodies = []
        while not finished.wait(0.005):
            bodies.append(portal.get("/crr.json", headers={"Accept-Encoding": encoding}).content)
        return list(dict.fromkeys(bodies))

    with ThreadPoolExecutor() as readers:
        downloads = readers.map(download, ["gzip", "identity"])
        try:
            for number in range(1, 101):
                edit_cpus(portal, number, comment=str(number))
            wait_until(lambda: published_cpus(portal) == 100)
        finally:
            finished.set()
    schema = portal.get("/crr/schema.json").json()
    for bodies in downloads:
        documents = list(map(json.loads, bodies))
        for document in documents:
            jsonschema.validate(document, schema)
        resources = [document["computingresources"][CONDOR] for document in documents]
        seen = [resource["number_logical_cpus"] for resource in resources]
        assert seen == sorted(seen) == [int(resource["comment"]) for resource in resources]
        assert len(seen) > 2
