import pytest

from cloudsched.scheduling.domain.explain import missing_flavors, why_waiting
from tests.cloudsched.examples import cloud, group, survey_of, vms


@pytest.mark.parametrize(
    ("keys", "job", "cause", "words"),
    [
        ({}, {}, "can_start", "5 of small"),
        ({"enabled": False}, {}, "closed", "disabled"),
        ({}, {"target_alias": "nowhere"}, "alias", "does not list this cloud"),
        ({}, {"target_alias": "typo"}, "alias", "typo, is not defined"),
        ({"flavors": []}, {}, "no_flavor", "no flavors"),
        ({}, {"instance_type": "south:small"}, "no_flavor", "south:small, is no flavor"),
        ({"defaults": {"flavor": "gone"}}, {}, "no_flavor", "default flavor, north:gone"),
        ({"defaults": {"flavor": "small"}}, {"request_cpus": 4}, "too_small", "2 of the 4 cores"),
        ({}, {"request_ram": 20000, "request_swap": 1}, "too_small", "RAM and 0 of the 1 GB"),
        ({"excluded_flavors": ["large"]}, {"request_cpus": 4}, "excluded", "large is excluded"),
        ({"excluded_flavors": ["small"], "cores_ctl": 4}, {}, "control", "large (8 cores)"),
        ({"quota": {"ram": 100}}, {}, "quota", "RAM quota of 100 MB of RAM has 100 left"),
        ({"cores_softmax": 3, "vms": vms(2, foreign=True)}, {}, "control", "passed by 1"),
        ({"vms": vms(5, "starting")}, {}, "back_pressure", "5 VMs are starting"),
        ({"vms": vms(10, "idle")}, {}, "back_pressure", "10 VMs for the same"),
        ({"vms": vms(1, "starting")}, {"count": 2}, "covered", "jobs ask for 2 cores"),
    ],
)
def test_each_cloud_says_why_it_starts_no_vm(keys, job, cause, words):
    jobs = [{"count": 100, **job}]
    survey = survey_of(group("atlas", cloud(**keys), jobs=jobs, aliases={"nowhere": []}))
    atlas = survey.groups["atlas"]

    [answer] = why_waiting(survey, atlas, atlas.waiting[0].job)

    assert answer["cause"] == cause
    assert words in answer["reason"]


@pytest.mark.parametrize(
    ("keys", "missing"),
    [
        ({}, []),
        ({"enabled": False}, [("north:small", "closed"), ("north:large", "closed")]),
        ({"quota": {"cores": 7}}, [("north:large", "quota")]),
        (
            {"excluded_flavors": ["small"], "ram_ctl": 5000},
            [("north:small", "excluded"), ("north:large", "control")],
        ),
    ],
)
def test_each_flavor_that_is_not_available_has_a_cause(keys, missing):
    [capacity] = survey_of(group("atlas", cloud(**keys))).clouds
    assert [(row["flavor"], row["cause"]) for row in missing_flavors(capacity)] == missing
