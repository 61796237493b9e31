import json
from datetime import date, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from crr.domain.entries import Document
from crr.domain.reading import read_document
from crr.domain.writing import to_text, write_document
from portal.console.domain.proposal import Evidence, GridWork, propose
from portal.console.domain.suggestions import empty_resource, with_suggestions
from portal.console.models import SourceLink
from portal.console.services.proposals import Proposal
from portal.core.errors import Refusal
from tests.federations.helpers import worked
from tests.proposals.inventories import keep, read
from tests.proposals.printed import ad, node, partition

pytestmark = pytest.mark.postgresql


def proposed(site, name="farm"):
    resource = Proposal(site).document["computingresources"][name]
    return {
        key: value for key, value in resource.items() if key not in ("site", "publication_time")
    }


def ran(source, vo="atlas", days_ago=1, **fields):
    day = timezone.now().date() - timedelta(days_ago)
    worked(source.site, "2026-01", 1, vo, day=day, source_id=source.pk)
    source.site.daily_usage.filter(pk=source.site.daily_usage.latest("pk").pk).update(**fields)


def test_a_new_site_is_offered_a_whole_resource(site, slurm):
    keep(slurm, node("wn1") + node("wn2") + node("big", 16) + partition(memory="MaxMemPerCPU=3072"))
    ran(slurm, submit_host="arcrest:https://ce1.example.org:8443/arex")
    ran(slurm, "cms", submit_host="ce2.example.org:9619/ce2.example.org-condor")
    ran(slurm, "local", infrastructure="local", submit_host="local-batch")
    ran(slurm, "gone", days_ago=91, submit_host="old.example.org")
    assert proposed(site) == {
        "type": "batch",
        "jobmanager": "slurm",
        "jobmanager_version": "24.05.4",
        "number_logical_cpus": 32,
        "capacity_HS06": 320,
        "os": "Linux 5.14.0-503.el9.x86_64",
        "memory_GB": 2,
        "assigned_vos": ["atlas", "cms"],
        "shares": {
            "grid": {"type": "queue", "max_walltime_minutes": 2880, "max_main_memory_GB": 3}
        },
        "accesspoints": {
            "ce1.example.org": {
                "endpoint_urls": ["https://ce1.example.org:8443/arex"],
                "flavour": "ARC-CE",
            },
            "ce2.example.org": {
                "endpoint_urls": ["condor://ce2.example.org:9619"],
                "flavour": "HTCondor-CE",
            },
        },
    }
    assert not site.resources.exists()
    Proposal(site).apply()
    assert (SourceLink.objects.get().source, Proposal(site).suggestions) == (slurm, [])


def test_what_the_farm_does_not_tell_stays(site, slurm):
    typed = {"status": "testing", "comment": "Ours", "os": "AlmaLinux9", "jobmanager": "SLURM"}
    farm = site.resources.create(
        name="farm", own_keys={"rack": 1}, assigned_vos=["ATLAS", "idle"], **typed
    )
    farm.shares.create(
        name="grid", max_walltime_minutes=60, max_cputime_minutes=5, assigned_vos=["cms"]
    )
    farm.shares.create(name="closed")
    farm.shares.create(name="named")
    farm.access_points.create(
        name="ce", endpoint_urls=["https://CE01.example.org"], shares=["named"]
    )
    keep(slurm, node() + partition(time="UNLIMITED"))
    ran(slurm)
    ran(slurm, "cms")
    site.submit_host_settings.create(submit_host="old.example.org", last_month=date(2020, 1, 1))
    ran(slurm, "retired", submit_host="old.example.org")
    resource = proposed(site)
    assert resource.items() >= (typed | {"rack": 1, "assigned_vos": ["ATLAS", "idle"]}).items()
    assert resource["shares"] == {
        "grid": {"max_cputime_minutes": 5, "assigned_vos": ["cms"]},
        "named": {},
    }
    assert list(resource["accesspoints"]) == ["ce"]
    assert "stays while the access point ce names it" in Proposal(site).notes[0]


def test_with_no_inventory_the_jobs_tell_the_queues(site):
    source = site.log_sources.create(name="farm", format="lsf")
    site.log_sources.create(name="CEs", format="arc-ce")
    ran(source, queue="long")
    ran(source, queue="private", infrastructure="local")
    resource = proposed(site)
    assert (resource["jobmanager"], resource["shares"]) == ("lsf", {"long": {"type": "queue"}})
    assert "number_logical_cpus" not in resource
    Proposal(site).apply()
    assert SourceLink.objects.count() == 2


@pytest.mark.parametrize(
    ("benchmark", "capacity"),
    [
        ({"nodes": "wn2"}, 8 * 10 + 8 * 20),
        ({"queue": "long"}, 8 * 10 + 8 * 20),
        ({"submit_host": "ce01.example.org"}, 16 * 20),
        ({"submit_host": "elsewhere.example.org"}, 16 * 10),
        ({"valid_from": date(2100, 1, 1)}, 16 * 10),
        ({"nodes": "wn2", "type": "Si2k", "level": 5000}, 8 * 10 + 8 * 20),
    ],
)
def test_each_node_has_its_own_benchmark_of_today(site, slurm, benchmark, capacity):
    site.benchmarks.create(**{"type": "HEPscore23", "level": 20} | benchmark)
    keep(slurm, node("wn1") + node("wn2.example.org", partitions="grid,long"))
    ran(slurm)
    assert proposed(site)["capacity_HS06"] == capacity


def test_a_machines_own_factor_or_benchmark_counts_as_it_does_for_its_jobs(site, condor):
    site.benchmarks.create(type="HEPscore23", level=10, scale_by_htcondor_factor=True)
    specs = "[ SI2K = 2793; HEPSPEC = 14.37; HEPscore23 = 12 ]"
    keep(condor, ad("a", 1) + ad("b", 10, ApelScaling=1.5) + ad("c", 100, ApelSpecs=specs))
    resource = proposed(site, "pool")
    assert resource["capacity_HS06"] == 10 + 150 + 1200
    keys = ("jobmanager", "jobmanager_version", "os", "memory_GB")
    assert [resource[key] for key in keys] == ["condor", "24.0.3", "AlmaLinux9", 3]
    keep(condor, ad("d", ApelScaling="Mips / 1000"))
    assert "covers 1 node: d." in Proposal(site).notes[0]


def test_a_node_with_no_benchmark_is_named_and_the_capacity_stays(site, condor):
    site.resources.create(name="farm", capacity_hs06=5)
    site.benchmarks.create(type="HEPscore23", level=10, nodes="wn1")
    keep(condor, ad("wn1.example.org") + ad("wn2.example.org"))
    assert (proposed(site)["capacity_HS06"], proposed(site)["number_logical_cpus"]) == (5, 16)
    assert "1 node: wn2.example.org." in Proposal(site).notes[0]


@pytest.mark.parametrize(
    ("gpu_nodes", "typed", "told"),
    [(2, "", "GPU"), (1, "", None), (1, "GPU", "GPU"), (0, "GPU", None)],
)
def test_the_coprocessor_is_that_of_most_nodes(site, condor, gpu_nodes, typed, told):
    site.resources.create(name="farm", coprocessor=typed)
    keep(condor, "".join(ad(f"wn{n}", TotalGPUs=int(n < gpu_nodes)) for n in range(3)))
    assert proposed(site).get("coprocessor") == told


def test_a_machine_that_is_off_counts_for_seven_days(site, condor, slurm, wait):
    keep(condor, ad("a", 1) + ad("b", 2))
    keep(slurm, node("a", 1) + node("b", 2))
    wait(days=6, hours=23)
    assert (keep(condor, ad("a", 4)).cores, keep(slurm, node("a", 4)).cores) == (6, 4)
    wait(hours=2)
    assert keep(condor, ad("a", 4)).cores == 4
    wait(days=30)
    assert proposed(site, "pool")["number_logical_cpus"] == 4
    assert "dates from" in Proposal(site).notes[0]


def test_two_ces_of_one_pool_count_its_machines_once(site, condor):
    keep(condor, ad("a", 1) + ad("b", 2))
    keep(site.log_sources.create(name="second CE", format="htcondor"), ad("b", 2) + ad("c", 4))
    assert proposed(site, "pool")["number_logical_cpus"] == 7


@pytest.mark.parametrize("typed", [{"type": "vacuum"}, {"jobmanager": "condor"}])
def test_an_inventory_is_not_taken_for_that_of_another_kind_of_resource(site, slurm, typed):
    site.resources.create(name="other", **typed)
    keep(slurm, node())
    assert Proposal(site).suggestions == []
    assert "farm is linked to no resource" in Proposal(site).notes[0]
    with pytest.raises(Refusal, match="Name the resource"):
        Proposal(site, farm=read(node()))
    Proposal(site, "new").apply()
    assert dict(site.resources.values_list("name", "number_logical_cpus")) == {
        "other": None,
        "new": 8,
    }
    with pytest.raises(Refusal, match='no resource "nwe"; it has other, new'):
        Proposal(site, "nwe")


def test_each_cluster_is_offered_its_own_resource_and_a_draft_stays_one(site, slurm):
    keep(slurm, node(cores=2))
    keep(site.log_sources.create(name="hpc", format="slurm", cluster="hpc"), node(cores=4))
    site.resources.create(name="hpc", is_draft=True)
    assert list(Proposal(site).document["computingresources"]) == ["farm"]
    Proposal(site).apply()
    assert set(site.resources.values_list("number_logical_cpus", "is_draft")) == {
        (2, False),
        (4, True),
    }
    assert Proposal(site).suggestions == []


NAMES = st.text("aA ,;:/\n\0é", max_size=4) | st.sampled_from(["x" * 300, "https://a:1/b,c", "a-2"])


@given(st.lists(st.builds(GridWork, NAMES, NAMES, NAMES), max_size=6), st.booleans(), st.randoms())
def test_whatever_is_taken_is_a_valid_document(work, has_partitions, random):
    farm = read(node() + partition() * has_partitions)
    resource = empty_resource("SITE", "farm")
    suggestions = propose(resource, Evidence([], [farm], work, [], date(2026, 1, 1))).suggestions
    assert len({suggestion.place for suggestion in suggestions}) == len(suggestions)
    taken = [suggestion for suggestion in suggestions if random.random() < 0.8]
    text = to_text(write_document(Document([with_suggestions(resource, taken)], {})))
    assert write_document(read_document(text.encode())) == json.loads(text)
