from crr.domain.changes import compare
from crr.domain.reading import read_document
from crr.domain.writing import to_text, write_document
from tests.crr.files import CLEAN, CONDOR, file_of


def written(data, version="1.2"):
    return write_document(read_document(data), version)


def test_the_later_form_has_its_own_spellings_and_no_cpu_times():
    resource = written(CLEAN, "1.5")["computingresources"][CONDOR]
    assert (resource["capacity_hs06"], resource["max_walltime_minutes"]) == (25600, 4320)
    assert resource["max_memory_gb"] == 2
    assert resource["shares"]["short"] == {
        "type": "queue",
        "max_walltime_minutes": 720,
        "max_memory_gb": 4,
    }
    assert not {"capacity_HS06", "memory_GB", "default_cputime_minutes"} & resource.keys()


def test_the_later_form_reads_back_with_only_the_cpu_times_lost():
    changes = compare(written(CLEAN), written(to_text(written(CLEAN, "1.5")).encode()))
    assert len(changes) == 5
    assert all(change.place.endswith("_cputime_minutes") for change in changes)


def test_access_points_are_one_set_only_if_all_but_their_urls_agree():
    points = {
        "all": {"endpoint_urls": ["a"]},
        "listed": {"endpoint_urls": ["b", "a"], "shares": ["y", "x"]},
        "narrow": {"endpoint_urls": ["c"], "shares": ["x"]},
        "marked": {"endpoint_urls": ["d"], "room": 2},
    }
    document = written(file_of(farm={"shares": {"x": {}, "y": {}}, "accesspoints": points}))
    assert document["computingresources"]["farm"]["accesspoints"] == {
        "all": {"endpoint_urls": ["a", "b"]},
        "narrow": points["narrow"],
        "marked": points["marked"],
    }


def test_changes_name_each_place_with_its_values():
    before = file_of(farm={"os": "EL8", "shares": {"a": {}, "b": {"type": "queue"}}}, old={})
    after = file_of(farm={"os": "EL9", "shares": {"b": {}, "a": {}, "c": {}}})
    assert [str(change) for change in compare(written(before), written(after))] == [
        'changed resource farm, os: "EL8" -> "EL9"',
        'removed resource farm, share b, type: "queue"',
        "added resource farm, share c: {}",
        'changed resource farm, order of shares: ["a", "b"] -> ["b", "a"]',
        'removed resource old: {"site": "EXAMPLE-SITE"}',
    ]
