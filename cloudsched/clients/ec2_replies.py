"""From the items of EC2's replies to flavors, images and VMs."""

from typing import Any

from pydantic import AliasPath, BaseModel, Field

from cloudsched.clients.replies import Label
from cloudsched.domain.readings import VmReading
from cloudsched.domain.snapshot import MAX_TEXT, Amount, Flavor, Image, Name, Positive

# An instance's state in Nova's words. Any other is an error.
STATUSES = {"pending": "BUILD", "running": "ACTIVE", "terminated": "DELETED"}
# The tags that may hold a VM's name, best first. cloudscheduler's `csv2` names only the owner.
NAME_TAGS = ("csv2", "Name")


class InstanceType(BaseModel):
    name: Name = Field(alias="InstanceType")
    cores: Positive = Field(validation_alias=AliasPath("VCpuInfo", "DefaultVCpus"))
    ram: Positive = Field(validation_alias=AliasPath("MemoryInfo", "SizeInMiB"))
    architectures: list[Name] = Field(
        [], validation_alias=AliasPath("ProcessorInfo", "SupportedArchitectures")
    )


class Device(BaseModel):
    name: Label = Field("", alias="DeviceName")
    gb: Amount = Field(0, validation_alias=AliasPath("Ebs", "VolumeSize"))


class MachineImage(BaseModel):
    architecture: Label = Field("", alias="Architecture")
    root_device: Label = Field("", alias="RootDeviceName")
    devices: list[Device] = Field([], alias="BlockDeviceMappings")


class Tag(BaseModel):
    key: str = Field("", alias="Key")
    value: Label = Field("", alias="Value")


class Tagged(BaseModel):
    tags: list[Tag] = Field([], alias="Tags")

    @property
    def name(self) -> str:
        values = {tag.key: tag.value for tag in self.tags if tag.value != self.owner}
        return next(filter(None, map(values.get, NAME_TAGS)), "")

    @property
    def owner(self) -> str:
        """The `csv2` tag if it is `group--cloud--hostid`, which is the same on every VM."""
        owners = (tag.value for tag in self.tags if tag.key == "csv2")
        return next((owner for owner in owners if owner.count("--") == 2), "")


class SpotRequest(Tagged):
    instance_type: Name = Field(validation_alias=AliasPath("LaunchSpecification", "InstanceType"))


class Instance(Tagged):
    instance_type: Name = Field(alias="InstanceType")
    state: Name = Field(validation_alias=AliasPath("State", "Name"))
    spot_request_id: Name | None = Field(None, alias="SpotInstanceRequestId")
    private_name: Label = Field("", alias="PrivateDnsName")
    public_name: Label = Field("", alias="PublicDnsName")
    fault: Label = Field("", validation_alias=AliasPath("StateReason", "Message"))


def read_instance_type(entry: Any) -> Flavor:
    size = InstanceType.model_validate(entry)
    architectures = ",".join(size.architectures)[:MAX_TEXT]
    return Flavor(size.name, size.name, size.cores, size.ram, architectures=architectures)


def read_image(entry: Any) -> Image:
    image = MachineImage.model_validate(entry)
    root = next((device.gb for device in image.devices if device.name == image.root_device), 0)
    return Image(image.architecture, min_disk=root, own_disk=root)


def read_spot_request(entry: Any) -> VmReading:
    request = SpotRequest.model_validate(entry)
    return VmReading(request.name, request.instance_type, "BUILD", owner=request.owner)


def read_instance(entry: Any, request: VmReading | None) -> VmReading:
    instance = Instance.model_validate(entry)
    return VmReading(
        # A spot instance does not inherit the tags of its request.
        name=request.name if request and request.name else instance.name,
        flavor=instance.instance_type,
        status=STATUSES.get(instance.state, "ERROR"),
        former_id=instance.spot_request_id,
        owner=request.owner if request and request.owner else instance.owner,
        dns_names=tuple(filter(None, [instance.private_name, instance.public_name])),
        fault=instance.fault,
    )
