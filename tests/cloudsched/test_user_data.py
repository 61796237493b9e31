"""What a VM is given, and which metadata files are refused when they are saved."""

import base64
import email
import gzip
from random import Random

import pytest
import yaml

from cloudsched.domain.templates import render
from cloudsched.domain.vm_states import vm_name
from cloudsched.models import Group, MetadataFile
from portal.core.errors import Refusal
from tests.cloudsched import examples
from tests.cloudsched.polling import add_cloud

FILES = "/api/v1/cloud/metadata-files/"


def parts_of(user_data):
    message = email.message_from_bytes(gzip.decompress(user_data))
    return {
        part.get_filename(): (part.get_content_type(), part.get_payload(decode=True).decode())
        for part in message.get_payload()
    }


def noise(length):
    return base64.b64encode(Random(1).randbytes(length)).decode()


def test_a_vm_gets_the_files_in_order_with_only_templates_rendered(world):
    world.group.worker_token, world.group.worker_cert = "dummy-token", "dummy-cert"
    world.group.save()
    world.group.add_join_file()
    add = world.group.metadata_files.create
    add(name="b.sh", mime_type="text/x-shellscript", content="echo {{ zoë }}\n")
    add(
        name="a.j2",
        content="{{cs_user}} {{cs_flavor}} {{cs_condor_host_ip}} {{cs_condorworker_cert}}",
    )
    add(name="off", enabled=False)
    world.waiting["atlas"] = 1
    world.step()
    [machine] = world.machines
    parts = parts_of(machine.order.user_data)
    assert list(parts) == ["a.j2", "b.sh", "join-pool.yaml.j2"]
    assert parts["b.sh"] == ("text/x-shellscript", "echo {{ zoë }}\n")
    *words, cert = parts["a.j2"][1].split()
    assert words == ["pilot", "small", "127.0.0.1"]
    assert gzip.decompress(base64.b64decode(cert)) == b"dummy-cert"
    config = yaml.safe_load(parts["join-pool.yaml.j2"][1])
    assert (config["hostname"], config["write_files"][0]["content"]) == (
        machine.name,
        "dummy-token\n",
    )


def test_the_preview_masks_secrets_however_a_file_spells_them(world, api):
    world.group.worker_token = "dummy-token"
    world.group.save()
    world.group.metadata_files.create(name="a.j2", content="{{ cs_condorworker_token|upper }}")
    [file] = api.get(f"/api/v1/cloud/clouds/{world.cloud.pk}/user-data/").json()
    assert file["content"] == "••••••••"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ cs_clod_name }}", "'cs_clod_name' is undefined"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ vm_name.__class__.__mro__ }}", "unsafe"),
        ("{% include 'other' %}", "no loader"),
        ("{{ vm_name * 10**8 }}", "too often"),
        (
            "{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}",
            "loops more",
        ),
    ],
)
def test_a_template_that_does_not_render_is_refused_with_its_line(api, line, cause):
    group = Group.objects.create(name="atlas")
    response = api.post(FILES, {"group": group.pk, "name": "a.j2", "content": f"one\ntwo\n{line}"})
    assert response.status_code == 400
    assert "a.j2, line 3: " in response.text
    assert cause in response.text


def test_a_template_may_ask_whether_a_variable_is_set():
    assert render("a.j2", "{% if absent %}a{% endif %}{{ absent|default('b') }}\n", {}) == "b\n"


@pytest.mark.parametrize(
    ("cloud_type", "size", "limit"), [("openstack", 30_000, "65,535"), ("amazon", 9000, "16 KB")]
)
def test_files_that_together_are_too_large_are_refused(api, cloud_type, size, limit):
    group = add_cloud("http://127.0.0.1:1", cloud_type=cloud_type).group
    text = noise(2 * size)
    first, second = (
        api.post(FILES, {"group": group.pk, "name": name, "content": content}, format="json")
        for name, content in {"a": text[: len(text) // 2], "b": text[len(text) // 2 :]}.items()
    )
    assert (first.status_code, second.status_code) == (201, 400)
    assert limit in second.text


def test_a_snapshot_with_a_broken_template_stores_nothing(db):
    with pytest.raises(Refusal, match=r"a\.j2, line 1"):
        examples.store(examples.group(metadata=[{"name": "a.j2", "content": "{{"}]))
    assert not Group.objects.all()


def test_a_new_group_gets_the_file_that_joins_its_pool(api):
    api.post("/api/v1/cloud/groups/", {"name": "atlas"})
    MetadataFile.objects.get(name="join-pool.yaml.j2").full_clean()


def test_a_vms_name_is_a_host_name_whatever_its_group_is_called():
    assert vm_name("Belle II", "cc.example", "7", "abc") == "Belle-II--cc-example--7--abc"
    assert vm_name("g" * 99, "north", "7", "abc") == "g" * 48 + "--north--7--abc"
