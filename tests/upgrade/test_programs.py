"""A program that was written against a release keeps working."""

import copy
import inspect
import json
import re
import sys
from pkgutil import resolve_name

import pytest
import yaml

from tests.processes import ROOT, Portal
from tests.upgrade import surface
from tests.upgrade.schemas import breaks


@pytest.fixture(scope="module")
def released(release):
    return json.loads(Portal(release.folder, command=[sys.executable, surface.__file__]).run())


@pytest.fixture(scope="module")
def api_schema():
    return surface.api_schema()


def test_every_python_name_that_the_manual_promises_is_there():
    manual = (ROOT / "docs/compatibility.md").read_text()
    promised = re.findall(r"^\| `([\w.]+)(?:\((\w+)\))?` \|", manual, re.MULTILINE)
    assert ("accounting.ingest.runs.read_source", "source") in promised
    for path, argument in promised:
        thing = resolve_name(path)
        if argument:
            inspect.signature(thing).bind(**{argument: None})


def test_every_released_command_takes_its_old_flags(released):
    assert "accounting_ingest --format slurm" in released["flags"]
    assert set(released["flags"]) - set(surface.flags()) == set()


def test_no_released_route_or_field_is_gone(released, api_schema):
    assert "\n".join(breaks(released["api"], api_schema)) == ""


def test_the_committed_schema_is_the_served_one(api_schema):
    committed = yaml.load((ROOT / "docs/openapi.yaml").read_text(), yaml.CSafeLoader)

    assert breaks(committed, api_schema) == []
    is_current = committed == api_schema
    assert is_current, "The API has changed. Run `make schema`."


def test_a_route_or_field_that_goes_or_becomes_required_is_noticed(api_schema):
    later = copy.deepcopy(api_schema)
    del later["paths"]["/api/v1/vos/{id}/"]["delete"]
    del later["components"]["schemas"]["VO"]["properties"]["description"]
    later["components"]["schemas"]["VORequest"]["required"].append("description")

    assert set(breaks(api_schema, later)) >= {
        "gone: DELETE /api/v1/vos/{id}/",
        "gone: GET /api/v1/vos/ reply results description",
        "newly required: POST /api/v1/vos/ request description",
    }
