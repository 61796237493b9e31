import json

import pytest
from django.core.management import CommandError, call_command

from tests.cloudsched.examples import NOW, cloud, file_of, group, vms

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(capsys):
    def output(*args):
        call_command(*map(str, args))
        return capsys.readouterr().out

    return output


@pytest.fixture
def snapshot(tmp_path):
    path = tmp_path / "site.json"
    path.write_bytes(
        file_of(group("a", cloud(cores_ctl=99, vms=vms(1, "error")), jobs=[{"count": 3}]))
    )
    return path


def test_an_imported_snapshot_is_viewed_as_of_any_time(run, snapshot):
    assert "VMs: 1, jobs: 3" in run("cloud_import", snapshot)

    def idle(at):
        return json.loads(run("cloud_view", "idle_vms", "--at", at, "--format", "json"))

    assert (idle(NOW + 300), idle(NOW + 301)[0]["age"]) == ([], 301)
    assert run("cloud_view", "view_resource_contention").split()[:2] == ["authurl", "VMs"]


def test_the_timeouts_are_settings(run, snapshot, settings):
    settings.CLOUD_VM_TIMEOUTS = settings.CLOUD_VM_TIMEOUTS | {"error_delay": 10}
    run("cloud_import", snapshot)
    lines = json.loads(run("cloud_plan", "--at", NOW + 11, "--format", "json"))
    assert [(line["action"], line["count"]) for line in lines] == [("boot", 2), ("retire", 1)]


def test_a_bad_or_missing_file_is_refused_by_name(run, snapshot):
    snapshot.write_text('{"groups": 1}')
    with pytest.raises(CommandError, match=r"site\.json: groups: It must be a valid list"):
        run("cloud_import", snapshot)
    with pytest.raises(CommandError, match=r"absent\.json: No such file"):
        run("cloud_import", snapshot.with_name("absent.json"))


def test_a_time_in_milliseconds_is_refused(run):
    with pytest.raises(CommandError, match="not a time in seconds"):
        run("cloud_plan", "--at", NOW * 1000)
