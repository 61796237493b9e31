"""Who gets the join file, its tokens, and what is asked of the files that go with it."""

import email
import gzip
import subprocess
from datetime import timedelta
from importlib import import_module

import jwt
import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils import timezone

from cloudsched.domain.snapshot import Metadata
from cloudsched.domain.user_data import pack
from cloudsched.models import Group, MetadataFile
from cloudsched.models.groups import JOIN_FILE, join_file_content
from portal.configuration.applying import apply_configuration
from tests.cloudsched import examples
from tests.cloudsched.polling import add_cloud
from tests.cloudsched.scheduling import edit, findings
from tests.cloudsched.test_user_data import parts_of
from tests.processes import ROOT

pytestmark = pytest.mark.django_db


def names():
    return sorted(MetadataFile.objects.values_list("name", flat=True))


@pytest.mark.parametrize("files", ["", ", metadata_files: [{name: a.yaml}]"])
def test_a_group_from_the_configuration_file_gets_it_and_keeps_it(files):
    text = f"cloud_groups: [{{name: atlas{files}}}]".encode()
    assert JOIN_FILE in apply_configuration("a", text, prune=True).changes[-1].place
    assert apply_configuration("a", text, prune=True).changes == []
    assert JOIN_FILE in names()


@pytest.mark.parametrize(("own", "after"), [([], [JOIN_FILE]), ([{"name": "own"}], ["own"])])
def test_a_group_with_no_file_gets_it_when_it_is_switched_on(own, after):
    examples.store(examples.group("atlas", metadata=own))
    assert JOIN_FILE not in names()
    edit(Group.objects.get(), is_scheduled=True)
    assert names() == after
    examples.store(examples.group("atlas"))
    assert (names(), Group.objects.get().is_scheduled) == ([], True)


@pytest.mark.parametrize("own_line", ["", "packages: [cvmfs]\n"])
def test_an_upgrade_updates_it_unless_it_was_edited(own_line):
    show = ["git", "-C", ROOT, "show", f"50e75c6:cloudsched/models/{JOIN_FILE}"]
    stored = subprocess.check_output(show, text=True) + own_line
    Group.objects.create(name="atlas").metadata_files.create(name=JOIN_FILE, content=stored)
    upgrade = import_module("cloudsched.migrations.0004_note_places_and_update_join_files")
    upgrade.update_join_files(apps, None)
    assert MetadataFile.objects.get().content == (stored if own_line else join_file_content())


def test_it_advertises_the_flavors_size(world):
    world.group.add_join_file()
    world.waiting["atlas"] = 1
    world.step()
    assert (
        "NUM_CPUS = 2\n      MEMORY = 4096\n"
        in parts_of(world.machines[0].order.user_data)[JOIN_FILE][1]
    )


def test_every_part_has_a_merge_rule_unless_it_has_its_own():
    files = [Metadata("a", content="runcmd: []"), Metadata("b", content="merge_type: list()")]
    parts = email.message_from_bytes(gzip.decompress(pack(files, "openstack"))).get_payload()
    assert ["list(append)" in part.get("Merge-Type", "") for part in parts] == [True, False]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("#cloud-config\npackages: [a\n", "not one YAML document"),
        ("packages:\n\t- a\n", "line 2"),
        ("#cloud-config\n- a\n", "has keys"),
        ("#cloud-config\nruncmd: reboot\n", "line 2: runcmd must be a list"),
        ("#!/bin/sh\nreboot\n", "x-shellscript"),
    ],
)
def test_faulty_cloud_config_is_refused(content, fault):
    file = MetadataFile(group=Group.objects.create(name="atlas"), name="a", content=content)
    with pytest.raises(ValidationError, match=fault):
        file.full_clean()


def test_a_renamed_file_stays_excluded():
    cloud = add_cloud("http://127.0.0.1:1", excluded_metadata=["a", "other"])
    edit(cloud.group.metadata_files.create(name="a"), name="b")
    cloud.refresh_from_db()
    assert cloud.excluded_metadata == ["b", "other"]


@pytest.mark.parametrize("field", ["htcondor_token", "worker_token"])
@pytest.mark.parametrize(("days", "severity"), [(31, None), (29, "warning"), (-1, "serious")])
def test_a_finding_comes_before_a_token_ends(field, days, severity):
    token = jwt.encode({"exp": timezone.now() + timedelta(days=days)}, "dummy" * 8)
    Group.objects.create(name="atlas", **{field: token + "\n"})
    seen = findings().get("token_expiring")
    assert (seen and seen.severity) == severity
