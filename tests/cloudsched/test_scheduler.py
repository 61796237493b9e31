"""A scheduler's cycle through the API: plan, launch, report."""

import base64
import gzip

import pytest

from cloudsched.models import VM, Cloud, Group
from cloudsched.views.domain.rows import Launch
from portal.core.models import Change
from tests.cloudsched.examples import SHARED, cloud, group, store, vms

pytestmark = pytest.mark.postgresql

API = "/api/v1/cloud/"
NORTH = {"group_name": "atlas", "cloud_name": "north"}


@pytest.fixture
def scheduler(api_as, make_user):
    listed = vms(1, "idle", since=5) + vms(1, "error", since=5) + vms(1, "manual")
    north = cloud(
        **SHARED,
        cores_ctl=12,
        vms=[*listed, {"id": "squid", "foreign": True}],
        metadata=[{"name": "base.yaml", "content": "of the cloud", "priority": -1}],
    )
    atlas = group(
        "atlas",
        north,
        aliases={"near": ["north"]},
        jobs=[{"count": 3, "target_alias": "near", "keep_alive": 60}],
        metadata=[{"name": "base.yaml", "content": "{{ jinja }}"}],
    )
    store(atlas, group("belle"))
    Cloud.objects.update(password="hunter2")
    Group.objects.update(worker_key="KEY\n")
    return api_as(make_user("scheduler"))


def launches():
    return Change.objects.filter(action=Change.Action.ACCESS)


def test_a_boot_line_gives_the_whole_row_with_its_secrets_and_is_recorded(scheduler):
    line = scheduler.get(f"{API}plan/").json()[0]

    reply = scheduler.post(f"{API}launch/", line)

    row = reply.json()
    assert list(row) == list(Launch.__annotations__)
    assert (row["flavor_id"], row["password"], row["worker_cert"]) == ("1", "hunter2", None)
    assert gzip.decompress(base64.b64decode(row["worker_key"])) == b"KEY\n"
    assert [file["content"] for file in row["metadata"]] == ["of the cloud", "{{ jinja }}"]
    assert reply["Cache-Control"] == "no-store"
    [entry] = launches()
    assert (entry.actor_name, entry.object_repr) == ("operator1", "atlas/north")
    assert "hunter2" not in str(entry.changes)


@pytest.mark.parametrize(
    ("flavor", "status", "words"), [("large", 409, "cores control"), ("huge", 400, "no flavor")]
)
def test_a_launch_that_is_refused_says_why_and_is_recorded_too(scheduler, flavor, status, words):
    reply = scheduler.post(f"{API}launch/", NORTH | {"flavor": flavor})
    assert reply.status_code == status
    assert words in reply.json()["detail"]
    assert "refused" in str(launches().get().changes)


def test_launching_needs_its_own_permission_on_that_group(scheduler, api_as, make_user):
    def status(user, **token):
        return api_as(user, **token).post(f"{API}launch/", NORTH | {"flavor": "small"}).status_code

    assert status(make_user("cloud operator")) == 403
    assert status(make_user("scheduler"), is_read_only=True) == 403
    assert status(make_user("scheduler", only=Group.objects.filter(name="belle"))) == 400
    assert status(make_user("scheduler", only=Group.objects.filter(name="atlas"))) == 200


def test_what_is_reported_is_not_asked_for_again_however_often_it_is_sent(scheduler):
    boot, *retire = scheduler.get(f"{API}plan/").json()
    booted = [boot | {"vmid": f"new-{n}"} for n in range(boot["count"])]
    report = {"booted": booted, "retired": retire}

    first = scheduler.post(f"{API}report/", report).json()
    stored = list(VM.objects.values())
    second = scheduler.post(f"{API}report/", report).json()

    assert (first["booted"], first["retired"], second["booted"], second["retired"]) == (2, 2, 0, 0)
    assert list(VM.objects.values()) == stored
    assert scheduler.get(f"{API}plan/").json() == []
    new = VM.objects.get(vmid="new-0")
    assert (new.state, new.flavor, new.target_alias, new.keep_alive) == (
        "starting",
        "small",
        "near",
        60,
    )
    assert new.reported_at
    marked = VM.objects.filter(updater="operator1")
    assert sorted(marked.values_list("state", flat=True)) == ["error", "retiring"]


def test_a_vm_that_a_poll_saw_first_keeps_its_state_and_gains_its_alias(scheduler):
    entry = NORTH | {"vmid": "idle-0", "flavor": "small", "target_alias": "near"}
    scheduler.post(f"{API}report/", {"booted": [entry]})
    vm = VM.objects.get(vmid="idle-0")
    assert (vm.state, vm.target_alias) == ("idle", "near")


def test_manual_foreign_and_vanished_vms_are_never_marked(scheduler):
    retired = [NORTH | {"vmid": vmid} for vmid in ("manual-0", "squid", "gone")]
    receipt = scheduler.post(f"{API}report/", {"retired": retired}).json()
    assert (receipt["retired"], len(receipt["ignored"])) == (0, 3)
    assert not VM.objects.exclude(updater="")


@pytest.mark.parametrize("fault", [{"flavor": "huge"}, {"cloud_name": "south"}, {"vmid": ""}])
def test_a_report_with_a_fault_stores_nothing(scheduler, fault):
    sound = NORTH | {"vmid": "new", "flavor": "small"}
    reply = scheduler.post(f"{API}report/", {"booted": [sound, sound | {"vmid": "b"} | fault]})
    assert reply.status_code == 400
    assert not VM.objects.filter(vmid="new")
