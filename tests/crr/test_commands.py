import io
import json
import sys

import pytest
from django.core.management import CommandError, call_command

from crr.models import Resource
from portal.core.models import Site
from tests.crr.files import CASES, CLEAN, cases_with, file_of

pytestmark = pytest.mark.django_db


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def spelled_out(document):
    """What plain equality overlooks too: 2 against 2.0, and the order of named things."""
    order = []
    for name, resource in document["computingresources"].items():
        assert isinstance(resource.pop("publication_time"), int)
        order.append([name, *resource.get("shares", ()), *resource.get("accesspoints", ())])
    return json.dumps(document, sort_keys=True), order


@pytest.mark.parametrize("case", cases_with("document"))
def test_a_case_is_published_as_expected_with_no_worker(case):
    run("crr_import", CASES / case / "input.json")
    exported = json.loads(run("crr_export")[0])
    assert spelled_out(exported) == spelled_out(cases_with("document")[case])


@pytest.mark.parametrize("command", ["crr_import", "crr_validate"])
@pytest.mark.parametrize("case", cases_with("refused_naming"))
def test_a_bad_case_is_refused_by_file_place_and_cause(command, case):
    path = CASES / case / "input.json"
    with pytest.raises(CommandError) as caught:
        run(command, path)
    assert str(caught.value).startswith(f"{path}: ")
    assert all(word in str(caught.value) for word in cases_with("refused_naming")[case])
    assert not Site.objects.exists()


@pytest.fixture
def stdin(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_a_dry_run_prints_the_changes_and_stores_nothing(resource, stdin):
    stdin(CLEAN.replace(b"2048", b"4096"))
    assert run("crr_import", "-", "--dry-run")[0].splitlines() == [
        "EXAMPLE-SITE: 1 change would be made",
        f"  changed resource {resource}, number_logical_cpus: 2048 -> 4096",
    ]
    assert Resource.objects.get(pk=resource.pk).number_logical_cpus == 2048


def test_validation_warns_without_touching_the_database(stdin, django_assert_num_queries):
    stdin(file_of(farm={"assigned_vos": ["atlas"]}))
    with django_assert_num_queries(0):
        out, err = run("crr_validate", "-")
    assert out == "Valid: 1 resource.\n"
    assert 'standard input: resource "farm" has no shares' in err


def test_the_export_is_the_download_and_includes_a_waiting_change(resource, client):
    resource.store(os="EL10")
    exported, _ = run("crr_export", "--crr-version", "1.5")
    assert "EL10" in exported
    assert exported == client.get("/crr.json?version=1.5").text


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.json: No such file"):
        run("crr_import", tmp_path / "absent.json")
