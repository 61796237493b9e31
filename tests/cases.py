"""Reads what a case expects. A key that no test reads would check nothing, so it is refused."""

import json


def expected_of(case, *known):
    """The case's `expected.json`, which may have these keys and `why`."""
    expected = json.loads((case / "expected.json").read_text())
    refuse_unknown_keys(expected, ["why", *known], case.name)
    return expected


def refuse_unknown_keys(given, known, place):
    if unknown := sorted(set(given) - set(known)):
        raise ValueError(f"{place} has unknown keys: {', '.join(unknown)}")
