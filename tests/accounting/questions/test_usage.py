"""Energy, carbon, waiting and memory in the usage report."""

from datetime import date

import pytest

from accounting.apel.publishing import publish_site
from accounting.apel.standing import Standing
from accounting.models import Month, PowerRating
from accounting.summaries.summarise import summarise
from portal.configuration.applying import apply_configuration
from portal.core.errors import Refusal
from tests.accounting.corrections.helpers import command, epoch, freeze, page
from tests.accounting.publishing.helpers import choose
from tests.accounting.questions.helpers import picked, read, record, sacct, usage

pytestmark = pytest.mark.postgresql

ENERGY = "energy_kwh", "co2_kg", "jobs_without_power"
APRIL = epoch("2026-04-11T10:00")
API = "/api/v1/accounting/"


def test_what_is_not_known_is_never_zero(site, admin_client):
    read(record(1), log_format="records")
    names = *ENERGY, "mean_wait_seconds", "memory_gb_per_core"
    assert picked(usage(), *names) == [(None, None, 1, None, None)]
    report = admin_client.get(page("dailyusage_report"), {"since": "2026-01-01"}).text
    assert "their energy is not known" in report


def test_ratings_are_matched_as_benchmarks_are_and_apply_to_stored_jobs(site):
    read(sacct(1), sacct(2, hosts="gen3-1"), sacct(3, queue="long"), sacct(4, end=APRIL))
    site.power_ratings.create(watts_per_core=5)
    site.power_ratings.create(watts_per_core=4, valid_from=date(2026, 4, 1))
    site.power_ratings.create(watts_per_core=3, nodes="GEN3-*")
    site.power_ratings.create(watts_per_core=2, queue="long")
    assert picked(usage("node_kind"), "node_kind", *ENERGY) == [
        ("GEN3-*", 0.24, None, 0),
        ("any node", 0.72, None, 0),
        ("queue long", 0.16, None, 0),
    ]
    site.power_ratings.filter(nodes="", queue="").delete()
    assert picked(usage(), *ENERGY) == [(0.4, None, 2)]


def test_a_gpu_with_no_rating_is_said_to_be_missing(site):
    site.power_ratings.create(watts_per_core=5)
    read(sacct(1), sacct(2, gpus=2))
    assert picked(usage(), *ENERGY) == [(0.8, None, 1)]


def test_the_latest_factors_that_have_begun_apply_even_to_frozen_months(site):
    site.power_ratings.create(watts_per_core=5)
    read(sacct(1), sacct(2, end=APRIL))
    freeze(site, "2026-04")
    site.energy_factors.create(pue=2)
    site.energy_factors.create(valid_from=date(2026, 4, 11), pue=1.5, carbon_g_per_kwh=100)
    site.energy_factors.create(valid_from=date(2026, 4, 12), pue=3, carbon_g_per_kwh=900)
    assert picked(usage("month"), *ENERGY) == [(0.8, None, 0), (0.6, 0.06, 0)]
    assert picked(usage(), "co2_kg", "kwh_without_carbon") == [(0.06, 0.8)]


def test_work_for_each_kwh_is_of_the_jobs_that_have_both(site, admin_client):
    site.benchmarks.create(type="HEPscore23", level=10, nodes="wn[1-2]")
    site.power_ratings.create(watts_per_core=5, nodes="wn[2-3]")
    read(*(sacct(n, hosts=f"wn{n}") for n in (1, 2, 3)))
    assert picked(usage(), "hepscore23_hours_per_kwh", "hepspec_hours_per_kwh") == [(2000, None)]
    report = admin_client.get(page("dailyusage_report"), {"since": "2026-01-01"}).text
    assert all(words in report for words in ("2,000", "are estimates", "leave out idle nodes"))


def test_a_rating_never_makes_a_month_due_or_waiting(site):
    site.benchmarks.create(type="HEPscore23", level=10)
    read(sacct(1), sacct(2, hosts="gen3-1"))
    publish_site(choose(site, send_local_jobs=True, close_after_days=0))
    site.power_ratings.create(watts_per_core=3, nodes="gen3-*")
    for _ in range(2):
        assert Standing.of(Month.objects.get()).is_as_published
        summarise(site)
    assert publish_site(site) == []


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ("power_ratings: [{watts_per_core: 0}]", "watts_per_core"),
        ("power_ratings: [{watts_per_core: 5 W}]", "watts_per_core"),
        ("power_ratings: [{watts_per_core: .nan}]", "watts_per_core"),
        ("power_ratings: [{watts_per_core: 5, watts_per_gpu: -1}]", "watts_per_gpu"),
        ("power_ratings: [{watts_per_core: 5, nodes: 'wn[1'}]", "nodes"),
        ("energy_factors: [{pue: 0.9}]", "pue"),
        ("energy_factors: [{valid_from: soon}]", "valid_from"),
    ],
)
def test_a_bad_figure_is_named_and_nothing_is_stored(site, entry, named):
    with pytest.raises(Refusal, match=named):
        apply_configuration("a", f"sites: [{{name: {site}, {entry}}}]".encode())
    assert (site.power_ratings.count(), site.energy_factors.count()) == (0, 0)


def test_the_api_refuses_a_second_rating_and_the_file_holds_the_first(site, api):
    rating = {"site": site.pk, "watts_per_core": 4.5}
    assert [api.post(API + "power-ratings/", rating).status_code for _ in range(2)] == [201, 400]
    api.post(API + "energy-factors/", {"site": site.pk, "pue": 1.25})
    exported = command("config_export")[0].encode()
    assert apply_configuration("a", exported).changes == []
    PowerRating.objects.all().delete()
    apply_configuration("a", exported)
    assert float(PowerRating.objects.get().watts_per_core) == 4.5


def test_waiting_and_memory_are_of_the_jobs_that_log_them(site):
    read(sacct(1, wait=0, memory="8G"), sacct(2, wait=600))
    read(
        "JobID|User|Start|End|Elapsed|TotalCPU|NCPUS|NNodes|NodeList|Partition",
        f"3|ann|{APRIL - 1}|{APRIL}|00:01|00:01|1|1|wn1|grid",
    )
    assert picked(usage(), "jobs", "mean_wait_seconds", "memory_gb_per_core") == [(3, 300, 1)]


def test_usage_is_grouped_and_narrowed_by_size_and_role(site, api, admin_client):
    jobs = {1: (16, "/atlas/Role=pilot"), 2: (8, "/atlas/Role=pilot"), 3: (8, "/atlas")}
    read(*(record(n, Processors=c, FQAN=f) for n, (c, f) in jobs.items()), log_format="records")
    assert picked(usage("processors"), "processors", "jobs") == [(8, 2), (16, 1)]
    rows = api.get(API + "usage/?by=role&processors=8").json()["results"]
    assert picked(rows, "role", "jobs") == [("", 1), ("Role=pilot", 1)]
    site.daily_usage.filter(processors=16).update(processors=None, role=None)
    for group in ("processors", "role"):
        asked = {"since": "2026-01-01", "group": group}
        assert "(unknown)" in admin_client.get(page("dailyusage_report"), asked).text
