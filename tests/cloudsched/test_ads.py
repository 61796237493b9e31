import pytest

from cloudsched.clients.ads import PoolAds
from cloudsched.clients.requirements import required_value
from cloudsched.domain.snapshot import Job, JobState
from cloudsched.domain.vm_states import machine_key
from cloudsched.models import Group


def job_ad(job_id="schedd#1.0", group="atlas", **attributes):
    usual = {"Requirements": f'group_name == "{group}"', "JobStatus": 1, "Owner": "pilot"}
    return {"GlobalJobId": job_id} | usual | attributes


def slot_ad(machine, slot_type="Partitionable", number=1, **attributes):
    usual = {"group_name": "atlas", "cloud_name": "nova", "cs_host_id": 7, "SlotType": slot_type}
    return {"Name": f"{slot_type}{number}@{machine}", "Machine": machine} | usual | attributes


def job_of(**attributes):
    [job] = PoolAds([job_ad(**attributes)], [], []).read("atlas").jobs
    return job


@pytest.mark.parametrize(
    "requirements",
    [
        'group_name == "Atlas"',
        'group_name=?="atlas"',
        '(TARGET.Arch == "X86_64") && (TARGET.Group_Name is toLower("ATLAS"))',
        'toLower(group_name) == "atlas"',
        '"atlas" =?= target.group_name',
        'old_group_name == "cms" && group_name == "atlas"',
        'group_name is undefined || group_name == "atlas"',
        r'Note != "group_name == \"cms\"" && group_name == "atlas"',
    ],
)
def test_a_group_is_found_however_the_comparison_is_written(requirements):
    assert required_value(requirements, "group_name") == "atlas"


@pytest.mark.parametrize(
    "requirements",
    ["", "true", 'group_name != "atlas"', 'group_name isnt "atlas"', 'MY.group_name == "atlas"'],
)
def test_other_expressions_name_no_group(requirements):
    assert required_value(requirements, "group_name") == ""


def test_an_ad_becomes_a_job():
    assert job_of(
        Requirements='group_name is "atlas" && target_alias == "Big"',
        count=3,
        User="pilot@example.org",
        JobPrio=-5,
        QDate=1000,
        RequestCpus=4,
        RequestMemory=2000.5,
        RequestDisk=1024 * 1024 + 1,
        RequestSwap=1024 * 1024,
        VMInstanceType="nova:large",
        VMImage="alma9",
        VMNetwork="private",
        VMKeepAlive="0",
        VMUserData="extra.yaml",
    ) == Job(
        count=3,
        queued=1000,
        target_alias="big",
        user="pilot@example.org",
        job_priority=-5,
        instance_type="nova:large",
        image="alma9",
        network="private",
        keep_alive=0,
        user_data="extra.yaml",
        request_cpus=4,
        request_ram=2001,
        request_disk=2,
        request_swap=1,
    )


def test_what_an_ad_lacks_takes_its_default():
    assert job_of(VMKeepAlive=-1) == Job()


def test_provisioned_cpus_win_over_the_request():
    assert job_of(RequestCpus=1, CpusProvisioned=8).request_cpus == 8


@pytest.mark.parametrize(
    ("status", "state"),
    [(1, "idle"), (2, "running"), (3, "other"), (4, "completed"), (5, "held"), (7, "other")],
)
def test_a_status_gives_a_state(status, state):
    assert job_of(JobStatus=status).state == JobState(state)


@pytest.mark.parametrize(
    ("submitters", "count"),
    [("pilot", 1), ("pil,", 0), ("guest, pilot", 2), (",", 2), ("x,ALL", 2)],
)
def test_only_the_jobs_of_the_groups_submitters_count(submitters, count):
    pool = PoolAds([job_ad("a"), job_ad("b", Owner="guest"), job_ad("c", group="cms")], [], [])
    accounts = Group(submitters=submitters).all_submitters
    assert sum(job.count for job in pool.read("Atlas", accounts).jobs) == count


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        ({"Requirements": 'group_name =?= "Atlas"'}, 'VMs have "atlas"'),
        ({"Requirements": 'group_name is "atlas" && target_alias is "Big"'}, 'VMs have "big"'),
        ({"JobUniverse": 7}, "scheduler universe"),
    ],
)
def test_a_waiting_job_that_no_vm_would_match_is_no_demand_and_says_why(attributes, reason):
    reading = PoolAds([job_ad(**attributes)], [], []).read("atlas")
    [fault] = reading.faults["jobs"]
    assert (reading.jobs, reason in fault) == ([], True)


@pytest.mark.parametrize(
    "requirements",
    [
        'group_name == "Atlas"',
        'group_name =?= toLower("Atlas")',
        'group_name =?= "Atlas" || group_name =?= "atlas"',
    ],
)
def test_a_job_that_matches_in_spite_of_its_letter_case_is_demand(requirements):
    assert job_of(Requirements=requirements).count == 1


@pytest.mark.parametrize("request_memory", [-1, "error", 1e30, float("nan"), [1]])
def test_a_job_that_makes_no_sense_costs_only_itself(request_memory):
    ads = [job_ad("bad", RequestMemory=request_memory), job_ad("good")]
    reading = PoolAds(ads, [], []).read("atlas")
    assert reading.jobs == [Job()]
    assert reading.faults["jobs"][0].startswith("job bad: RequestMemory: ")


def test_dynamic_slots_are_the_jobs_of_a_machine():
    slots = [
        slot_ad("idle.example.org"),
        slot_ad("busy.example.org"),
        slot_ad("busy.example.org", "Dynamic", 1),
        slot_ad("busy.example.org", "Dynamic", 2),
        slot_ad("static.example.org", "Static"),
        slot_ad("other-group", group_name="cms"),
        slot_ad("other-portal", cs_host_id=8),
    ]
    pool = PoolAds([], slots, [])
    assert pool.read("atlas", host_id="7").machines == {("nova", "idle"): 0, ("nova", "busy"): 2}
    assert ("nova", "other-portal") in pool.read("atlas").machines


def test_a_vm_is_matched_with_the_host_name_that_nova_gives_it():
    assert machine_key("nova", "Belle_2--nova--7--a") == machine_key(
        "nova", "belle-2--nova--7--a.novalocal"
    )
