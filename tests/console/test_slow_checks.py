"""A page repeats a slow check only if someone has done something, or its last run is old."""

import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F

from accounting.tasks.ingest import update_summaries
from crr.models import Resource
from portal.console import tasks
from portal.console.models import Finding, SlowCheck
from portal.console.services import slow_checks
from portal.console.services.findings import find
from portal.core.actor import Channel, acting

pytestmark = pytest.mark.postgresql


@pytest.fixture
def shown(admin_client, farm, run_jobs, monkeypatch):
    """Gives whether the dashboard has a finding on a VO, which is then mended with no trace."""
    monkeypatch.setattr(slow_checks, "SLOW", timedelta(0))
    run_jobs(vo="cms")
    [finding] = (each for each in find() if each.subject == "cms")

    def shown():
        admin_client.get("/admin/")
        return Finding.objects.filter(key=finding.key).exists()

    assert shown()
    Resource.objects.update(assigned_vos=["atlas", "cms"])
    assert shown()
    return shown


def test_a_page_that_repeats_no_check_has_what_the_checks_found(admin_client, shown):
    Resource.objects.update(assigned_vos=["atlas"])
    assert shown()
    assert {row.key for row in Finding.objects.all()} == {row.key for row in find()}


def test_an_edit_has_them_run_again(shown, farm):
    farm.assigned_vos = ["cms", "atlas"]
    farm.save()
    assert not shown()


def test_so_does_any_request_that_may_change_something(shown, admin_client):
    admin_client.post("/admin/")
    assert not shown()


def test_a_stranger_cannot_make_them_run(shown, client):
    client.post("/admin/login/")
    assert shown()


def test_a_command_has_them_run_again(shown):
    call_command("accounting_pending", stdout=io.StringIO(), stderr=io.StringIO())
    assert not shown()


def test_so_does_the_end_of_work_that_an_operator_asked_for(shown, admin_user, site, run_tasks):
    with acting(Channel.ADMIN, lambda: admin_user):
        update_summaries.request(site)
    assert shown()
    run_tasks()
    assert not shown()


@pytest.mark.parametrize("minutes", [-2, 2])
def test_so_does_time_or_a_clock_that_is_set_back(shown, minutes):
    shift = timedelta(minutes=minutes)
    SlowCheck.objects.update(began_at=F("began_at") + shift, asked_for_at=F("asked_for_at") + shift)
    assert not shown()


def test_the_schedule_runs_them_all(shown, run_tasks):
    tasks.check.request()
    run_tasks()
    assert not Finding.objects.filter(subject="cms").exists()


def test_a_check_that_has_become_quick_runs_every_time(shown, monkeypatch, run_tasks):
    monkeypatch.setattr(slow_checks, "SLOW", timedelta.max)
    tasks.check.request()
    run_tasks()
    assert not SlowCheck.objects.exists()
