"""What a poll of a cloud stores, and what it leaves alone."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cloudsched.domain.readings import CloudReading, Listing, VmReading
from cloudsched.models import VM, Cloud, Flavor, Poll
from cloudsched.polling.readings import store_cloud_reading
from cloudsched.snapshots.loading import load_snapshot
from portal.core.secrets import Secret
from tests.cloudsched.nova_stand_in import SECRET, flavor, reply, server
from tests.cloudsched.polling import add_cloud, ago, let_pass, poll

pytestmark = pytest.mark.postgresql

OWN = "atlas--nova--7--"


@pytest.fixture
def cloud(db, nova):
    return add_cloud(nova.url)


def states():
    return dict(VM.objects.values_list("vmid", "state"))


def outage():
    return load_snapshot(int(timezone.now().timestamp())).groups[0].clouds[0].outage


def test_a_poll_stores_the_quota_the_flavors_and_the_vms(cloud, nova, settings):
    settings.CLOUD_HOST_ID = "7"
    nova.servers = [
        server("building", OWN + "a", "BUILD"),
        server("active", OWN + "b"),
        server("off", OWN + "c", "SHUTOFF"),
        server("other portal", "atlas--nova--8--d"),
        server("web"),
    ]
    [outcome] = poll()
    assert str(outcome) == "atlas/nova: Read the quota, 2 flavors, 5 VMs."
    cloud.refresh_from_db()
    assert (cloud.quota_cores, cloud.quota_ram, cloud.quota_instances) == (20, None, 50)
    assert list(cloud.flavors.values_list("name", "cores")) == [("small", 2), ("large", 8)]
    assert set(VM.objects.values_list("vmid", "foreign", "state")) == {
        ("building", False, "starting"),
        ("active", False, "unregistered"),
        ("off", False, "error"),
        ("other portal", True, ""),
        ("web", True, ""),
    }


def test_a_poll_that_finds_nothing_new_writes_only_its_own_times(cloud, nova):
    nova.servers = [server("own", OWN + "a"), server("web")]
    poll()
    with CaptureQueriesContext(connection) as queries:
        poll()
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    others = [sql for sql in writes if not sql.startswith('UPDATE "cloudsched_poll"')]
    assert [sql.split(" = ")[0] for sql in others] == ['UPDATE "cloudsched_cloud" SET "polled_at"']


def test_the_queries_of_a_poll_do_not_grow_with_its_vms(cloud, django_assert_max_num_queries):
    for status in ("BUILD", "ACTIVE"):
        vms = {str(n): VmReading(f"{OWN}{n}", "small", status) for n in range(50)}
        with django_assert_max_num_queries(7):
            store_cloud_reading(cloud, CloudReading(vms=Listing(vms)), timezone.now())
    assert set(states().values()) == {"unregistered"}


def test_what_is_gone_renamed_or_resized_follows_the_cloud(cloud, nova):
    nova.flavors.append(flavor("old"))
    nova.servers = [server("a"), server("b")]
    poll()
    nova.flavors = [flavor("large", 16, id="id-new"), flavor("tiny", id="id-small")]
    nova.servers = [server("b")]
    poll()
    assert set(Flavor.objects.values_list("name", "flavor_id", "cores")) == {
        ("large", "id-new", 16),
        ("tiny", "id-small", 2),
    }
    assert list(states()) == ["b"]


def test_since_moves_only_with_the_state(cloud, nova):
    nova.servers = [server("a", OWN + "a", "BUILD"), server("b", OWN + "b", "BUILD")]
    poll()
    VM.objects.update(since=(earlier := ago(hours=1)))
    nova.servers[0]["status"] = "ACTIVE"
    poll()
    assert [vm.since == earlier for vm in VM.objects.all()] == [False, True]


def test_a_poll_keeps_what_only_the_portal_knows(cloud, nova):
    known = {"target_alias": "big", "keep_alive": 900, "ran_job": True, "updater": "scheduler"}
    VM.objects.create(cloud=cloud, vmid="marked", state="retiring", **known)
    VM.objects.create(cloud=cloud, vmid="manual", state="manual")
    VM.objects.create(cloud=cloud, vmid="imported", state="running")
    nova.servers = [server(vmid, OWN + vmid) for vmid in states()]
    poll()
    assert states() == {"marked": "retiring", "manual": "manual", "imported": "running"}
    assert VM.objects.values(*known).get(vmid="marked") == known


def test_a_reported_vm_waits_ten_minutes_for_the_cloud_to_list_it(cloud):
    for minutes in (9, 11):
        VM.objects.create(
            cloud=cloud, vmid=minutes, state="starting", reported_at=ago(minutes=minutes)
        )
    poll()
    assert states() == {"9": "starting"}


def test_a_reported_vm_is_own_by_any_name_and_goes_once_it_has_been_seen(cloud, nova):
    VM.objects.create(cloud=cloud, vmid="a", state="starting", reported_at=timezone.now())
    nova.servers = [server("a", "any name")]
    poll()
    assert states() == {"a": "unregistered"}
    nova.servers = []
    poll()
    assert states() == {}


@pytest.mark.parametrize("instance_was_seen_first", [False, True])
def test_a_spot_request_becomes_its_instance(cloud, instance_was_seen_first):
    if instance_was_seen_first:
        VM.objects.create(cloud=cloud, vmid="i-1", foreign=True)
    VM.objects.create(
        cloud=cloud, vmid="sir-1", state="starting", target_alias="big", reported_at=timezone.now()
    )
    vms = Listing({"i-1": VmReading("", "small", "ACTIVE", former_id="sir-1")})
    store_cloud_reading(cloud, CloudReading(vms=vms), timezone.now())
    assert list(VM.objects.values_list("vmid", "target_alias")) == [("i-1", "big")]


def test_what_is_set_aside_keeps_its_stored_row(cloud, nova):
    nova.servers = [server("in a cell that is down", OWN + "a"), server("deleted")]
    poll()
    nova.servers = [{"id": "in a cell that is down", "status": "UNKNOWN"}]
    nova.flavors[0]["vcpus"] = 0
    poll()
    assert states() == {"in a cell that is down": "unregistered"}
    assert Flavor.objects.get(name="small").cores == 2
    record = Poll.objects.get()
    assert record.state == "partly read"
    assert "flavor id-small: vcpus: Input should be greater than or equal to 1" in record.set_aside


def test_nothing_is_removed_while_an_item_has_no_id(cloud, nova):
    nova.servers = [server("a")]
    poll()
    nova.servers = [{"name": "a"}] * 60
    poll()
    assert list(states()) == ["a"]
    assert Poll.objects.get().set_aside[50:] == ["10 more vms are not shown."]


def test_a_partial_poll_stores_nothing_and_says_why(cloud, nova):
    nova.servers = [server("a")]
    poll()
    good = Poll.objects.get().succeeded_at
    nova.limits["maxTotalCores"] = 99
    nova.servers = [server("b"), server("c"), server("d")]
    nova.faults["servers/detail?marker"] = reply(500, {"fault": {"message": "Cell\0 is down"}})
    poll()
    cloud.refresh_from_db()
    assert (list(states()), cloud.quota_cores, cloud.polled_at) == (["a"], 20, good)
    [failing] = Poll.objects.failing()
    assert (failing.source, failing.succeeded_at) == (cloud, good)
    assert "Cell\\x00 is down" in failing.error

    nova.faults.clear()
    poll()
    assert (Poll.objects.get().error, list(Poll.objects.failing())) == ("", [])


def test_an_error_that_quotes_the_password_is_stored_without_it(db, nova, caplog):
    password = 'dummy "pässword"'
    add_cloud(nova.url, password=password)
    quoted = f"Bad request {password} in {json.dumps(password)}" + "!" * 1000
    nova.faults["/v3/auth"] = reply(400, {"error": {"message": quoted}})
    poll()
    error = Poll.objects.get().error
    assert error.startswith('Keystone refused the login: Bad request [secret] in "[secret]"')
    assert len(error) == 500
    assert "ssword" not in caplog.text


def test_a_reply_that_breaks_the_library_is_a_failed_poll(cloud, nova):
    nova.faults["/v3/auth"] = reply(201, {"token": {"catalog": 7}})
    [outcome] = poll()
    assert not outcome.succeeded
    assert Poll.objects.get().error.startswith("The reply could not be read.")


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({"password": "", "username": ""}, "Enter the cloud's username, password."),
        ({"authurl": ""}, "Enter the cloud's address."),
        ({"application_credential_id": "a"}, "Enter the cloud's application credential secret."),
        ({"cloud_type": "amazon"}, "Enter the cloud's region."),
        ({"cloud_type": "azure"}, "Only clouds of type openstack or amazon can be polled."),
        ({"password": Secret("under another key")}, "A stored secret was encrypted with a key"),
    ],
)
def test_a_cloud_that_lacks_a_setting_is_not_contacted(db, nova, values, error):
    add_cloud(nova.url, **values)
    poll()
    assert Poll.objects.get().error.startswith(error)
    assert nova.requests == []


def test_an_application_credential_is_preferred_to_a_password(db, nova):
    credential = {"application_credential_id": "a", "application_credential_secret": SECRET}
    add_cloud(nova.url, password="wrong", **credential)
    assert poll()[0].succeeded


def test_a_cloud_offers_flavors_only_while_its_data_is_fresh(cloud):
    assert outage() == "The cloud has not been polled yet."
    poll()
    let_pass(590)
    assert outage() == ""
    let_pass(20)
    assert outage().startswith("The cloud has had no good poll since 20")
    Cloud.objects.update(is_polled=False)
    assert outage() == ""
