"""A flavor suits only if the cloud can boot it, the image can run on it, and the job fits."""

import pytest

from cloudsched.domain.boot_volume import BootVolume
from cloudsched.domain.snapshot import Image
from cloudsched.scheduling.domain.explain import why_waiting
from cloudsched.scheduling.domain.plan import plan
from portal.core.errors import Refusal
from tests.cloudsched.examples import cloud, group, survey_of, vms


def flavor(name, cores, **keys):
    return {"id": name, "name": name, "cores": cores, "ram": 2048 * cores, **keys}


EC2 = [
    flavor("c6g.medium", 1, architectures="arm64"),
    flavor("mac1.metal", 2, architectures="x86_64_mac"),
    flavor("t2.large", 4, architectures="i386,x86_64"),
]


def outcome(job, image=None, **keys):
    """The plan's flavor and count, or else the reason for none."""
    north = cloud(cores_ctl=100, **keys)
    survey = survey_of(group("atlas", north, jobs=[job], defaults={"image": "alma9"}))
    atlas = survey.groups["atlas"]
    atlas.clouds[0].cloud.images = {"alma9": image} if image else {}
    boots = [(line["flavor"].removeprefix("north:"), line["count"]) for line in plan(survey)]
    return boots[0] if boots else why_waiting(survey, atlas, atlas.waiting[0].job)[0]["reason"]


@pytest.mark.parametrize(
    ("image", "job", "chosen"),
    [
        (Image("x86_64"), {}, "t2.large"),
        (Image("arm64"), {}, "c6g.medium"),
        (None, {}, "t2.large"),
        (None, {"instance_type": "north:c6g.medium"}, "c6g.medium"),
    ],
)
def test_the_flavor_has_the_images_architecture(image, job, chosen):
    assert outcome(job, image, flavors=EC2) == (chosen, 1)


def test_a_default_flavor_that_cannot_run_the_image_is_named():
    reason = outcome({}, Image("x86_64"), flavors=EC2, defaults={"flavor": "c6g.medium"})
    assert reason == "The default flavor, north:c6g.medium, is for arm64, and the image for x86_64."


@pytest.mark.parametrize("image", [Image(min_ram=5000), Image(min_disk=21)])
def test_the_flavor_has_what_the_image_needs(image):
    assert outcome({}, image) == ("large", 1)


def test_with_no_boot_volume_an_instance_has_its_images_disk():
    image, job = Image("x86_64", min_disk=10, own_disk=10), {"request_disk": 160}
    assert "only 10 of the 160 GB" in outcome(job, image, flavors=EC2)
    assert outcome(job, image, flavors=EC2, vm_boot_volume='{"GBs": 160}') == ("t2.large", 1)


def test_a_boot_volume_is_the_disk_in_demand_and_in_supply():
    keys = {"flavors": [flavor("small", 2)], "vm_boot_volume": '{"GBs": 10, "GBs_per_core": 5}'}
    assert outcome({"count": 3, "request_disk": 20}, **keys, vms=vms(1)) == ("small", 2)


@pytest.mark.parametrize(
    "text",
    [
        '{"GB": 20}',
        '{"gbs": 20}',
        '{"GBs": "20 GB"}',
        '{"GBs": -1}',
        '{"GBs": 1.5}',
        '{"GBs": true}',
        '{"GBs": NaN}',
        '{"volume_type": "ssd"}',
    ],
)
def test_a_misspelt_boot_volume_is_refused(text):
    with pytest.raises(Refusal, match="boot volume"):
        BootVolume.read(text)


def test_a_boot_volume_is_read_as_cloudscheduler_writes_it():
    assert BootVolume.read('{"GBs": "20", "volume_type": "ssd"}') == (20, 0, "ssd")
