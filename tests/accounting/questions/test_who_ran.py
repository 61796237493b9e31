import pytest
from django.core.management import CommandError

from accounting.domain.entries import first_and_all_nodes
from accounting.domain.nodes import is_in_host_list, read_host_list
from accounting.models import Job
from accounting.sources.readers import job_ads, lsf, pbs
from tests.accounting.corrections.helpers import command, epoch, freeze, page
from tests.accounting.questions.helpers import read, record, rows_of, sacct

pytestmark = pytest.mark.postgresql

JOBS = "/api/v1/accounting/jobs/"


@pytest.fixture
def jobs(site):
    """The first three end on 11 March at 10:00."""
    site.mapping_rules.create(field="user", pattern="bob", fqan="/CMS")
    read(
        sacct(1, hours=40, hosts="wn[0067-0068],gpu1", nodes=3),
        sacct(2, hours=1, hosts="WN0068.example.org", user="bob"),
        sacct(3, hours=40, hosts="wn00680"),
        sacct(4, hours=24 * 30, end=epoch("2026-04-05T00:00"), hosts="wn0068"),
    )
    read(record(5, GlobalUserName="/CN=Cy Young", FQAN="/cms", Node="k1"), log_format="records")


@pytest.mark.parametrize(
    ("asked", "ids"),
    [
        ({"node": "wn0068"}, "124"),
        ({"node": "GPU1.example.org"}, "1"),
        ({"node": "wn68"}, ""),
        ({"node": "wn0068", "running_from": "2026-03-10", "running_until": "2026-03-10"}, "14"),
        ({"running_until": "2026-03-06"}, "4"),
        ({"running_until": "2026-03-05"}, ""),
        ({"node": "wn0068", "running_until": "2026-03-11T09:00"}, "124"),
        ({"node": "wn0068", "running_until": "2026-03-11T09:59+01:00"}, "14"),
        ({"running_from": "2026-03-11 10:00:01Z"}, "4"),
        ({"user": "Bob"}, "2"),
        ({"dn": "cy you"}, "5"),
        ({"vo": "cms"}, "25"),
    ],
)
def test_the_command_the_api_and_the_admin_find_the_same_jobs(jobs, api, admin_client, asked, ids):
    options = (f"--{name.replace('_', '-')}={value}" for name, value in asked.items())
    found = [
        [row["LocalJobId"] for row in rows_of("accounting_jobs", *options)],
        [row["local_job_id"] for row in api.get(JOBS, asked).json()["results"]],
        map(str, admin_client.get(page("job_changelist"), asked).context["cl"].result_list),
    ]
    assert ["".join(sorted(each)) for each in found] == [ids] * 3


def test_a_job_is_shown_with_all_its_nodes_and_keeps_them_when_it_is_read_back(jobs, api):
    nodes = ["wn0067", "wn0068", "gpu1"]
    assert api.get(JOBS, {"node": "gpu1"}).json()["results"][0]["nodes"] == nodes
    copy = command("accounting_forget", "--source=slurm")[0]["saved_to"]
    command("accounting_ingest", "--source=slurm", copy)
    assert ",".join(nodes) in command("accounting_jobs", "--node=gpu1")[0]


@pytest.mark.parametrize(
    ("asked", "fault"),
    [
        ({"running_from": "last Tuesday"}, "is no day or time"),
        ({"running_until": "10/03/2026"}, "is no day or time"),
        ({"running_from": "2026-03-11", "running_until": "2026-03-10"}, "ends before it starts"),
    ],
)
def test_a_bad_time_is_named(jobs, api, admin_client, asked, fault):
    with pytest.raises(CommandError, match=fault):
        command("accounting_jobs", *(f"--{n.replace('_', '-')}={v}" for n, v in asked.items()))
    reply, listed = api.get(JOBS, asked), admin_client.get(page("job_changelist"), asked)
    assert (reply.status_code, fault in reply.text, fault in listed.text) == (400, True, True)
    assert not listed.context["cl"].result_list


def test_jobs_stored_without_their_other_nodes_are_named_until_they_are_read_again(
    jobs, api, admin_client
):
    Job.objects.update(all_nodes="")
    said = [
        command("accounting_jobs", "--node=gpu1")[1],
        api.get(JOBS, {"node": "gpu1"}).json()["warnings"][0],
        admin_client.get(page("job_changelist"), {"node": "gpu1"}).text,
    ]
    assert all("1 job may have run there too" in text for text in said)
    read(sacct(9), sacct(1, hours=40, hosts="wn[0067-0068],gpu1", nodes=3))
    assert (
        len(rows_of("accounting_jobs", "--node=gpu1")),
        api.get(JOBS, {"node": "gpu1"}).json()["warnings"],
    ) == (1, [])


def test_an_answer_about_a_frozen_month_says_that_its_jobs_have_gone(jobs, site):
    freeze(site, "2026-03")
    assert "ended in 2026-03" in command("accounting_jobs", "--running-until=2026-03-10")[1]
    assert command("accounting_jobs", "--running-from=2026-04-01")[1] == ""


def test_only_those_who_may_see_people_can_ask_for_one(jobs, make_user, api_as, client):
    client.force_login(viewer := make_user("viewer"))
    for asked in {"user": "bob"}, {"dn": "Young"}:
        assert api_as(viewer).get(JOBS, asked).status_code == 403
        assert client.get(page("job_changelist"), asked).status_code == 400
    assert client.get(page("job_changelist"), {"node": "k1"}).context["cl"].result_list


@pytest.mark.parametrize(
    "all_nodes",
    [
        lsf._hosts('3 "2*a.example.org" "b@far" "a.example.org"')[-1],
        pbs._allocation("", "a.example.org/0+a.example.org/1+b/0*4", "", "")[-1],
        job_ads.all_nodes('"slot1@a.example.org,slot2@a.example.org, slot1@b"'),
        read_host_list("a.rack[1-2].example.org,b.example.org")[1],
        first_and_all_nodes(["a.example.org", "b"])[1],
    ],
)
def test_every_way_to_list_hosts_gives_the_same_nodes(all_nodes):
    assert all_nodes == "a,b"


def test_a_damaged_part_of_a_host_list_costs_only_itself():
    assert is_in_host_list("b2", "a[9-1],b[1-3]")
