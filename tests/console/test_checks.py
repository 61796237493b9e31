"""The comparisons of the CRR with accounting, on plain values."""

from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from accounting.domain.attribution import machine_of
from portal.console.domain.amount_checks import mismatched_cloud_cpus
from portal.console.domain.facts import DeclaredResource, DeclaredShare, Period, Usage
from portal.console.domain.site_checks import check_site

NOVEMBER = Period.month_of(date(2026, 11, 15))
DAY = 86_400

FARM = DeclaredResource(
    id=1,
    name="farm",
    cpus=100,
    capacity=1000,
    vos=["ATLAS"],
    shares=[DeclaredShare("grid", max_walltime_minutes=60)],
    endpoints=["https://CE01.example.org:9619/path"],
)
CLOUD = DeclaredResource(id=2, name="cloud", cpus=10, capacity=200, vos=["cms"])
JOBS = Usage(
    resource_id=None,
    is_grid=True,
    vo="atlas",
    queue="grid",
    submit_host="ce01.example.org:8443/cream-lsf-grid",
    benchmark_type="HEPSPEC",
    jobs=10,
    core_seconds=36_000,
    work=360_000,
    longest_wall_seconds=3600,
)


def observe(*usage, resources=(FARM,), now=datetime(2026, 12, 25, tzinfo=UTC)):
    return list(check_site(7, "SITE", resources, usage, NOVEMBER, now))


def found(*usage, **options):
    return {(seen.rule, seen.subject) for seen in observe(*usage, **options)}


def test_a_site_that_does_what_it_declares_has_no_findings():
    assert found(JOBS) == set()


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"vo": "alice"}, ("vo_unassigned", "alice")),
        ({"queue": "long"}, ("queue_undeclared", "long")),
        (
            {"submit_host": "ce02.example.org:9619/ce02-condor"},
            ("ce_undeclared", "ce02.example.org"),
        ),
        ({"longest_wall_seconds": 3660}, ("walltime_exceeded", "grid")),
        ({"work": 500_000}, ("benchmark_mismatch", "farm")),
        ({"benchmark_type": "", "work": 0}, ("no_benchmark", "SITE")),
        ({"vo": ""}, ("no_vo", "SITE")),
        ({"core_seconds": 101 * 30 * DAY, "work": 1010 * 30 * DAY}, ("capacity_exceeded", "SITE")),
    ],
)
def test_each_disagreement_is_one_finding(change, finding):
    assert found(JOBS, replace(JOBS, **change)) == {finding}


def test_local_jobs_need_no_vo_share_or_access_point_in_the_crr():
    local = replace(JOBS, is_grid=False, vo="physics", queue="local", submit_host="local-batch")
    assert found(JOBS, local) == set()


def test_a_job_killed_at_its_limit_is_not_past_it():
    assert found(replace(JOBS, longest_wall_seconds=3659)) == set()


def test_a_vo_of_one_share_is_assigned():
    farm = replace(FARM, shares=[DeclaredShare("grid", vos=["Alice"])])
    assert found(replace(JOBS, vo="alice"), resources=[farm]) == set()


def test_an_unlinked_source_is_compared_with_every_resource():
    other = replace(JOBS, vo="cms", queue="anything")
    assert found(JOBS, other, resources=[FARM, CLOUD]) == set()


def test_a_linked_source_is_compared_with_its_own_resource_only():
    linked = replace(JOBS, resource_id=FARM.id)
    other = replace(linked, vo="cms", queue="anything")
    assert found(linked, other, resources=[FARM, CLOUD]) == {
        ("vo_unassigned", "cms"),
        ("queue_undeclared", "anything"),
    }


def test_a_share_is_idle_only_if_logs_cover_its_resource():
    farm = replace(FARM, shares=[*FARM.shares, DeclaredShare("gpu")])
    elsewhere = replace(CLOUD, shares=[DeclaredShare("vm")])
    linked = replace(JOBS, resource_id=FARM.id)
    assert found(linked, resources=[farm, elsewhere]) == {("share_idle", "gpu")}
    assert found(resources=[farm]) == set()


def test_the_fix_goes_to_the_resource_that_took_the_jobs():
    (seen,) = observe(replace(JOBS, vo="alice"), resources=[CLOUD, FARM])
    assert (seen.fix.row_id, seen.fix.query) == (FARM.id, {"add_vo": "alice"})


def test_a_month_in_progress_is_judged_on_the_days_that_have_passed():
    busy = replace(JOBS, core_seconds=200 * 10 * DAY, work=2000 * 10 * DAY)
    assert found(busy) == set()
    assert found(busy, now=datetime(2026, 11, 11, tzinfo=UTC)) == {("capacity_exceeded", "SITE")}


def test_adding_hepscore_to_hs06_is_said():
    busy = replace(JOBS, benchmark_type="HEPscore23", core_seconds=10**9, work=10**10)
    (seen,) = observe(busy)
    assert "1:1" in seen.evidence


def test_a_site_with_no_resource_gets_one_finding_not_one_for_each_name():
    assert found(JOBS, resources=[]) == {("no_resource", "SITE")}


@pytest.mark.parametrize(
    "address",
    [
        "ce.example.org",
        "CE.example.org:9619/ce-condor",
        "arcrest:https://ce.example.org:8443/arex",
        "gsiftp://ce.example.org:2811/jobs",
        "ce.example.org ce.example.org:9619",
    ],
)
def test_a_ce_is_known_by_its_host_however_it_is_written(address):
    assert machine_of(address) == "ce.example.org"


@pytest.mark.parametrize(("ceiling", "fixes"), [(10, []), (None, []), (0, [0]), (64, [64])])
def test_a_cloud_resource_should_declare_its_ceiling(ceiling, fixes):
    seen = mismatched_cloud_cpus(CLOUD, "group", ceiling)
    assert [one.fix.query["number_logical_cpus"] for one in seen] == fixes
