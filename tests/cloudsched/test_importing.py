import io
import json

import pytest

from cloudsched.models import VM, Cloud, Flavor, Group
from cloudsched.snapshots.importing import import_snapshot
from cloudsched.snapshots.loading import load_snapshot, load_survey
from cloudsched.views.domain.views import VIEWS
from portal.core.errors import Refusal
from portal.core.models import Change
from tests.cases import expected_of
from tests.cloudsched.examples import (
    CASES,
    LARGE,
    NOW,
    SHARED,
    assert_rows_match,
    cloud,
    group,
    store,
    vms,
)

pytestmark = [pytest.mark.postgresql, pytest.mark.django_db]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_case_gives_its_rows_from_the_database(case):
    expected = expected_of(case, "view", "rows")
    data = (case / "input.json").read_bytes()

    import_snapshot(io.BytesIO(data), case.name)

    rows = VIEWS[expected["view"]].compute(load_survey(json.loads(data).get("now")))
    assert_rows_match(rows, expected["rows"])


def busy_group(name):
    files = [{"name": "base.yaml", "content": "#cloud-config"}]
    north = cloud(vms=vms(3), metadata=files)
    return group(name, north, jobs=[{}], aliases={"near": ["north"]}, metadata=files)


def test_loading_takes_seven_queries_however_much_is_stored(django_assert_num_queries):
    store(*map(busy_group, "abc"))
    with django_assert_num_queries(7):
        survey = load_survey()
        assert all(view.compute(survey) for name, view in VIEWS.items() if name != "idle_vms")


def test_importing_twice_is_importing_once():
    store(busy_group("a"))
    first = load_snapshot(NOW)
    assert store(busy_group("a")).warnings == []
    assert load_snapshot(NOW) == first


def test_a_group_in_the_file_is_replaced_and_others_are_left_alone():
    store(busy_group("a"), busy_group("b"), group("c", cloud("old")))

    result = store(group("a", cloud(flavors=[{**LARGE, "cores": 16}])), group("c"))

    groups = {each.name: each for each in load_snapshot(NOW).groups}
    [north] = groups["a"].clouds
    assert [(flavor.name, flavor.cores) for flavor in north.flavors] == [("large", 16)]
    assert not any([north.vms, north.metadata, groups["a"].jobs, groups["a"].aliases])
    assert len(groups["b"].clouds[0].vms) == 3
    assert (groups["c"].clouds, result.warnings) == ([], ["c/old is not in the file: removed."])


def test_a_refused_file_leaves_the_stored_data_whole():
    store(busy_group("a"))
    with pytest.raises(Refusal):
        store(group("a"), group("b", cloud(flavors=[{**LARGE, "cores": 0}])))
    assert (Group.objects.count(), Flavor.objects.count(), VM.objects.count()) == (1, 2, 3)


def test_a_polled_cloud_that_the_file_lacks_is_kept():
    Cloud.objects.create(group=Group.objects.create(name="a"), name="live")
    assert "kept" in store(group("a")).warnings[-1]
    assert Cloud.objects.get().is_polled


def test_a_cloud_offers_nothing_until_it_is_polled_or_imported():
    store(group("a", cloud()))
    assert load_survey(NOW * 2).clouds[0].offers
    Cloud.objects.update(is_polled=True, polled_at=None)
    assert "not been polled" in load_survey().clouds[0].cloud.closed


@pytest.mark.parametrize(
    ("authurl", "password"), [(SHARED["authurl"], "hunter2"), ("http://127.0.0.1:18402", "")]
)
def test_a_password_outlasts_an_import_unless_the_address_changes(authurl, password):
    store(group("a", cloud(**SHARED)))
    Cloud.objects.update(password="hunter2")
    store(group("a", cloud(authurl=authurl)))
    assert Cloud.objects.get().password.reveal() == password


def test_an_import_reaches_the_change_log():
    store(group("a", cloud(cores_ctl=4)))
    store(group("a", cloud(cores_ctl=8, vms=vms(2))))
    newest, earlier = (change.changes for change in Change.objects.all()[:2])
    assert (newest["imported VMs"], earlier) == ([0, 2], {"cores_ctl": [4, 8]})


@pytest.mark.parametrize(("size", "warnings"), [({}, 1), ({"cores": 2}, 0)])
def test_a_vm_that_would_count_as_nothing_is_pointed_out(db, size, warnings):
    result = store(group("a", cloud(vms=vms(2, flavor="Small", **size))))
    assert sum('"Small"' in warning for warning in result.warnings) == warnings
