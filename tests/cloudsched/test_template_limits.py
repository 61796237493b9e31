"""No template takes the portal's own time or memory, wherever it is rendered."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from cloudsched.domain import templates, user_data
from cloudsched.domain.snapshot import Metadata
from cloudsched.domain.templates import Allowance, render
from cloudsched.models import Group, VMLife, metadata_checks
from portal.configuration.applying import apply_configuration
from portal.core.errors import Refusal
from tests.cloudsched import examples
from tests.cloudsched.test_user_data import FILES, noise

ENDLESS = "{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}"
HUGE = "{{ 'x'|center(900000000) }}"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(templates, "MAX_FILE_SECONDS", 0.1)


@pytest.mark.parametrize(
    "content",
    [
        ENDLESS,
        "{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(60) }}",
        "{{ (9999 ** 9999)|round(-99999999) }}",  # one call into C
    ],
)
def test_a_template_that_runs_on_is_refused(impatient, content):
    with pytest.raises(Refusal, match=r"a\.j2: It takes more than 0.1 seconds"):
        render("a.j2", content, {})
    assert render("b.j2", "{{ name }}", {"name": "zoë"}) == "zoë"


@pytest.mark.parametrize(
    "content",
    [
        HUGE,
        "{% set s = vm_name %}" + "{% set s = s ~ s %}" * 60,
    ],
)
def test_a_template_that_takes_much_memory_is_refused(api, content):
    file = {"group": Group.objects.create(name="atlas").pk, "name": "a.j2", "content": content}
    response = api.post(FILES, file)
    assert response.status_code == 400
    assert "a.j2: It needs more than 200 MB" in response.text


def test_a_stored_template_past_the_limits_fails_only_its_boot_and_preview(world, api):
    world.group.metadata_files.create(name="a.j2", content=HUGE)
    world.waiting["atlas"] = 1
    world.step()
    assert not world.machines
    assert "more than 200 MB" in str(list(VMLife.objects.filter(has_failed=True).values()))
    assert "more than 200 MB" in api.get(f"/api/v1/cloud/clouds/{world.cloud.pk}/user-data/").text
    other = {"group": world.group.pk, "name": "b.j2", "content": "{{ vm_name }}"}
    assert api.post(FILES, other).status_code == 201


def test_templates_share_one_allowance():
    allowance = Allowance(0.1)
    for content in (ENDLESS, "harmless"):
        with pytest.raises(Refusal, match="together take more than 5 seconds"):
            render("a.j2", content, {}, allowance)


def configure(*contents):
    files = [{"name": f"{n}.j2", "content": content} for n, content in enumerate(contents)]
    document = {"cloud_groups": [{"name": "atlas", "metadata_files": files}]}
    apply_configuration("portal.yaml", json.dumps(document).encode())


def test_all_the_templates_of_a_configuration_share_one_allowance(db, monkeypatch):
    monkeypatch.setattr(metadata_checks, "Allowance", lambda: Allowance(0.1))
    with pytest.raises(Refusal, match=r"1\.j2: The templates together"):
        configure(ENDLESS, "harmless")


def test_a_configuration_whose_files_are_too_large_together_stores_nothing(db):
    text = noise(60_000)
    with pytest.raises(Refusal, match="user data is too large"):
        configure(text[:40_000], text[40_000:])
    assert not Group.objects.all()


def test_trying_files_on_clouds_has_a_limit(db, monkeypatch):
    monkeypatch.setattr(metadata_checks, "MAX_SECONDS", -1)
    with pytest.raises(Refusal, match="every metadata file on every cloud of"):
        examples.store(examples.group(metadata=[{"name": "a"}]))


def test_a_vms_files_are_limited_together():
    files = [Metadata(f"{n}.j2", content="{{ 'x' * 999999 }}") for n in range(1000)]
    with pytest.raises(Refusal, match=r"with 4\.j2, it has more than 4,000,000 characters"):
        user_data.rendered(files, {})


def test_text_that_cannot_be_sent_is_refused():
    with pytest.raises(Refusal, match="surrogates not allowed"):
        render("a.j2", r"{{ '\ud800' }}", {})


def test_a_sandbox_that_has_ended_is_replaced():
    render("a.j2", "", {})
    [process] = templates._sandbox._idle
    process.kill()
    process.wait()
    assert render("a.j2", "{{ 1 + 1 }}", {}) == "2"


def test_each_thread_gets_its_own_reply():
    with ThreadPoolExecutor(8) as pool:
        texts = pool.map(lambda n: render("a.j2", "{{ n }}", {"n": n}), range(100))
    assert list(texts) == list(map(str, range(100)))


def test_a_forked_worker_has_a_sandbox_of_its_own():
    render("a.j2", "", {})
    if not (pid := os.fork()):
        os._exit(len(templates._sandbox._idle))
    assert os.waitpid(pid, 0) == (pid, 0)
    assert render("a.j2", "still there", {}) == "still there"
