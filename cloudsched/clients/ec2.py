"""Reads an account's instance types, instance limit, instances and spot requests from EC2."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import boto3
import botocore.session
from botocore.config import Config
from botocore.configprovider import BOTOCORE_DEFAUT_SESSION_VARIABLES
from botocore.exceptions import BotoCoreError, ClientError
from botocore.parsers import ResponseParserError
from pydantic import AliasPath, BaseModel, Field, ValidationError

from cloudsched.clients.base import Account
from cloudsched.domain.readings import Listing, VmReading
from cloudsched.domain.replies import Label, causes, sift
from cloudsched.domain.snapshot import Amount, Flavor, Name, Positive, Quota
from portal.core.errors import Refusal

# The tags that may hold a VM's name, best first. cloudscheduler sets `csv2`.
NAME_TAGS = ("csv2", "Name")


class InstanceType(BaseModel):
    name: Name = Field(alias="InstanceType")
    cores: Positive = Field(validation_alias=AliasPath("VCpuInfo", "DefaultVCpus"))
    ram: Positive = Field(validation_alias=AliasPath("MemoryInfo", "SizeInMiB"))


class MaxInstances(BaseModel):
    value: Amount = Field(validation_alias=AliasPath("AttributeValues", 0, "AttributeValue"))


class Tag(BaseModel):
    key: str = Field("", alias="Key")
    value: Label = Field("", alias="Value")


class Tagged(BaseModel):
    tags: list[Tag] = Field([], alias="Tags")

    @property
    def name(self) -> str:
        values = {tag.key: tag.value for tag in self.tags}
        return next(filter(None, map(values.get, NAME_TAGS)), "")


class SpotRequest(Tagged):
    instance_type: Name = Field(validation_alias=AliasPath("LaunchSpecification", "InstanceType"))


class Instance(Tagged):
    instance_type: Name = Field(alias="InstanceType")
    state: Name = Field(validation_alias=AliasPath("State", "Name"))
    spot_request_id: Name | None = Field(None, alias="SpotInstanceRequestId")


def read_instance_type(entry: Any) -> Flavor:
    size = InstanceType.model_validate(entry)
    return Flavor(size.name, size.name, size.cores, size.ram)  # no disk: it boots from a volume


def read_spot_request(entry: Any) -> VmReading:
    request = SpotRequest.model_validate(entry)
    return VmReading(request.name, request.instance_type, "BUILD")


def read_instance(entry: Any, request: VmReading | None) -> VmReading:
    instance = Instance.model_validate(entry)
    return VmReading(
        # A spot instance does not inherit the tags of its request.
        name=request.name if request and request.name else instance.name,
        flavor=instance.instance_type,
        status="ACTIVE" if instance.state in ("pending", "running") else "ERROR",
        former_id=instance.spot_request_id,
    )


@cache
def sealed_session() -> boto3.Session:
    """A session in which no setting comes from AWS_* variables or from ~/.aws."""
    variables = {
        name: (None, None, default, convert)
        for name, (_, _, default, convert) in BOTOCORE_DEFAUT_SESSION_VARIABLES.items()
    }
    variables["config_file"] = variables["credentials_file"] = (None, None, os.devnull, None)
    return boto3.Session(botocore_session=botocore.session.Session(variables))


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError, ResponseParserError, ValueError) as error:
        raise Refusal(str(error)) from None


def listed(reply: dict[str, Any], key: str) -> list[Any]:
    if key not in reply:  # any well-formed XML parses, such as a proxy's error page
        raise Refusal(f"EC2's reply has no list of {key}.")
    return reply[key]


class EC2Client:
    def __init__(self, account: Account) -> None:
        config = Config(
            connect_timeout=account.timeout_seconds,
            read_timeout=account.timeout_seconds,
            retries={"total_max_attempts": 1},  # the next poll is the retry
            proxies={},
        )
        with refusing():
            # With both keys given, boto3 looks for no others, in instance metadata or elsewhere.
            self._ec2 = sealed_session().client(
                "ec2",
                endpoint_url=account.authurl,
                region_name=account.region,
                aws_access_key_id=account.username,
                aws_secret_access_key=account.secret,
                verify=account.cacertificate or True,
                config=config,
            )

    def flavors(self) -> Listing[Flavor]:
        types = self._list("describe_instance_types", "InstanceTypes", page_size=100)
        return sift("instance type", types, "InstanceType", read_instance_type)

    def quota(self) -> Quota:
        with refusing():
            reply = self._ec2.describe_account_attributes()
        for attribute in listed(reply, "AccountAttributes"):
            if attribute.get("AttributeName") == "max-instances":
                try:
                    return Quota(instances=MaxInstances.model_validate(attribute).value)
                except ValidationError as error:
                    raise Refusal(f"EC2's max-instances makes no sense: {causes(error)}") from None
        return Quota()

    def vms(self) -> Listing[VmReading]:
        # Requests come first, so that one fulfilled between the two calls is seen as its instance.
        entries = list(self._list("describe_spot_instance_requests", "SpotInstanceRequests"))
        requests = sift("spot request", entries, "SpotInstanceRequestId", read_spot_request)
        instances = (
            instance
            for reservation in self._list("describe_instances", "Reservations")
            for instance in reservation.get("Instances", [])
            if instance.get("State", {}).get("Name") != "terminated"
        )
        vms = sift(
            "instance",
            instances,
            "InstanceId",
            lambda entry: read_instance(
                entry, requests.items.get(entry.get("SpotInstanceRequestId"))
            ),
        )
        waiting = {
            entry.get("SpotInstanceRequestId")
            for entry in entries
            if entry.get("State") in ("open", "active")
        } - {vm.former_id for vm in vms.items.values()}
        vms.items |= {key: vm for key, vm in requests.items.items() if key in waiting}
        vms.faults += requests.faults
        vms.unread |= requests.unread
        return vms

    def _list(self, operation: str, key: str, page_size: int = 1000) -> Iterator[Any]:
        paginator = self._ec2.get_paginator(operation)
        with refusing():
            for page in paginator.paginate(PaginationConfig={"PageSize": page_size}):
                yield from listed(page, key)
