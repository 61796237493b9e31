"""Boots and deletes through the real clients: on moto, and on the stand-in for Nova."""

import base64
import json
import threading
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from moto.core import DEFAULT_ACCOUNT_ID
from moto.ec2.models import ec2_backends

from cloudsched.clients.ads import PoolAds
from cloudsched.clients.ec2 import sealed_session
from cloudsched.domain.snapshot import Job
from cloudsched.models import VM, Cloud, Group, JobRow, Poll, VMLife
from cloudsched.polling.domain.timetable import CLOUD_INTERVALS
from cloudsched.polling.readings import store_pool_reading
from cloudsched.scheduling import orders
from cloudsched.scheduling.cycle import start_cycle
from tests.cloudsched.nova_stand_in import SECRET, Nova, reply
from tests.cloudsched.polling import add_cloud, poll
from tests.cloudsched.test_user_data import parts_of
from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql


def schedule(jobs=1, **defaults):
    Group.objects.update(is_scheduled=True, default_image="image-1", **defaults)
    for group in Group.objects.all():
        group.add_join_file()
        JobRow.of(Job(count=jobs, request_cpus=2), group).save()
    poll()


def cycle():
    return [str(deed) for deed in start_cycle().finish()]


@pytest.fixture
def ec2(moto):
    """A region of its own, so that other tests' instances are not in it."""
    keys = {"aws_access_key_id": "dummy-key", "aws_secret_access_key": SECRET}
    return sealed_session().client("ec2", "eu-north-1", endpoint_url=moto, **keys)


@pytest.fixture
def aws(db, moto, monkeypatch):
    monkeypatch.delitem(CLOUD_INTERVALS["amazon"], "flavors")  # moto takes seconds to list them
    cloud = add_cloud(
        moto, "aws", cloud_type="amazon", region="eu-north-1", quota_instances=7, cores_ctl=8
    )
    cloud.flavors.create(name="m5.large", flavor_id="m5.large", cores=2, ram=8192)
    return cloud


def test_a_spot_instance_is_booted_on_ec2_by_names_and_is_deleted(aws, ec2):
    vpc = ec2.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.1.0.0/24")["Subnet"]["SubnetId"]
    ec2.create_tags(Resources=[subnet], Tags=[{"Key": "Name", "Value": "workers"}])
    firewall = ec2.create_security_group(GroupName="condor", Description="-", VpcId=vpc)["GroupId"]
    ec2.create_key_pair(KeyName="operations")
    image = ec2.register_image(Name="alma9", RootDeviceName="/dev/sda1")["ImageId"]
    Cloud.objects.update(
        default_image="alma9", spot_price=0.1, vm_boot_volume='{"GBs_per_core": 20}'
    )
    schedule(
        default_network="workers", default_keyname="operations", default_security_groups="condor"
    )
    call_command("cloud_cycle", stdout=StringIO())

    vm = VM.objects.get()
    [instance] = ec2.describe_instances(InstanceIds=[vm.vmid])["Reservations"][0]["Instances"]
    keys = "ImageId", "SubnetId", "KeyName", "InstanceLifecycle"
    assert [instance[key] for key in keys] == [image, subnet, "operations", "spot"]
    assert [group["GroupId"] for group in instance["SecurityGroups"]] == [firewall]
    assert {t["Key"]: t["Value"] for t in instance["Tags"]} == {
        "Name": vm.name,
        "csv2": "atlas--aws--0",
    }
    volume = instance["BlockDeviceMappings"][0]["Ebs"]["VolumeId"]
    assert ec2.describe_volumes(VolumeIds=[volume])["Volumes"][0]["Size"] == 40
    given = ec2.describe_instance_attribute(InstanceId=vm.vmid, Attribute="userData")["UserData"]
    assert vm.name in parts_of(base64.b64decode(given["Value"]))["join-pool.yaml.j2"][1]

    poll()
    assert (cycle(), Cloud.objects.get().quota_instances) == ([], 7)
    JobRow.objects.all().delete()
    orders.kill([vm])
    cycle()
    poll()
    cycle()
    assert (VMLife.objects.get().state, VM.objects.count()) == ("gone", 0)


def boot_on_ec2(ec2, name, architecture="x86_64", **settings):
    image = ec2.register_image(Name=name, RootDeviceName="/dev/sda1")["ImageId"]
    # moto ignores the request's Architecture.
    ec2_backends[DEFAULT_ACCOUNT_ID][ec2.meta.region_name].amis[image].architecture = architecture
    Cloud.objects.update(default_image=image, **settings)
    schedule()
    cycle()
    [reservation] = ec2.describe_instances(InstanceIds=[VM.objects.get().vmid])["Reservations"]
    return reservation["Instances"][0]


@pytest.mark.parametrize(
    ("architecture", "flavor"), [("x86_64", "m5.large"), ("arm64", "c6g.large")]
)
def test_ec2_is_asked_for_a_type_that_runs_the_image_and_a_bid_of_0_is_none(
    aws, ec2, architecture, flavor
):
    aws.flavors.update(architectures="x86_64")
    for name, kind in {"c6g.large": "arm64", "mac1.metal": "x86_64_mac"}.items():
        aws.flavors.create(name=name, flavor_id=name, cores=2, ram=4096, architectures=kind)
    instance = boot_on_ec2(ec2, f"alma9-{architecture}", architecture, spot_price=0)
    ec2.terminate_instances(InstanceIds=[instance["InstanceId"]])
    assert (instance["InstanceType"], instance.get("InstanceLifecycle")) == (flavor, None)


def test_an_instance_that_ec2_ends_at_launch_is_a_failed_boot_in_its_words(aws, ec2):
    ec2.terminate_instances(InstanceIds=[boot_on_ec2(ec2, "short-lived")["InstanceId"]])
    poll()
    assert (cycle(), VMLife.objects.get().state) == ([], "failed")
    assert "Client.UserInitiatedShutdown" in Cloud.objects.get().boot_error


def test_cloudschedulers_instance_is_own_by_its_tag_and_matched_by_its_dns_name(aws, ec2):
    tags = [{"ResourceType": "instance", "Tags": [{"Key": "csv2", "Value": "atlas--aws--7"}]}]
    size = {"ImageId": "ami-1", "InstanceType": "m5.large", "MinCount": 1, "MaxCount": 1}
    [instance] = ec2.run_instances(TagSpecifications=tags, **size)["Instances"]
    poll()
    ec2.terminate_instances(InstanceIds=[instance["InstanceId"]])
    slot = {"Name": "slot1_1", "Machine": instance["PrivateDnsName"], "SlotType": "Dynamic"}
    ads = PoolAds([], [slot | {"group_name": "atlas", "cloud_name": "aws"}], [])
    store_pool_reading(aws.group, ads.read("atlas"))
    assert VM.objects.values_list("foreign", "state").get() == (False, "running")


def test_nova_is_asked_for_all_that_the_settings_name(db, nova):
    add_cloud(nova.url, vm_boot_volume='{"GBs": 20, "GBs_per_core": 5}')
    schedule(default_network="net-1", default_keyname="operations", default_security_groups="a, b")
    cycle()
    [request] = nova.boots
    assert list(parts_of(base64.b64decode(request.pop("user_data")))) == ["join-pool.yaml.j2"]
    volume = {"uuid": "image-1", "source_type": "image", "destination_type": "volume"}
    assert request == {
        "name": VM.objects.get(vmid="id-1").name,
        "flavorRef": "id-small",
        "networks": [{"uuid": "net-1"}],
        "key_name": "operations",
        "security_groups": [{"name": "a"}, {"name": "b"}],
        "block_device_mapping_v2": [
            volume | {"boot_index": 0, "volume_size": 30, "delete_on_termination": True}
        ],
    }
    nova.servers.clear()  # one that is gone already is no fault
    orders.kill(VM.objects.all())
    assert any("Deleted" in deed for deed in cycle())


@pytest.mark.parametrize(("status", "still_counts"), [(403, 0), (504, 1)])
def test_only_a_clear_refusal_frees_the_room_at_once(db, nova, status, still_counts):
    add_cloud(nova.url)
    schedule(jobs=3)
    nova.faults["/servers"] = reply(
        status, {"fault": {"message": f"No ports. {SECRET} H4sIAAAAb="}}
    )
    [deed] = cycle()
    assert deed.endswith(f"Nova answered {status} to /servers: No ports. [secret] [user data]")
    assert VM.objects.count() == still_counts


def test_a_hung_cloud_delays_no_other(db, nova):
    release = threading.Event()
    with Nova() as hung:
        add_cloud(hung.url, "hung", "atlas")
        add_cloud(nova.url, "good", "cms")
        schedule()
        hung.faults["/servers"] = lambda request: release.wait() and reply(503, {})(request)
        deeds = start_cycle().finish()
        assert "cms/good" in str(next(deeds))
        assert cycle() == []
        release.set()
        assert "outcome is unknown" in str(next(deeds))


def test_a_proxys_502_is_not_called_a_refused_login(db, nova):
    add_cloud(nova.url)
    nova.faults["/v3/auth"] = reply(502, b"Bad Gateway")
    poll()
    assert Poll.objects.get().error.startswith("Keystone, or a proxy before it, answered 502")


def test_an_application_credential_is_used_by_its_name_and_other_keys_are_named(db, nova, tmp_path):
    auth = {"auth_url": nova.url, "application_credential_name": "portal", "user_id": "0a1b"}
    entry = {"auth": auth | {"application_credential_secret": SECRET}, "verify": False}
    (file := tmp_path / "clouds.yaml").write_text(json.dumps({"clouds": {"north": entry}}))
    call_command("cloud_add", file, "--group", "atlas", stdout=(output := StringIO()))
    assert (
        "application_credential_name is used. user_id is used. verify is not" in output.getvalue()
    )
    assert poll()[0].succeeded
    credential = nova.logins[0]["identity"]["application_credential"]
    assert (credential["name"], credential["user"]) == ("portal", {"id": "0a1b"})


@cases_in(Path(__file__).parent / "scheduler_cases")
def test_case(case, db):
    run_case(case)
