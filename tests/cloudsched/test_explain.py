import pytest

from cloudsched.scheduling.domain.explain import missing_flavors, why_waiting
from tests.cloudsched.examples import cloud, group, survey_of, vms


@pytest.mark.parametrize(
    ("keys", "job", "cause", "words"),
    [
        ({}, {}, "can_start", "5 of small"),
        ({}, {"instance_type": "large"}, "can_start", "5 of large"),
        ({"cores_ctl": None}, {}, "no_ceiling", "Enter its cores control"),
        ({"vm_boot_volume": '{"GBs": 9}'}, {"request_disk": 10}, "too_small", "9 of the 10 GB"),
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
    north, defaults = cloud(**{"cores_ctl": 1000} | keys), {"image": "alma9"}
    survey = survey_of(group("atlas", north, jobs=jobs, aliases={"nowhere": []}, defaults=defaults))
    atlas = survey.groups["atlas"]
    atlas.group.is_scheduled = True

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


@pytest.mark.parametrize(("image", "cause"), [("alma9", "switched_off"), ("", "unknown_name")])
def test_a_group_that_is_off_starts_nothing_and_hides_no_fault(image, cause):
    survey = survey_of(group("atlas", cloud(cores_ctl=8), jobs=[{"image": image}]))
    atlas = survey.groups["atlas"]
    assert why_waiting(survey, atlas, atlas.waiting[0].job)[0]["cause"] == cause
