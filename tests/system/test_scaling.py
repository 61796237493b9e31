import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.processes import Portal, free_port, process_tree, wait_until
from tests.system import examples
from tests.system.examples import make_due, runs, wait_for_success

pytestmark = pytest.mark.system


def results_of_a_days_work(portal, ports):
    """Read three sources while shares are added through each web server in turn."""
    resource = portal.api("GET", examples.resource_path(portal))["id"]

    def add_share(number):
        url = f"http://127.0.0.1:{ports[number % len(ports)]}/api/v1/crr/shares/"
        share = {"resource": resource, "name": f"share{number}", "max_walltime_minutes": number + 1}
        headers = {"Authorization": f"Bearer {portal.token}"}
        requests.post(url, json=share, headers=headers).raise_for_status()

    make_due(portal, "accounting.read_logs")
    with ThreadPoolExecutor(4) as operators:
        list(operators.map(add_share, range(20)))
    wait_for_success(portal, "accounting.read_logs", 3)
    make_due(portal, "accounting.publish")
    wait_for_success(portal, "accounting.publish")
    wait_until(lambda: not portal.sql("SELECT count(unpublished_since) FROM crr_publication"))
    resources = portal.get("/crr.json").json()["computingresources"]
    summaries = json.loads(portal.run("accounting_export", "summaries", "--format=json"))
    return {
        "shares": {name: resource.get("shares") for name, resource in resources.items()},
        "summaries": sorted(map(json.dumps, summaries)),
        "messages": len(examples.outbox(portal)),
        "jobs at APEL": examples.jobs_at_apel(examples.outbox(portal)),
        "runs": runs(portal, "accounting.read_logs", "succeeded"),
    }


def test_two_of_every_part_give_the_same_results_as_one(portal, tmp_path, few_logs):
    more_logs = examples.write_sample_logs(tmp_path / "logs", 10_000, first_id=900_000)
    sources = (few_logs, more_logs, more_logs)  # two that race to store the same jobs

    with Portal(tmp_path / "single", PORTAL_INGEST_PROCESSES="1").migrated() as single:
        examples.set_up_site(single, *sources)
        expected = results_of_a_days_work(single.serving(), [single.port])
    assert expected["jobs at APEL"] == few_logs.grid_jobs + more_logs.grid_jobs

    examples.set_up_site(portal, *sources)
    other_port = free_port()
    portal.start(port=other_port)
    portal.serving()
    wait_until(lambda: requests.get(f"http://127.0.0.1:{other_port}/healthz").ok)
    assert results_of_a_days_work(portal, [portal.port, other_port]) == expected


def test_a_long_ingest_does_not_delay_the_crr_on_the_embedded_default(tmp_path, many_logs):
    with Portal(tmp_path, PORTAL_INGEST_PROCESSES="1").migrated() as portal:
        examples.set_up_site(portal, *[many_logs] * 10)
        examples.edit_cpus(portal.serving(), 1)
        make_due(portal, "accounting.read_logs")
        wait_until(lambda: examples.stored_jobs(portal))
        examples.edit_cpus(portal, 2)
        wait_until(lambda: examples.published_cpus(portal) == 2)
        assert runs(portal, "accounting.read_logs", "succeeded") < 10


HOLD_UP_TWO_RUNS = """
import time
from accounting.sql.locks import site_lock
from accounting.tasks.ingest import read_logs
with site_lock(Site.objects.get()):
    for source in LogSource.objects.all():
        read_logs.request(source)
    while TaskRun.objects.filter(status="running").count() < 2:
        time.sleep(0.2)
"""


@pytest.mark.parametrize("is_embedded", [False, True])
def test_a_worker_gets_another_process_once_its_work_has_to_wait(
    portal, tmp_path, few_logs, is_embedded
):
    with Portal(tmp_path / "embedded").migrated() if is_embedded else portal as portal:
        examples.set_up_site(portal, few_logs, few_logs)
        portal.sql("DELETE FROM core_taskrun")
        server = portal.start("ingest")
        wait_until(lambda: portal.sql("SELECT count(*) FROM core_heartbeat"))
        assert len(process_tree(server.pid)) == 3  # serve, the worker and one process

        holder = portal.spawn("shell", "--command", HOLD_UP_TWO_RUNS)
        portal.servers.append(holder)  # so that it is stopped whatever happens
        assert holder.wait(timeout=120) == 0
        wait_for_success(portal, "accounting.read_logs", 2)
