"""When polls run, and that none holds up another."""

import threading
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from cloudsched.models import VM, Cloud, Poll
from cloudsched.polling import polls
from cloudsched.polling.polls import due_clouds
from cloudsched.tasks import poll_cloud
from portal.core.background.sweep import create_schedules, sweep
from portal.core.models import TaskRun
from tests.cloudsched.nova_stand_in import Nova, flavor, reply, server
from tests.cloudsched.polling import add_cloud, let_pass, poll
from tests.processes import wait_until

pytestmark = pytest.mark.postgresql


@pytest.fixture
def tick(run_tasks, monkeypatch):
    """What beat and a patient worker do once the given time has passed."""
    monkeypatch.setattr(polls, "PATIENCE_SECONDS", 60)

    def run(seconds):
        let_pass(seconds)
        for cloud in due_clouds():
            poll_cloud.request(cloud)
        return run_tasks()

    return run


def test_beat_asks_for_one_run_for_each_polled_cloud(db, nova):
    add_cloud(nova.url, "on")
    add_cloud(nova.url, "disabled", enabled=False)
    add_cloud(nova.url, "imported", is_polled=False)
    create_schedules()
    sweep()
    runs = TaskRun.objects.filter(task__startswith="cloudsched.poll")
    assert sorted(run.subject for run in runs) == ["atlas/disabled", "atlas/on"]


def test_each_part_is_read_at_its_own_interval(nova, tick):
    add_cloud(nova.url)
    assert [[run.result for run in tick(seconds)] for seconds in (0, 10, 20, 30, 240)] == [
        ["Read the quota, 2 flavors, 0 VMs."],
        [],
        ["Read the quota."],
        ["Read the quota, 0 VMs."],
        ["Read the quota, 2 flavors, 0 VMs."],
    ]


def test_a_failure_fails_the_run(nova, tick):
    add_cloud(nova.url, password="wrong")
    [run] = tick(0)
    assert run.status == "failed"
    assert run.result.startswith("Keystone refused the login")


def test_a_failing_cloud_is_tried_ever_less_often(db, nova):
    add_cloud(nova.url, password="wrong")
    pauses = []
    for _ in range(5):
        poll()
        pauses.append((Poll.objects.get().due_at - timezone.now()).total_seconds())
    assert pauses == pytest.approx([15, 30, 60, 120, 120], abs=5)


def test_a_poll_whose_worker_died_is_due_again_after_its_deadline(db, nova):
    cloud = add_cloud(nova.url)
    polls._start(cloud, everything=True).reply.result()
    assert not due_clouds()
    let_pass(126)
    assert list(due_clouds()) == [cloud]


def test_a_late_reply_does_not_undo_a_newer_one(db, nova):
    late = polls._start(add_cloud(nova.url), everything=True)
    late.reply.result()
    nova.servers = [server("new")]
    poll()
    late.finish()
    assert VM.objects.get().vmid == "new"


def test_a_late_reply_does_not_undo_an_import(db, nova):
    late = polls._start(add_cloud(nova.url), everything=True)
    Cloud.objects.update(is_polled=False, quota_cores=7)
    late.finish()
    assert Cloud.objects.get().quota_cores == 7


@pytest.mark.django_db(transaction=True)
def test_hung_clouds_do_not_hold_the_only_slot_of_a_worker(nova, run_tasks, monkeypatch):
    monkeypatch.setattr(polls, "PATIENCE_SECONDS", 0.01)
    release = threading.Event()
    with Nova() as hung:
        hung.faults["/v3/auth"] = lambda request: release.wait() and reply(503, {})(request)
        for cloud in [*(add_cloud(hung.url, name) for name in "abc"), add_cloud(nova.url, "good")]:
            poll_cloud.request(cloud)
        assert len(run_tasks()) == 4
        wait_until(lambda: Poll.objects.get(cloud__name="good").succeeded_at)
        assert (list(Poll.objects.failing()), list(due_clouds())) == ([], [])
        release.set()
        wait_until(lambda: Poll.objects.failing().count() == 3)


def test_the_command_reports_each_cloud_and_fails_if_any_did(db, nova):
    nova.flavors.append(flavor("empty", vcpus=0))
    output, warnings = StringIO(), StringIO()
    add_cloud(nova.url, "locked", password="wrong")
    add_cloud(nova.url)
    with pytest.raises(CommandError, match="atlas/locked: Keystone refused the login"):
        call_command("cloud_poll", stdout=output, stderr=warnings)
    assert output.getvalue() == "atlas/nova: Read the quota, 2 flavors, 0 VMs.\n"
    assert "atlas/nova: set aside flavor id-empty: vcpus" in warnings.getvalue()


def test_the_command_can_keep_to_one_group(db, nova):
    add_cloud(nova.url, group="atlas")
    add_cloud(nova.url, group="cms")
    call_command("cloud_poll", "--group", "cms", stdout=StringIO())
    assert str(Poll.objects.get()) == "cms/nova"
    with pytest.raises(CommandError, match="no cloud group lhcb"):
        call_command("cloud_poll", "--group", "lhcb")


def test_a_poll_is_due_after_a_clock_that_ran_fast_is_corrected(nova, tick):
    add_cloud(nova.url)
    tick(0)
    assert [run.result for run in tick(-365 * 86_400)] == ["Read the quota, 2 flavors, 0 VMs."]
