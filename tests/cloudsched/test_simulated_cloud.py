"""The demo's cloud, which exists only in a file."""

from types import SimpleNamespace

from cloudsched.clients import simulated
from cloudsched.models import Group, VMLife
from portal.console.demo.cloud import load


def test_the_demos_vms_are_booted_run_jobs_and_are_deleted(world, monkeypatch):
    monkeypatch.setattr(simulated, "time", SimpleNamespace(time=lambda: world.time))
    Group.objects.all().delete()
    load()
    for _ in range(12):
        world.step(40)
    lives = VMLife.objects.all()
    assert [(life.state, bool(life.busy_seconds and life.drains)) for life in lives] == [
        ("gone", True)
    ] * 4
