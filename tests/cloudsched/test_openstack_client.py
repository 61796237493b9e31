from dataclasses import replace

import pytest

from cloudsched.clients import replies
from cloudsched.clients.base import Account, guarded
from cloudsched.clients.openstack import OpenStackClient
from cloudsched.domain.readings import VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from portal.core.errors import Refusal
from tests.accounting.publishing.broker import make_identity
from tests.cloudsched.nova_stand_in import SECRET, Nova, flavor, hang, reply, server, trickle


def client(nova, **changes):
    account = Account("openstack", nova.url, SECRET, 5, username="robot", project="grid")
    return OpenStackClient(replace(account, **changes))


def test_disk_includes_the_ephemeral_disk_and_swap_is_rounded_down_to_gb(nova):
    nova.flavors = [
        flavor("a", swap=""),
        flavor("b", swap=2047, **{"OS-FLV-EXT-DATA:ephemeral": 5}),
    ]
    assert list(client(nova).flavors().items.values()) == [
        Flavor("id-a", "a", 2, 4096, disk=20, swap=0),
        Flavor("id-b", "b", 2, 4096, disk=25, swap=1),
    ]


def test_a_quota_of_minus_one_is_no_limit_and_zero_is_one(nova):
    nova.limits["maxTotalInstances"] = 0
    assert client(nova).quota() == Quota(cores=20, ram=None, instances=0)


@pytest.mark.parametrize("count", [0, 1, 2, 4, 5])
def test_every_page_is_read(nova, count):
    nova.servers = [server(f"vm{number}") for number in range(count)]
    assert client(nova).vms().items == {
        f"vm{number}": VmReading(f"vm{number}", "small", "ACTIVE", 2, 4096)
        for number in range(count)
    }


@pytest.mark.parametrize("path", ["", "/", "/v3", "/v3/"])
def test_the_address_may_have_keystones_version_or_not(nova, path):
    assert client(nova, authurl=nova.url + path).quota().cores == 20


def test_a_password_logs_in_to_the_project_in_the_given_domains(nova):
    client(nova, user_domain_name="people", project_domain_id="d1").quota()
    user = {"name": "robot", "password": SECRET, "domain": {"name": "people"}}
    assert nova.logins == [
        {
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": {"name": "grid", "domain": {"id": "d1"}}},
        }
    ]


def test_an_application_credential_logs_in_without_a_scope(nova):
    client(nova, application_credential_id="abc").quota()
    credential = {"application_credential": {"id": "abc", "secret": SECRET}}
    assert nova.logins == [{"identity": {"methods": ["application_credential"], **credential}}]


def test_the_token_is_kept_until_it_is_refused(nova):
    openstack = client(nova)
    openstack.quota()
    openstack.quota()
    assert len(nova.logins) == 1
    nova.token = "second-token"
    assert openstack.quota().cores == 20
    assert len(nova.logins) == 2


@pytest.mark.parametrize(("offered", "asked"), [("2.100", "2.69"), ("2.53", "2.53")])
def test_the_best_microversion_on_offer_is_used(nova, offered, asked):
    nova.microversion = offered
    client(nova).vms()
    assert nova.requests[-1].headers["OpenStack-API-Version"] == f"compute {asked}"


def test_a_nova_too_old_to_give_sizes_is_refused(nova):
    nova.microversion = "2.9"
    with pytest.raises(Refusal, match=r"microversion 2\.47"):
        client(nova).vms()


def test_the_hosts_settings_play_no_part(nova, monkeypatch, tmp_path):
    with Nova() as other:
        (tmp_path / "netrc").write_text("machine 127.0.0.1 login host password dummy")
        (tmp_path / "clouds.yaml").write_text("not: [yaml")
        for name in ("OS_AUTH_URL", "OS_COMPUTE_ENDPOINT_OVERRIDE", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", str(tmp_path / "clouds.yaml"))
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        assert client(nova).quota().cores == 20
    assert other.requests == []
    assert not any("Authorization" in request.headers for request in nova.requests)


def test_a_certificate_is_checked_with_the_clouds_own_bundle_only(monkeypatch, tmp_path):
    identity = make_identity(tmp_path, "keystone")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(identity.certificate))
    with Nova().use_tls(identity) as nova:
        with pytest.raises(Refusal, match="certificate verify failed"):
            client(nova).quota()
        assert nova.logins == []
        assert client(nova, cacertificate=str(identity.certificate)).quota().cores == 20


def test_flavors_that_make_no_sense_are_set_aside_with_place_and_cause(nova):
    nova.flavors = [
        flavor("good"),
        flavor("empty", vcpus=0),
        flavor("good", id="twin"),
        flavor("good"),
        flavor("nul\0", id="nul"),
        flavor("half\ud800", id="half"),
        "text",
    ]
    flavors = client(nova).flavors()
    assert list(flavors.items) == ["id-good"]
    assert [fault.split(": ")[:2] for fault in flavors.faults] == [
        ["flavor id-empty", "vcpus"],
        ["flavor id-good", "it is listed twice; the first counts"],
        ["flavor nul", "name"],
        ["flavor half", "name"],
        ["flavor number 7", "it has no usable id"],
        ["flavor twin", "flavor id-good has the name good too"],
    ]


def test_a_server_counts_whatever_it_is_called(nova):
    nova.servers = [server("a", name="nul\0\ud800" + "x" * 300)]
    assert client(nova).vms().items["a"].name == "nul\ufffd\ufffd" + "x" * 250


def linked(marker, *servers):
    links = [{"rel": "next", "href": f"/servers?marker={marker}"}]
    return reply(200, {"servers": servers, "servers_links": links})


@pytest.mark.parametrize(
    ("path", "fault", "message"),
    [
        ("/v3/auth", reply(401, {}), "Keystone refused the login"),
        ("/v3/auth", reply(200, b"<html>"), "Invalid response"),
        ("/v3/auth", hang, "timed out"),
        ("/v2.1", reply(503, b"down"), "compute"),
        ("marker=2", reply(500, {"computeFault": {"message": "Cell is down"}}), "Cell is down"),
        ("marker=2", reply(429, {}), "429"),
        ("marker=2", reply(200, b'{"servers": ['), "not JSON"),
        ("marker=2", reply(200, {}), "no list of servers"),
        ("marker=2", reply(200, {"servers": [], "servers_links": [7]}), "servers_links"),
        ("marker=2", linked(2, server("c")), "never end"),
        ("marker=2", linked(3), "never end"),
        ("marker=2", hang, "timed out"),
    ],
)
def test_a_fault_on_any_page_fails_the_whole_listing(nova, path, fault, message):
    nova.servers = [server("a"), server("b"), server("c")]
    nova.faults[path] = fault
    with pytest.raises(Refusal, match=message):
        client(nova, timeout_seconds=0.5 if fault is hang else 5).vms()


def test_a_reply_that_trickles_in_is_given_up(nova):
    nova.faults["/limits"] = trickle
    with pytest.raises(Refusal, match=r"not complete after 0\.3 seconds"):
        guarded(client(nova).quota, seconds=0.3, secret="")


def test_limits_that_make_no_sense_are_refused(nova):
    nova.limits["maxTotalCores"] = "many"
    with pytest.raises(Refusal, match="maxTotalCores"):
        client(nova).quota()


def test_an_unknown_region_is_named(nova):
    with pytest.raises(Refusal, match="in two region"):
        client(nova, region="two").quota()


def test_a_listing_past_the_limit_is_refused(nova, monkeypatch):
    monkeypatch.setattr(replies, "MAX_ITEMS", 2)
    nova.servers = [server("a"), server("b"), server("c")]
    with pytest.raises(Refusal, match="more than 2 servers"):
        client(nova).vms()
