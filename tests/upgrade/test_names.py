"""A program that was written against a release keeps working."""

import copy
import json
import sys
from importlib import import_module

import pytest
import yaml

from portal import moved
from tests.processes import ROOT, Portal
from tests.upgrade import surface
from tests.upgrade.schemas import breaks


@pytest.fixture(scope="module")
def released(release):
    return json.loads(Portal(release, command=[sys.executable, surface.__file__]).run())


@pytest.fixture(scope="module")
def api_schema():
    return surface.api_schema()


def fault_of(path, old_arguments):
    try:
        arguments = surface.arguments_of(surface.find(path))
    except (ImportError, AttributeError):
        return "is gone"
    if old_arguments is not None and not surface.takes_old_arguments(old_arguments, arguments):
        return f"took {old_arguments} and takes {arguments}"
    return None


def test_every_released_name_imports_and_takes_its_old_arguments(released):
    faults = {path: fault_of(path, arguments) for path, arguments in released["names"].items()}

    assert "accounting.services.ingest:read_source" in faults
    assert "\n".join(f"{path} {fault}" for path, fault in faults.items() if fault) == ""


@pytest.mark.parametrize(
    ("function", "fits"),
    [
        (lambda site, month=None, *, again=False, dry=False: 0, True),
        (lambda month, site=None, *, again=False: 0, False),
        (lambda site, month, *, again=False: 0, False),
        (lambda site, month=None: 0, False),
    ],
)
def test_only_optional_arguments_may_be_added(function, fits):
    old = surface.arguments_of(lambda site, month=None, *, again=False: 0)
    assert surface.takes_old_arguments(old, surface.arguments_of(function)) is fits


def test_an_old_path_gives_the_very_module_that_replaced_it():
    for old, new in moved.MODULES.items():
        assert import_module(old) is import_module(new)
    with pytest.raises(ModuleNotFoundError):
        import_module("accounting.services.never_was")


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
