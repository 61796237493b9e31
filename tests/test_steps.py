"""A case cannot pass by a slip of the pen."""

import json
import sys

import pytest

from tests import steps

PRINTED = {
    "object": {"added": 2, "site": {"name": "A", "share": 0.333}},
    "rows": [{"vo": "atlas", "jobs": 1}, {"vo": "atlas", "jobs": 2}],
}


@pytest.fixture
def run(tmp_path_factory, settings, monkeypatch):
    """Run a case whose commands are the keys of PRINTED."""
    monkeypatch.setattr(steps, "call_command", lambda name: json.dump(PRINTED[name], sys.stdout))

    def run(*case_steps, **keys):
        case, settings.DATA_DIR = map(tmp_path_factory.mktemp, ("case", "data"))
        (case / "expected.json").write_text(json.dumps({"steps": case_steps, **keys}))
        steps.run_case(case)

    return run


def test_an_unknown_key_beside_the_steps_is_refused(run):
    with pytest.raises(ValueError, match=r"has unknown keys: rejected$"):
        run({"run": "object"}, why="It is known.", rejected=0)


@pytest.mark.parametrize(
    ("step", "key"),
    [
        ({"run": "object", "say": ["added"]}, "say"),
        ({"run": "rows", "by": ["vo"]}, "by"),
        ({"run": "rows", "apel": {}}, "apel"),
        ({"rum": "rows"}, "rum"),
        ({"apel": {}, "says": ["added"]}, "says"),
        ({"apel": {"A": {"NumberOfJob": 0}}}, "NumberOfJob"),
    ],
)
def test_an_unknown_key_in_a_step_is_refused_before_any_is_run(run, step, key):
    with pytest.raises(ValueError, match=f"^Step 2 of .* has unknown keys: {key}$"):
        run({"run": "no-such-command"}, step)


@pytest.mark.parametrize(
    ("command", "check", "right", "wrong"),
    [
        ("object", "exit", 0, 1),
        ("object", "says", ["added"], ["removed"]),
        ("object", "never_says", ["removed"], ["added"]),
        ("object", "gives", {"added": 2}, {"addded": None}),
        ("object", "contains", {"site": {"share": 0.33}}, {"site": {"shares": 0.33}}),
        ("object", "contains", {"site": {"vo": None}}, {"site": {"name": None}}),
        ("rows", "rows", [{"jobs": 2}, {"jobs": 1}], [{"jobs": 2}]),
        ("rows", "rows", [{"jobs": 2}, {"jobs": 1}], [{"jobs": 2}, {"job": None}]),
        ("rows", "has", [{"jobs": 2}], [{"jobs": 2, "v0": None}]),
        ("rows", "sums", [{"jobs": 3}], [{"jobs": 2}]),
    ],
)
def test_each_check_passes_what_is_printed_and_fails_what_is_not(run, command, check, right, wrong):
    run({"run": command, check: right})
    with pytest.raises(AssertionError):
        run({"run": command, check: wrong})
