"""What a poll of an HTCondor pool stores. The pool itself is tried in tests/live."""

from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cloudsched.clients import htcondor
from cloudsched.clients.ads import PoolAds
from cloudsched.models import VM, Cloud, Group, JobRow, Poll
from cloudsched.polling.polls import due_pools
from cloudsched.snapshots.loading import load_snapshot
from portal.core.errors import Refusal
from tests.cloudsched.polling import ago, let_pass, poll
from tests.cloudsched.test_ads import job_ad, slot_ad

pytestmark = pytest.mark.postgresql


@pytest.fixture
def pool(monkeypatch):
    pool = SimpleNamespace(jobs=[], slots=[], queries=[], error=None)

    def read_pool(address, token, schedds, **limits):
        pool.queries.append((address, token))
        if pool.error:
            raise Refusal(pool.error)
        return PoolAds(pool.jobs, pool.slots, [])

    monkeypatch.setattr(htcondor, "read_pool", read_pool)
    return pool


def add_group(name="atlas", **values):
    return Group.objects.create(name=name, **{"htcondor_fqdn": "127.0.0.1:1"} | values)


@pytest.fixture
def vm(db):
    cloud = Cloud.objects.create(group=add_group(), name="nova", is_polled=False)
    return VM.objects.create(cloud=cloud, vmid="1", name="w", status="ACTIVE", state="unregistered")


def test_job_rows_follow_the_queue(db, pool):
    add_group()
    pool.jobs = [job_ad("a", count=2, QDate=9), job_ad("b", QDate=5), job_ad("c", RequestCpus=8)]
    poll()
    kept = JobRow.objects.get(request_cpus=1)
    assert (kept.count, kept.queued.timestamp()) == (3, 5)
    pool.jobs = [job_ad("a", count=2, QDate=9), job_ad("c", RequestCpus=8, JobStatus=2)]
    poll()
    assert set(JobRow.objects.values_list("state", "count")) == {("idle", 2), ("running", 1)}
    assert JobRow.objects.get(request_cpus=1) == kept


def test_a_vm_registers_runs_a_job_and_falls_idle(vm, pool):
    def after(*slot_types):
        pool.slots = [slot_ad("w.example.org", slot_type) for slot_type in slot_types]
        poll()
        vm.refresh_from_db()
        return vm.state, vm.ran_job

    assert after() == ("unregistered", False)
    assert after("Partitionable") == ("idle", False)
    assert after("Partitionable", "Dynamic") == ("running", True)
    assert after("Partitionable") == ("idle", True)
    assert after() == ("idle", True)


@pytest.mark.parametrize(
    ("facts", "state"),
    [
        ({"state": "manual"}, "manual"),
        ({"state": "retiring", "updater": "scheduler"}, "retiring"),
        ({"state": "error", "status": "SHUTOFF"}, "error"),
        ({"state": "starting", "status": ""}, "running"),
        ({"state": "", "foreign": True}, ""),
    ],
)
def test_a_slot_makes_a_vm_run_unless_something_else_comes_first(vm, pool, facts, state):
    VM.objects.update(**facts)
    pool.slots = [slot_ad("w", "Dynamic")]
    poll()
    assert VM.objects.get().state == state


def test_a_slot_of_another_cloud_is_not_this_vms(vm, pool):
    pool.slots = [slot_ad("w", cloud_name="other")]
    poll()
    assert VM.objects.get().state == "unregistered"


def test_an_unchanged_pool_causes_no_write_to_jobs_or_vms(vm, pool):
    pool.jobs, pool.slots = [job_ad()], [slot_ad("w", "Dynamic")]
    poll()
    with CaptureQueriesContext(connection) as queries:
        poll()
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert {sql.split()[1] for sql in writes} == {'"cloudsched_poll"'}


def test_groups_on_one_pool_share_one_query(db, pool):
    add_group("atlas", submitters="pilot")
    add_group("cms", htcondor_fqdn="outside", htcondor_container_hostname="127.0.0.1:1")
    pool.jobs = [job_ad("a"), job_ad("b", Owner="guest"), job_ad("c", "cms", Owner="guest")]
    assert len(due_pools()) == 1
    poll()
    assert pool.queries == [("127.0.0.1:1", "")]
    assert set(JobRow.objects.values_list("group__name", "count")) == {("atlas", 1), ("cms", 1)}
    assert not due_pools()
    let_pass(15)
    assert len(due_pools()) == 1


def test_a_groups_token_is_used_for_that_group_only(db, pool):
    add_group("atlas", htcondor_token="dummy-token")
    add_group("cms")
    poll()
    assert sorted(token for _, token in pool.queries) == ["", "dummy-token"]


def test_a_group_with_polling_off_or_no_host_is_left_alone(db, pool):
    add_group("imported", is_polled=False)
    add_group("new", htcondor_fqdn="")
    assert (list(due_pools()), poll(), pool.queries) == ([], [], [])


def test_the_jobs_of_a_silent_pool_are_kept_but_stop_counting(db, pool):
    def demand():
        return len(load_snapshot(int(timezone.now().timestamp())).groups[0].jobs)

    group = add_group()
    pool.jobs = [job_ad()]
    poll()
    pool.error = "The collector is down."
    poll()
    [failing] = Poll.objects.failing()
    assert (str(failing), failing.source, demand()) == ("HTCondor pool of atlas", group, 1)
    Poll.objects.update(succeeded_at=ago(minutes=11))
    assert (JobRow.objects.count(), demand()) == (1, 0)
    Poll.objects.update(succeeded_at=None)
    assert demand() == 0
    Group.objects.update(is_polled=False)
    assert (list(Poll.objects.failing()), demand()) == ([], 1)
