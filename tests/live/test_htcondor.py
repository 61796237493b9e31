import pytest

from cloudsched.models import VM, Cloud, Group, JobRow, Poll
from tests.cloudsched.polling import poll
from tests.processes import wait_until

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


def test_without_a_token_the_portal_is_anonymous_whoever_runs_it(pool):
    Group.objects.create(name="atlas", htcondor_fqdn=pool.address)
    poll()
    assert "does not let the portal read it" in Poll.objects.get().error
    pool.configure("ALLOW_READ = *")
    wait_until(lambda: poll()[0].succeeded)
