import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cloudsched.snapshots.domain import snapshot_json
from cloudsched.snapshots.domain.snapshot_file import read_snapshot
from portal.core.errors import Refusal
from tests.cloudsched.examples import NOW, SMALL, cloud, file_of, group, vms


def read(data):
    return read_snapshot(data, "site.json", now=5)


def faults(data):
    with pytest.raises(Refusal) as refusal:
        read(data)
    return refusal.value.faults


def test_one_attempt_reports_every_fault_with_its_place_and_cause():
    north = cloud(
        flavors=[{**SMALL, "cores": 0}, SMALL], vms=[{"id": "a", "state": "asleep"}, {"id": "b"}]
    )
    place = 'site.json: groups[0] "atlas" > clouds[0] "north" > '
    assert sorted(
        fault.removeprefix(place) for fault in faults(file_of(group("atlas", north)))
    ) == [
        'flavors[0] "small" > cores: It must be greater than or equal to 1; it is 0.',
        'flavors[1] "small" > name: This name is given twice: flavors[0] has it too.',
        "vms[0] \"a\" > state: It must be 'starting', 'unregistered', 'idle', 'running', "
        "'retiring', 'manual' or 'error'; it is \"asleep\".",
        'vms[1] "b" > state: A VM that is not foreign needs one: starting, unregistered, idle, '
        "running, retiring, manual, error.",
    ]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"cores_ctrl": 4}, "cores_ctrl: There is no such key"),
        ({"outage": "x"}, "outage: There is no such key"),
        ({"cores_ctl": -2}, "cores_ctl: It must be greater than or equal to 0"),
        ({"cores_ctl": True}, "cores_ctl: It must be"),
        ({"cores_ctl": 2**31}, "less than or equal to 2147483647"),
        ({"ram_ctl": "4 GB"}, 'ram_ctl: It must be a valid integer; it is "4 GB"'),
        ({"spot_price": float("nan")}, "spot_price"),
        ({"authurl": "keystone:5000"}, "authurl: Enter an address"),
        ({"authurl": "https://host:99999"}, "authurl: Enter an address"),
        ({"authurl": "https://robot:hunter2@host"}, "Leave the user name and password out"),
        ({"vm_boot_volume": "20 GB"}, "vm_boot_volume: Enter a JSON object"),
        ({"password": "hunter2"}, "never holds a secret"),
        ({"region": "a\0b"}, "NUL"),
        ({"region": "\ud800"}, "surrogate"),
        ({"\ud800\n": 1}, "clouds[0]"),
        ({"region": "x" * 256}, "at most 255"),
        ({"flavors": {}}, "flavors: It must be a valid list; it is an object"),
        ({"flavors": [{"name": "x"}]}, "ram: This key is required"),
        ({"vms": vms(1, since=NOW * 1000)}, "since: It must be less than"),
        ({"vms": vms(1) + vms(1, flavor="large")}, "id is given twice, and its entries differ"),
    ],
)
def test_a_cloud_that_makes_no_sense_is_refused(keys, words):
    message = "\n".join(faults(file_of(group("atlas", cloud(**keys)))))
    assert words in message
    assert "hunter2" not in message
    message.encode()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "line 1, column 1: This is not JSON"),
        (b'{"groups": [\n{"name": "a",}]}', "line 2, column 14"),
        (b'{"groups": [{"name": "caf\xe9"}]}', "not UTF-8"),
        (b"[]", 'object with the key "groups"'),
        (b"{}", "groups: This key is required"),
        (b"[" * 100_000, "nested"),
        (b'{"now": ' + b"1" * 5000 + b"}", "thousands of digits"),
        (b'{"groups": [{"name": "a", "jobs": [], "jobs": []}]}', '"a" > jobs: This key is given'),
        (b'{"groups": [], "now": 1, "now": null}', "now: This key is given twice"),
        (file_of(group("a"), group("a")), "name is given twice"),
        (file_of(group("a", aliases={"near": ["nort"]})), 'near: The group has no cloud named "no'),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(data, words):
    assert words in "\n".join(faults(data))


def test_size_and_number_of_entries_are_limited(monkeypatch):
    assert "500,000 objects and lists" in faults(file_of(group(jobs=[{}] * 500_000)))[0]
    assert "10,000 keys and names" in faults(file_of(group(aliases={"a": [1] * 10_000})))[0]
    monkeypatch.setattr(snapshot_json, "MAX_BYTES", 10)
    assert "larger than" in faults(file_of(group()))[0]


@pytest.mark.parametrize(
    ("clouds", "flavors", "jobs", "cause"),
    [
        (5000, 0, 0, "5,001 groups, clouds, aliases and metadata files"),
        (501, 0, 1000, "501,000 pairs of a cloud and a kind of idle job"),
        (1, 5000, 4001, "20,005,000 pairs of a flavor and a kind of idle job"),
    ],
)
def test_a_small_file_that_makes_much_work_is_refused(clouds, flavors, jobs, cause):
    sizes = [{"id": n, "name": n, "cores": 1, "ram": 1} for n in range(flavors)]
    large = {
        "name": "atlas",
        "clouds": [{"name": n, "flavors": sizes} for n in range(clouds)],
        "jobs": [{"request_ram": n} for n in range(jobs)],
    }
    assert cause in faults(file_of(large))[0]


def test_a_flood_of_faults_is_cut_short():
    found = faults(file_of(group(jobs=[{"cpus": 1}] * 150)))
    assert (len(found), found[-1]) == (101, "site.json: There are more faults than these 100.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_type_and_save_it_reads_like_a_clean_one(encoding):
    typed = cloud(
        cores_ctl="8",
        ram_ctl="-1",
        flavors=[{**SMALL, "id": 1, "ram": 4096.0}],
        vms=[{"id": "a", "state": "Running"}, {"id": "b", "foreign": "true"}],
    )
    clean = cloud(
        cores_ctl=8,
        flavors=[SMALL],
        vms=[{"id": "a", "state": "running"}, {"id": "b", "foreign": True}],
    )
    data = file_of(group("a", typed)).decode().encode(encoding)
    assert read(data) == read(file_of(group("a", clean)))


def test_a_vm_listed_again_counts_once_and_as_its_clouds_own():
    listed = vms(1) + vms(1) + vms(1, foreign=True)
    [vm] = read(file_of(group("a", cloud(vms=listed)))).groups[0].clouds[0].vms
    assert (vm.foreign, vm.since) == (False, NOW)


def test_identical_jobs_become_one_row_with_the_earliest_date():
    jobs = [{"queued": 9}, {"queued": 7, "count": 2}, {"count": 0}, {"state": "held"}]
    rows = read(file_of(group(jobs=jobs))).groups[0].jobs
    assert [(row.state, row.count, row.queued) for row in rows] == [("idle", 3, 7), ("held", 1, 0)]


KEYS = st.sampled_from(
    [
        "name",
        "clouds",
        "vms",
        "id",
        "state",
        "foreign",
        "aliases",
        "jobs",
        "count",
        "flavors",
        "quota",
        "cores",
        "authurl",
    ]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=150)
@given(st.dictionaries(KEYS, ANYTHING, max_size=2), st.dictionaries(KEYS, ANYTHING, max_size=2))
def test_any_json_is_read_or_refused(group_keys, cloud_keys):
    document = {"groups": [{"name": "a", "clouds": [{"name": "b", **cloud_keys}], **group_keys}]}
    try:
        names = [each.name for each in read(json.dumps(document).encode()).groups]
    except Refusal as refusal:
        names = refusal.faults
    assert names
