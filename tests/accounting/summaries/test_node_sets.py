"""A set of nodes is never written out to be checked or matched."""

from fnmatch import fnmatchcase
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounting.domain.nodes import NodeSet

WRITTEN_OUT = {
    "[8-11]": ["8", "9", "10", "11"],
    "[01,09-10, 1]": ["01", "09", "10", "1"],
    **{text: [text] for text in ("a", "1", "*", "?", "[a-b]")},
}
pieces = st.lists(st.sampled_from(list(WRITTEN_OUT)), min_size=1, max_size=3)
NODES = ["".join(letters) for size in (1, 2, 3) for letters in product("a019", repeat=size)]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(pieces, min_size=1, max_size=3))
def test_a_set_holds_what_it_would_if_it_were_written_out(items):
    nodes = NodeSet(",".join(map("".join, items)))
    names = {"".join(each) for item in items for each in product(*map(WRITTEN_OUT.get, item))}
    assert nodes.size == len(names)
    for node in NODES:
        assert (node in nodes) == any(fnmatchcase(node, name) for name in names)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ("[0-99999]" * 555, "in 1,000 characters"),
        ("[0-99999]" * 111, "from 1 to 100,000 nodes"),
        (",".join(f"{rack}-[0-99999]" for rack in range(70)), "from 1 to 100,000 nodes"),
    ],
    ids=["too long", "multiplied", "added"],
)
def test_a_short_text_of_too_many_nodes_is_refused(site, api, nodes, cause):
    benchmark = {"site": site.pk, "type": "HEPSPEC", "level": 1, "nodes": nodes}
    response = api.post("/api/v1/accounting/benchmarks/", benchmark)
    assert response.status_code == 400
    assert cause in response.text
