import copy
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cloudsched.domain.snapshot import VmState
from cloudsched.scheduling.domain.plan import plan
from tests.cloudsched.examples import (
    LARGE,
    NOW,
    SHARED,
    SMALL,
    capped,
    cloud,
    group,
    survey_of,
    vms,
)

MANY = [{"count": 100}]


def boots(*groups, turn=0):
    lines = plan(survey_of(*groups), turn)
    return [(x["group_name"], x["flavor"], x["count"]) for x in lines if x["action"] == "boot"]


def retired(*groups):
    return [line["vmid"] for line in plan(survey_of(*groups)) if line["action"] == "retire"]


@pytest.mark.parametrize(
    ("job", "limits", "count", "why"),
    [
        ({"count": 100}, {}, 5, "a batch is at most 5"),
        ({"count": 3}, {}, 2, "that covers them"),
        ({"count": 3, "request_ram": 4000}, {}, 3, "12,000 MB of RAM"),
        ({"count": 4, "request_disk": 20}, {}, 4, "80 GB of disk"),
        ({"count": 100}, {"cores_ctl": 7}, 3, "the cores control of 7 cores has 7 left"),
        ({"count": 100}, {"quota": {"instances": 1}}, 1, "the instance quota"),
    ],
)
def test_a_batch_is_the_least_of_five_the_room_and_the_need(job, limits, count, why):
    [line] = plan(survey_of(group("atlas", capped(**limits), jobs=[job])))
    assert (line["flavor"], line["count"]) == ("north:small", count)
    assert why in line["reason"]


def test_disk_is_no_need_on_a_flavor_that_boots_from_a_volume():
    diskless = capped(flavors=[{**SMALL, "disk": 0}])
    assert boots(group("a", diskless, jobs=[{"request_disk": 500}])) == [("a", "north:small", 1)]


def test_the_jobs_settings_beat_the_defaults():
    defaults = {"image": "alma9", "network": "private", "keep_alive": 600}
    job = {"image": "alma10", "keep_alive": 0, "target_alias": "near"}
    atlas = group("a", capped(), defaults=defaults, aliases={"near": ["north"]}, jobs=[job])
    [line] = plan(survey_of(atlas))
    assert (line["image"], line["network"], line["keep_alive"]) == ("alma10", "private", 0)
    assert line["target_alias"] == "near"


def test_groups_take_turns_at_the_last_room_of_a_shared_project():
    a, b = (group(name, capped(**SHARED, quota={"cores": 4}), jobs=MANY) for name in "ab")
    assert boots(a, b, turn=0) == [("a", "north:small", 2)]
    assert boots(a, b, turn=1) == [("b", "north:small", 2)]


def test_every_row_gets_a_turn_even_when_groups_compete():
    jobs = [{"count": 9, "image": "one"}, {"count": 9, "image": "two"}]
    survey = survey_of(*(group(n, capped(**SHARED, quota={"cores": 2}), jobs=jobs) for n in "ab"))
    served = {(x["group_name"], x["image"]) for turn in range(4) for x in plan(survey, turn)}
    assert len(served) == 4


def test_a_later_batch_does_not_push_an_earlier_one_over_its_soft_maximum():
    a = group("a", capped(**SHARED, cores_softmax=6), jobs=[{"count": 4}])
    b = group("b", capped(**SHARED), jobs=MANY)
    assert boots(a, b) == [("a", "north:small", 2), ("b", "north:small", 1)]


def test_a_busy_endpoint_is_skipped_for_the_next_cloud():
    busy = capped("busy", **SHARED, vms=vms(3, "starting") + vms(2, "unregistered"))
    calm = capped("calm", priority=1, authurl="http://127.0.0.1:18402")
    assert boots(group("a", busy, calm, jobs=MANY)) == [("a", "calm:small", 5)]


def test_this_cycles_boots_count_as_back_pressure():
    a, b = (group(name, capped(**SHARED), jobs=MANY) for name in "ab")
    assert boots(a, b) == [("a", "north:small", 5)]


@pytest.mark.parametrize(
    ("idle", "running", "starts"), [(9, 0, True), (10, 0, False), (10, 110, True), (11, 119, False)]
)
def test_too_many_idle_vms_hold_a_row_back(idle, running, starts):
    atlas = group("a", capped(vms=vms(idle, "idle") + vms(running)), jobs=[{"count": 1000}])
    assert bool(boots(atlas)) == starts


def test_overdue_vms_retire_but_a_marked_one_is_not_asked_for_again():
    old = {"since": NOW - 2000}
    marked = {"id": "marked", "state": "error", "updater": "scheduler", **old}
    [line] = plan(survey_of(group("a", cloud(vms=[*vms(1, "idle", **old), marked]))))
    assert (line["vmid"], line["reason"]) == (
        "idle-0",
        "Idle for 2,000 s; job_alive allows 1,800 s.",
    )


def test_a_cloud_over_its_ceiling_sheds_idle_vms_first_and_manual_ones_never():
    listed = vms(2) + vms(1, "idle") + vms(1, "manual") + vms(1, "retiring")
    assert retired(group("a", cloud(cores_ctl=6, vms=listed))) == ["idle-0"]
    assert retired(group("a", cloud(cores_ctl=0, vms=listed))) == [
        "idle-0",
        "running-0",
        "running-1",
    ]


def test_groups_over_a_shared_quota_shed_the_excess_once():
    limits = {**SHARED, "quota": {"cores": 6}}
    a = group("a", cloud(**limits, vms=vms(2)))
    b = group("b", cloud(**limits, vms=vms(2, "starting")))
    assert len(retired(a, b)) == 1


FLAVORS = [SMALL, LARGE, {"id": "3", "name": "fat", "cores": 1, "ram": 9000}]
SIZE = {flavor["name"]: flavor for flavor in FLAVORS}


def limit(most):
    return st.none() | st.integers(0, most)


@st.composite
def sites(draw):
    """Groups whose clouds fall into two projects, each cloud with its own idea of the quota."""
    groups, ids = [], iter(range(1000))
    for name in "abcd"[: draw(st.integers(1, 4))]:
        clouds = [
            cloud(
                f"c{number}",
                authurl=f"http://127.0.0.1:18401/{name}{number}",  # no back-pressure between them
                project=draw(st.sampled_from(["p", "p", "q"])),
                flavors=FLAVORS,
                cores_ctl=draw(limit(40)),
                cores_softmax=draw(limit(60)),
                ram_ctl=draw(limit(90_000)),
                quota={
                    "cores": draw(limit(60)),
                    "ram": draw(limit(150_000)),
                    "instances": draw(limit(20)),
                },
                vms=[
                    {
                        "id": f"vm-{next(ids)}",
                        "flavor": draw(st.sampled_from(list(SIZE))),
                        "state": draw(st.sampled_from(list(VmState))),
                        "foreign": draw(st.booleans()),
                    }
                    for _ in range(draw(st.integers(0, 2)))
                ],
            )
            for number in range(draw(st.integers(1, 2)))
        ]
        job = {"count": 60, "request_cpus": draw(st.integers(1, 8)), "request_ram": 4000}
        groups.append(group(name, *clouds, jobs=[job]))
    return groups


def excess(groups, target):
    """How far a cloud is past each of its limits, counted without the code under test."""

    def use(listed):
        return Counter(
            cores=sum(SIZE[vm["flavor"]]["cores"] for vm in listed),
            ram=sum(SIZE[vm["flavor"]]["ram"] for vm in listed),
            instances=len(listed),
        )

    sharing = [c for g in groups for c in g["clouds"] if c["project"] == target["project"]]
    project = use([vm for member in sharing for vm in member["vms"]])
    own = use([vm for vm in target["vms"] if not vm["foreign"]])
    pairs = [
        (own["cores"], target["cores_ctl"]),
        (own["ram"], target["ram_ctl"]),
        (project["cores"], target["cores_softmax"]),
        *((project[resource], value) for resource, value in target["quota"].items()),
    ]
    return [used - value for used, value in pairs if value is not None and used > value]


def cloud_of(groups, line):
    [owner] = [g for g in groups if g["name"] == line["group_name"]]
    return next(c for c in owner["clouds"] if c["name"] == line["cloud_name"])


@settings(max_examples=150)
@given(sites())
def test_carrying_out_plans_never_passes_a_ceiling_or_quota(groups):
    groups = copy.deepcopy(groups)
    for turn in range(3):
        lines = [line for line in plan(survey_of(*groups), turn) if line["action"] == "boot"]
        for line in lines:
            flavor = line["flavor"].partition(":")[2]
            cloud_of(groups, line)["vms"] += [
                {**vm, "id": f"{turn}-{line['group_name']}-{vm['id']}"}
                for vm in vms(line["count"], flavor=flavor, foreign=False)
            ]
        assert not any(excess(groups, cloud_of(groups, line)) for line in lines)


@settings(max_examples=60)
@given(sites())
def test_once_the_retired_vms_are_gone_only_manual_and_foreign_ones_can_be_too_many(groups):
    groups = copy.deepcopy(groups)
    gone = set(retired(*groups))
    clouds = [c for g in groups for c in g["clouds"]]
    for each in clouds:
        assert not any(
            vm["foreign"] or vm["state"] == "manual" for vm in each["vms"] if vm["id"] in gone
        )
        each["vms"] = [
            vm
            for vm in each["vms"]
            if vm["id"] not in gone and (vm["foreign"] or vm["state"] != "retiring")
        ]
    for each in clouds:
        if excess(groups, each):
            assert all(vm["foreign"] or vm["state"] == "manual" for vm in each["vms"])
