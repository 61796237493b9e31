import socket
from inspect import cleandoc

import pytest

from cloudsched.models import VM, Cloud, Group, JobRow, Poll
from tests.cloudsched.polling import poll
from tests.processes import free_port, wait_until

pytestmark = [pytest.mark.live, pytest.mark.django_db]


@pytest.fixture
def group(pool):
    return Group.objects.create(name="atlas", htcondor_fqdn=pool.address, htcondor_token=pool.token)


def test_jobs_are_read_with_their_requests_evaluated(pool, group):
    pool.submit(
        """requirements = TARGET.group_name =?= toLower("Atlas") && target_alias == "Big"
        +Base = 1000
        request_memory = Base * 3
        request_disk = 2500MB
        +VMImage = "alma9"
        priority = 4
        queue 5"""
    )
    pool.submit('requirements = group_name == "cms"\nqueue 2')
    poll()
    columns = (
        "count",
        "state",
        "target_alias",
        "request_ram",
        "request_disk",
        "image",
        "job_priority",
    )
    assert list(JobRow.objects.values_list(*columns)) == [(5, "idle", "big", 3000, 3, "alma9", 4)]
    pool.run("condor_rm", "-all")
    wait_until(lambda: poll() and not JobRow.objects.all())


def test_a_vm_registers_runs_a_job_and_falls_idle(pool, group, settings):
    def state():
        poll()
        return VM.objects.values_list("state", "ran_job").get()

    cloud = Cloud.objects.create(group=group, name="nova", is_polled=False)
    VM.objects.create(
        cloud=cloud, vmid="1", name="atlas--nova--7--worker", status="ACTIVE", state="unregistered"
    )
    settings.CLOUD_HOST_ID = "8"
    assert state() == ("unregistered", False)
    settings.CLOUD_HOST_ID = "7"
    assert state() == ("idle", False)
    pool.submit('requirements = group_name == "atlas"\nrequest_disk = 1000\nqueue')
    wait_until(lambda: state() == ("running", True))
    wait_until(lambda: state() == ("idle", True))


def test_a_stock_pool_is_read_without_a_token(pool):
    Group.objects.create(name="atlas", htcondor_fqdn=pool.address)
    assert poll()[0].succeeded


@pytest.mark.parametrize(
    "requirements",
    [
        'group_name == "Atlas"',
        'group_name =?= "Atlas"',
        'group_name =?= "atlas"',
        'group_name =?= toLower("Atlas")',
        'toLower(TARGET.group_name) is "Atlas"',
        'group_name =?= "Atlas" || "atlas" =?= group_name',
    ],
)
def test_a_job_is_demand_just_if_htcondor_would_match_it(pool, group, requirements):
    pool.submit(f"requirements = ({requirements}) && Waits =?= true\nqueue")
    poll()
    pool.run("condor_rm", "-all")
    is_matched = pool.run("condor_status", "-constraint", requirements.replace("TARGET.", ""))
    assert JobRow.objects.filter(state="idle").exists() == bool(is_matched)
    assert bool(Poll.objects.get().set_aside) != bool(is_matched)


def test_schedds_that_refuse_or_hang_cost_only_their_own_jobs(pool, group, settings):
    settings.POLL_DEADLINE_SECONDS = 6
    pool.submit('requirements = group_name == "atlas" && Waits =?= true\nqueue 3')
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for name, port in {"hangs": silent.getsockname()[1], "refuses": free_port()}.items():
            ad = f"""MyType = "Scheduler"
                Name = "{name}"
                Machine = "{name}"
                MyAddress = "<127.0.0.1:{port}>"
                CondorVersion = "$CondorVersion: 23.9.6 2024-08-08 $"
                ClassAdLifetime = 30"""
            pool.run("condor_advertise", "UPDATE_SCHEDD_AD", stdin=cleandoc(ad) + "\n")
        assert poll()[0].succeeded
    assert set(Poll.objects.get().unread_schedds) == {"hangs", "refuses"}
    assert JobRow.objects.get(state="idle").count == 3
    group.htcondor_schedds = pool.run("condor_q", "-af", "GlobalJobId").partition("#")[0]
    group.save()
    poll()
    assert Poll.objects.get().state == "good"
    pool.run("condor_rm", "-all")
    others = 'MyType = "Query"\nTargetType = "Scheduler"\nRequirements = size(Name) < 8\n'
    pool.run("condor_advertise", "INVALIDATE_SCHEDD_ADS", stdin=others)
