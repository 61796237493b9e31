"""Runs a case of several steps: its `expected.json` lists commands and what each must give.

{"run": "COMMAND ...", ...}    `{case}` stands for a copy of the case's folder
    "exit": 1                  the status, if it is not 0
    "says": ["word"]           on either stream
    "never_says": ["word"]     on neither
    "gives": {"key": value}    in the JSON object that it prints
    "contains": {"a": {...}}   the same at any depth; null stands for a key that is absent
    "rows": [{...}]            all the rows that it prints, by the keys given
    "has": [{...}]             some of those rows
    "sums": [{...}], "by": []  their totals, grouped by those keys
{"apel": {"SITE": {...}}}      what APEL holds once it has had the outbox

Numbers may differ by 0.01. Any other key is refused before the first step runs.
"""

import io
import json
import shlex
import shutil
from collections import Counter, defaultdict
from contextlib import redirect_stderr, redirect_stdout

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.test import override_settings

from tests.cases import expected_of, refuse_unknown_keys

CHECKS = ("exit", "says", "never_says", "gives", "contains", "rows", "has", "sums")
APEL_TOTALS = ("NumberOfJobs", "WallDuration", "NormalisedWallDuration")


def cases_in(folder):
    """A mark that runs a test once for each `case` in the folder."""
    return pytest.mark.parametrize("case", sorted(folder.iterdir()), ids=lambda case: case.name)


def run_case(case, server=None):
    """`server` is a model of APEL's, for a case that asks what APEL holds."""
    steps = expected_of(case, "steps")["steps"]
    for number, step in enumerate(steps, start=1):
        _check_keys(step, f"Step {number} of {case.name}")
    folder = shutil.copytree(case, settings.DATA_DIR / "case")
    for path in (*folder.glob("*.cfg"), *folder.glob("*.yaml")):
        path.write_text(path.read_text().replace("{case}", str(folder)))
    with override_settings(LOG_FOLDERS=[str(folder)]):
        for step in steps:
            if "run" in step:
                _check_command(step, str(folder))
                continue
            server.drain(settings.DATA_DIR / "apel" / "outgoing")
            for site, wanted in step["apel"].items():
                assert {name: server.totals(site)[name] for name in wanted} == wanted, step


def _check_keys(step, place):
    if "run" in step:
        refuse_unknown_keys(step, ["run", *CHECKS, *(["by"] if "sums" in step else [])], place)
        return
    refuse_unknown_keys(step, ["apel"], place)
    for totals in step["apel"].values():
        refuse_unknown_keys(totals, APEL_TOTALS, place)


def _check_command(step, folder):
    status, stdout, stderr = _call(w.replace("{case}", folder) for w in shlex.split(step["run"]))
    assert status == step.get("exit", 0), (step, stderr)
    printed = (stdout + stderr).replace(folder, "")
    assert [word for word in step.get("says", ()) if word not in printed] == [], step
    assert [word for word in step.get("never_says", ()) if word in printed] == [], step
    if "contains" in step:
        _check_within(json.loads(stdout), step["contains"])
    if "gives" in step:
        assert _left_over([json.loads(stdout)], [step["gives"]]) == []
    if "rows" in step:
        assert _left_over(json.loads(stdout), step["rows"]) == [], step
    if "has" in step:
        _left_over(json.loads(stdout), step["has"])
    if "sums" in step:
        sums = _sums(json.loads(stdout), step.get("by", []), step["sums"][0])
        assert _left_over(sums, step["sums"]) == [], step


def _call(words):
    status, stdout, stderr = 0, io.StringIO(), io.StringIO()
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            call_command(*words)
        except CommandError as error:
            status = error.returncode
            stderr.write(str(error))
        except SystemExit as error:
            status = error.code
    return status, stdout.getvalue(), stderr.getvalue()


def _check_within(found, wanted):
    if isinstance(found, dict) and isinstance(wanted, dict):
        for key, value in wanted.items():
            _check_within(found.get(key), value)
    else:
        assert found == _roughly(wanted)


def _left_over(rows, wanted_rows):
    """Strike out a row for each wanted one, which must be there."""
    rows = list(rows)
    for wanted in wanted_rows:
        close = {key: _roughly(value) for key, value in wanted.items()}
        seen = [{key: row.get(key, ...) for key in wanted} for row in rows]
        assert close in seen
        del rows[seen.index(close)]
    return rows


def _roughly(value):
    return pytest.approx(value, abs=0.01) if type(value) in (int, float) else value


def _sums(rows, by, names):
    groups = defaultdict(Counter)
    for row in rows:
        amounts = {name: row[name] or 0 for name in names if name not in by}
        groups[tuple(row[key] for key in by)].update(amounts)
    return [dict(zip(by, key, strict=True)) | dict(amounts) for key, amounts in groups.items()]
