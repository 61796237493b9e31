from dataclasses import replace
from unittest.mock import ANY

import pytest

from cloudsched.clients.base import Account
from cloudsched.clients.ec2 import EC2Client, sealed_session
from cloudsched.domain.orders import BootOrder, Declined
from cloudsched.domain.readings import VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from portal.core.errors import Refusal
from tests.accounting.publishing.broker import make_identity
from tests.cloudsched.nova_stand_in import Nova, hang, reply

ACCOUNT = Account("amazon", "", "dummy-secret", 60, username="dummy-key", region="us-east-1")


@pytest.fixture
def account(moto):
    return replace(ACCOUNT, authurl=moto)


@pytest.fixture
def ec2(account):
    """The owner's own client, for making what the portal then reads."""
    owner = sealed_session().client(
        "ec2",
        account.region,
        endpoint_url=account.authurl,
        aws_access_key_id="dummy-key",
        aws_secret_access_key="dummy-secret",
    )
    yield owner
    for reservation in owner.describe_instances()["Reservations"]:
        owner.terminate_instances(InstanceIds=[vm["InstanceId"] for vm in reservation["Instances"]])


def tagged(kind, **tags):
    pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
    return {"TagSpecifications": [{"ResourceType": kind, "Tags": pairs}]}


def boot(ec2, **tags):
    started = ec2.run_instances(
        ImageId="ami-1",
        InstanceType="m5.large",
        MinCount=1,
        MaxCount=1,
        **tagged("instance", **tags),
    )
    return started["Instances"][0]["InstanceId"]


def test_instance_types_are_flavors_without_a_disk(account):
    flavors = EC2Client(account).flavors()
    assert flavors.items["m5.large"] == Flavor(
        "m5.large", "m5.large", cores=2, ram=8192, architectures="x86_64"
    )
    assert flavors.faults == []


def test_the_quota_is_left_to_the_operator(account):
    assert EC2Client(account).quota() == Quota()


def test_instances_are_active_in_error_or_gone(account, ec2):
    running = boot(ec2, Name="web", csv2="atlas--aws--7--a")
    stopped, terminated = boot(ec2, Name="stopped"), boot(ec2, Name="terminated")
    ec2.stop_instances(InstanceIds=[stopped])
    ec2.terminate_instances(InstanceIds=[terminated])
    fault = "Client.UserInitiatedShutdown: User initiated shutdown"
    assert EC2Client(account).vms().items == {
        running: VmReading("atlas--aws--7--a", "m5.large", "ACTIVE", dns_names=ANY),
        stopped: VmReading("stopped", "m5.large", "ERROR", dns_names=ANY, fault=fault),
    }


def xml(content):
    return reply(200, f"<Response>{content}</Response>".encode())


def in_turn(*replies):
    remaining = list(replies)
    return lambda request: remaining.pop(0)(request)


def spot_request(request_id, state):
    return (
        f"<item><spotInstanceRequestId>{request_id}</spotInstanceRequestId><state>{state}</state>"
        "<launchSpecification><instanceType>m5.large</instanceType></launchSpecification>"
        f"<tagSet><item><key>csv2</key><value>for-{request_id}</value></item></tagSet></item>"
    )


def instance(instance_id, more=""):
    return (
        f"<reservationSet><item><instancesSet><item><instanceId>{instance_id}</instanceId>{more}"
        "<instanceType>m5.large</instanceType><instanceState><name>pending</name></instanceState>"
        "</item></instancesSet></item></reservationSet>"
    )


@pytest.fixture
def endpoint():
    """Gives prepared replies, for what moto does not do: waiting requests, pages and faults."""
    with Nova() as stand_in:
        yield stand_in


def test_spot_requests_count_until_their_instances_are_listed_on_any_page(endpoint):
    states = {"sir-1": "open", "sir-2": "active", "sir-3": "cancelled"}
    requests = "".join(spot_request(*request) for request in states.items())
    endpoint.faults["/"] = in_turn(
        xml(f"<spotInstanceRequestSet>{requests}</spotInstanceRequestSet>"),
        xml(instance("i-1") + "<nextToken>more</nextToken>"),
        xml(instance("i-2", "<spotInstanceRequestId>sir-2</spotInstanceRequestId>")),
    )
    assert EC2Client(replace(ACCOUNT, authurl=endpoint.url)).vms().items == {
        "i-1": VmReading("", "m5.large", "BUILD"),
        "i-2": VmReading("for-sir-2", "m5.large", "BUILD", former_id="sir-2"),
        "sir-1": VmReading("for-sir-1", "m5.large", "BUILD"),
    }


@pytest.mark.parametrize(
    ("code", "is_certain"), [("InsufficientInstanceCapacity", True), ("InternalError", False)]
)
def test_a_500_leaves_a_boot_in_doubt_unless_it_is_for_lack_of_capacity(endpoint, code, is_certain):
    body = f"<Response><Errors><Error><Code>{code}</Code></Error></Errors></Response>"
    endpoint.faults["/"] = reply(500, body.encode())
    order = BootOrder("vm", "owner", "m5.large", "ami-1")
    with pytest.raises(Refusal, match=code) as refusal:
        EC2Client(replace(ACCOUNT, authurl=endpoint.url)).boot(order)
    assert isinstance(refusal.value, Declined) == is_certain


DENIED = b"<Response><Errors><Error><Code>AuthFailure</Code></Error></Errors></Response>"


@pytest.mark.parametrize("part", ["flavors", "vms"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (reply(401, DENIED), "AuthFailure"),
        (reply(200, b"<html><p>Maintenance</p></html>"), "has no list of"),
        (reply(200, b"not XML"), "Unable to parse"),
        (hang, "timeout"),
    ],
)
def test_a_fault_is_never_taken_for_an_empty_account(endpoint, part, fault, message):
    endpoint.faults["/"] = fault
    seconds = 0.1 if fault is hang else 5
    client = EC2Client(replace(ACCOUNT, authurl=endpoint.url, timeout_seconds=seconds))
    with pytest.raises(Refusal, match=message):
        getattr(client, part)()


def test_a_certificate_is_checked_with_the_clouds_own_bundle_only(monkeypatch, tmp_path):
    identity = make_identity(tmp_path, "ec2")
    for name in ("REQUESTS_CA_BUNDLE", "AWS_CA_BUNDLE"):
        monkeypatch.setenv(name, str(identity.certificate))
    with Nova().use_tls(identity) as endpoint:
        endpoint.faults["/"] = xml("<instanceTypeSet/>")
        account = replace(ACCOUNT, authurl=endpoint.url)
        with pytest.raises(Refusal, match="certificate verify failed"):
            EC2Client(account).flavors()
        trusting = EC2Client(replace(account, cacertificate=str(identity.certificate)))
        assert trusting.flavors().items == {}


def test_the_hosts_settings_play_no_part(endpoint, monkeypatch, tmp_path):
    endpoint.faults["/"] = xml("<instanceTypeSet/>")
    (tmp_path / "config").write_text("not a configuration file")
    with Nova() as other:
        for name in ("AWS_ENDPOINT_URL", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in (
            "AWS_PROFILE",
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
            "AWS_SESSION_TOKEN",
        ):
            monkeypatch.setenv(name, "from-the-host")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")  # would ask the metadata service
        monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
        sealed_session.cache_clear()
        assert EC2Client(replace(ACCOUNT, authurl=endpoint.url)).flavors().items == {}
    [request] = endpoint.requests
    assert "Credential=dummy-key/" in request.headers["Authorization"]
    assert "from-the-host" not in str(request.headers)
    assert other.requests == []
