import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crr.domain import rules
from crr.domain.reading import read_document
from crr.domain.syntax import MAX_BYTES, MAX_LENIENT_BYTES
from crr.domain.writing import to_text, write_document
from portal.core.errors import Refusal
from tests.crr.files import CLEAN, file_of, one_resource


def published(data):
    return write_document(read_document(data))


def farm(members):
    resource = published(one_resource(members))["computingresources"]["farm"]
    assert resource.pop("site") == "EXAMPLE-SITE"
    return resource


def faults(data):
    with pytest.raises(Refusal) as caught:
        read_document(data)
    return caught.value.faults


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_every_unicode_encoding_reads_alike(encoding):
    assert published(CLEAN.decode().encode(encoding)) == published(CLEAN)


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (
            '"version_of": 1.0, "jobmanager_version": 10.10',
            {"jobmanager_version": "10.10", "version_of": 1},
        ),
        ('"STATUS": " Production "', {"status": "production"}),
        ('"SiteName": "EXAMPLE-SITE"', {}),
        ('"memory_GB": 2, "max_memory_gb": "2.0"', {"memory_GB": 2}),
        ('"memory_GB": null, "max_memory_gb": 2', {"memory_GB": 2}),
        (
            '"number_logical_cpus": 0, "capacity_hs06": 1e3',
            {"number_logical_cpus": 0, "capacity_HS06": 1000},
        ),
        ('"os": "", "assigned_vos": [], "shares": [], "comment": null, "mine": null', {}),
        ('"assigned_vos": "atlas, CMS ATLAS"', {"assigned_vos": ["atlas", "CMS"]}),
        ('"shares": {"idle": {}}', {"shares": {"idle": {}}}),
        (
            '"gpu": {"type": "A100", "max_memory_gb": 40}',
            {"gpu": {"max_memory_gb": 40, "type": "A100"}},
        ),
        ('"contact": {"site": "x", "tel": "1"}', {"contact": {"site": "x", "tel": "1"}}),
        (
            '"comment": "\u201cnew\u201d, ] // it\u2019s so",',
            {"comment": "\u201cnew\u201d, ] // it\u2019s so"},
        ),
        (
            '\u2018comment\u2019: \u2018it\u2019s "ours"\u2019 // don\'t',
            {"comment": 'it\u2019s "ours"'},
        ),
        ('/* it\u2019s \u201c */ \u201cos": \u201dEL9\u201d', {"os": "EL9"}),
    ],
)
def test_files_are_read_generously(members, expected):
    assert json.dumps(farm(members + "\n")) == json.dumps(expected)


def test_a_comment_may_precede_a_file_with_no_outer_braces():
    assert published(b'// {ours}\n"computingresources": {} // end') == {"computingresources": {}}


def test_top_level_keys_of_the_sites_own_are_kept():
    assert published(b'{"contact": "ops", "ComputingResources": {}}')["contact"] == "ops"


@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ('"memory_GB": -1', "memory_GB: -1 is negative"),
        ('"memory_GB": "2,5"', '"2,5" is not a number'),
        ('"memory_GB": true', "true is not a number"),
        ('"memory_GB": NaN', "NaN is not a number"),
        ('"memory_GB": 1e999', "1e999 is larger than"),
        ('"number_logical_cpus": 1.5', "1.5 is not a whole number"),
        ('"memory_GB": 2, "default_memory_GB": 4', "memory_GB is 2 and default_memory_GB is 4"),
        ('"os": "a", "os": "a"', '"os" is given twice'),
        ('"mine": {"a": 1, "a": 2}', '"mine": "a" is given twice'),
        ('"mine": [Infinity]', "Infinity is not a number that JSON can hold"),
        ('"os": ["EL9"]', "is not text"),
        ('"os": "\\u0000"', "holds a NUL"),
        ('"mine": {"\\ud800": 1}', "surrogate"),
        (f'"os": "{"x" * 256}"', "longer than 255"),
        ('"shares": ["long"]', "shares: expected an object"),
        ('"shares": {"a": {}, "a ": {}}', "this name is given twice"),
        ('"shares": {"": {}}', "a name cannot be empty"),
        ('"late": {"type": "queue"}', '"late": this share is out of place'),
        ('"ce": {"endpoint_urls": []}', '"ce": this access point is out of place'),
        ('"next": {"site": "X", "os": "EL9"}', '"next": this resource is out of place'),
        ('"shares": {"accesspoints": {"ce": {"flavour": "ARC-CE"}}}', "access point is out of"),
    ],
)
def test_a_fault_names_its_resource_and_cause(members, fault):
    (message,) = faults(one_resource(members))
    assert message.startswith('resource "farm"')
    assert fault in message
    message.encode()  # printable, whatever the file held


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (b" \n", "the file is empty"),
        (b"<html>\n", "line 1: not JSON near '<html>'"),
        (b'"a": 1\n"b": 2', "line 2: not JSON"),
        (b'{"computingresources": {\n\n', "line 1: not JSON: the file ends"),
        (b'{\n"comment": "Gen\xe8ve"}', "line 2: not UTF-8"),
        (b'{"resources": {}}', "not a CRR document"),
        (b"[1]", "not a CRR document"),
        (b'{"computingresources": [{"site": "X"}]}', "list form from before CRR 1.2"),
        (b'{"ComputingServices": {"farm": {}}}', "draft from before CRR 1.2, whose units"),
        (b'{"computingresources": {"farm": {"os": "EL9"}}}', '"site" is missing'),
        (b"[" * 33 + b"]" * 33, "nested more than 32"),
        (b"[" * 100_000, "nested more than 32"),
        (b"//\n" + b"[" * 9_000, "nested more than 32"),
        (b" " * (MAX_BYTES + 1), "larger than 5 MB"),
        pytest.param(b"[" + b"{}," * 300_000 + b"{}]", "more than 500,000 values", id="values"),
        (b"//" + b" " * MAX_LENIENT_BYTES, "over 100 kB must be strict JSON"),
        pytest.param(b"a: [" + b"1," * 10_000 + b"]", "over 10,000 values must be", id="dense"),
        (file_of(farm={"shares": dict.fromkeys(range(50_000))}), "more than 50,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_crr_document_is_refused_with_the_cause(data, fault):
    (message,) = faults(data)
    assert fault in message


def test_the_deepest_allowed_nesting_is_read_even_leniently():
    assert "mine" in farm('"mine": ' + "{a:" * 29 + "1" + ",}" * 29)


def test_every_fault_is_reported_at_once():
    data = file_of(a={"status": "live", "memory_GB": -1}, b={"site": "", "shares": {"s": 3}})
    assert len(faults(data)) == 4


def test_a_flood_of_faults_is_cut_short():
    found = faults(file_of(farm={"shares": dict.fromkeys(range(5_000), 1)}))
    assert (len(found), found[-1]) == (1_001, "stopped after 1,000 faults")


def test_oddities_of_real_files_are_warnings():
    odd = {
        "assigned_vos": ["ATLAS"],
        "capacity_HS6": 1,
        "shares": {"long": {"assigned_vos": ["atlas", "cms"]}},
        "accesspoints": {"ce": {"endpoint_urls": ["ce.example.org:9619"]}},
    }
    resources = read_document(file_of(odd=odd, bare={})).resources
    assert [warning for resource in resources for warning in rules.warnings(resource)] == [
        'resource "odd": "capacity_HS6" is kept as a key of the site\'s own; '
        "did you mean capacity_HS06?",
        'resource "odd", share "long": VO "cms" is not assigned to the resource',
        'resource "odd", access point "ce": "ce.example.org:9619" has no scheme, such as https://',
        'resource "bare" has no shares',
        'resource "bare" has no VOs',
    ]


KEYS = st.sampled_from(["os", "memory_GB", "assigned_vos", "shares", "accesspoints", "x", "type"])
TREES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(KEYS, TREES, max_size=2))
def test_any_resource_is_refused_or_published_in_a_form_that_reads_back_the_same(body):
    try:
        text = to_text(published(file_of(farm=body)))
    except Refusal:
        return
    assert to_text(published(text.encode())) == text
