import pytest

from cloudsched.domain.capacity import core_ceiling
from cloudsched.domain.survey import Survey
from cloudsched.snapshots.domain.snapshot_file import read_snapshot
from cloudsched.views.domain import views
from tests.cases import expected_of
from tests.cloudsched.examples import (
    CASES,
    NOW,
    SHARED,
    TIMEOUTS,
    assert_rows_match,
    cloud,
    group,
    survey_of,
    vms,
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_case_gives_its_rows_with_the_declared_columns(case):
    expected = expected_of(case, "view", "rows")
    snapshot = read_snapshot((case / "input.json").read_bytes(), case.name, NOW)
    view = views.VIEWS[expected["view"]]

    rows = view.compute(Survey.of(snapshot, TIMEOUTS))

    assert_rows_match(rows, expected["rows"])
    assert all(list(row) == view.columns for row in rows)


def test_the_default_port_and_the_hosts_case_do_not_make_another_project():
    survey = survey_of(
        group("a", cloud(authurl="https://Cloud.example.org/v3", project="p")),
        group("b", cloud(authurl="https://cloud.example.org:443", project="p", vms=vms(1))),
    )
    assert views.available_resources(survey)[0]["cores_foreign"] == 2


def test_a_foreign_vm_has_the_size_that_its_owner_gives_it():
    stranger = {"id": "running-0", "foreign": True, "flavor": "unknown-here"}
    survey = survey_of(
        group("a", cloud(**SHARED, vms=[stranger])),
        group("b", cloud(**SHARED, vms=vms(1, flavor="large"))),
    )
    assert [c.foreign.cores for c in survey.clouds] == [8, 0]


def test_some_groups_rows_still_count_the_others_use():
    survey = survey_of(
        group("a", cloud(**SHARED, quota={"cores": 10})),
        group("b", cloud(**SHARED, vms=vms(2)), cloud("far", authurl="http://[::1]", vms=vms(1))),
    ).only({"a"})

    assert [(r["flavor"], r["flavor_slots"]) for r in views.available_resources(survey)] == [
        ("north:small", 3)
    ]
    assert [(r["authurl"], r["VMs"]) for r in views.resource_contention(survey)] == [
        (SHARED["authurl"], 2)
    ]
    assert views.metadata_collation_json(survey) == [{"group_metadata": {"a": {"north": []}}}]


def test_job_rows_that_tie_are_ordered_by_their_keys_with_null_first():
    jobs = [{"keep_alive": 0}, {}, {"user": "pilot"}, {"job_priority": 1, "queued": 9}]
    rows = views.groups_of_idle_jobs(survey_of(group(jobs=jobs)))
    assert [(row["job_priority"], row["user"], row["keep_alive"]) for row in rows] == [
        (1, None, None),
        (0, None, None),
        (0, None, 0),
        (0, "pilot", None),
    ]


QUOTA = {**SHARED, "quota": {"cores": 100}}


@pytest.mark.parametrize(
    ("clouds", "ceiling"),
    [
        ([], 0),
        ([cloud("a", cores_ctl=10), cloud("b", quota={"cores": 30})], 40),
        ([cloud("a", cores_ctl=10), cloud("b")], None),
        ([cloud("a", cores_ctl=10), cloud("b", enabled=False)], 10),
        ([cloud("a", **QUOTA, vms=vms(3)), cloud("b", **QUOTA, vms=vms(2, "idle"))], 100),
        ([cloud("a", **QUOTA, cores_ctl=30), cloud("b", **QUOTA, cores_ctl=40)], 70),
        ([cloud("a", **QUOTA, cores_ctl=80), cloud("b", **QUOTA, cores_ctl=80)], 100),
        ([cloud("a", **QUOTA, vms=vms(5, foreign=True)), cloud("b", **QUOTA)], 90),
        ([cloud("a", cores_softmax=4, vms=vms(5, foreign=True))], 0),
    ],
)
def test_a_groups_core_ceiling_counts_a_shared_project_once(clouds, ceiling):
    assert core_ceiling(survey_of(group("atlas", *clouds)).clouds) == ceiling
