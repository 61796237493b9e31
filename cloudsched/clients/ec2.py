"""Reads an account on EC2, and boots and deletes its instances."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from http import HTTPStatus
from typing import Any

import boto3
import botocore.session
from botocore.config import Config
from botocore.configprovider import BOTOCORE_DEFAUT_SESSION_VARIABLES
from botocore.exceptions import BotoCoreError, ClientError
from botocore.parsers import ResponseParserError

from cloudsched.clients.base import Account, Images, list_catalogue
from cloudsched.clients.ec2_replies import (
    STATUSES,
    Tagged,
    read_image,
    read_instance,
    read_instance_type,
    read_spot_request,
)
from cloudsched.clients.replies import names_by_id, sift
from cloudsched.domain.catalogue import KEY_PAIR, NETWORK
from cloudsched.domain.orders import BootOrder, Declined
from cloudsched.domain.readings import Catalogue, Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from portal.core.errors import Refusal

# EC2 answers these with a 5xx, but has certainly started nothing.
_NO_CAPACITY = re.compile(r"(Insufficient\w*|Unfulfillable)Capacity")
MAX_FILTER_VALUES = 200


def run_request(order: BootOrder, group_ids: list[str], root_device: str) -> dict[str, Any]:
    tags = [{"Key": "Name", "Value": order.name}, {"Key": "csv2", "Value": order.owner}]
    request: dict[str, Any] = {
        "ImageId": order.image,
        "InstanceType": order.flavor_id,
        "MinCount": 1,
        "MaxCount": 1,
        "ClientToken": order.name,
        "SubnetId": order.network,
        "KeyName": order.keyname,
        "SecurityGroupIds": group_ids,
        "UserData": order.user_data,
        "TagSpecifications": [{"ResourceType": "instance", "Tags": tags}],
    }
    if order.volume_gb:
        volume: dict[str, Any] = {"VolumeSize": order.volume_gb, "DeleteOnTermination": True}
        volume |= {"VolumeType": order.volume_type} if order.volume_type else {}
        request["BlockDeviceMappings"] = [{"DeviceName": root_device, "Ebs": volume}]
    if order.spot_price:
        # A one-time request starts its instance at once or fails, and is never renewed.
        bid = {"MaxPrice": f"{order.spot_price:f}", "SpotInstanceType": "one-time"}
        request["InstanceMarketOptions"] = {"MarketType": "spot", "SpotOptions": bid}
    return {key: value for key, value in request.items() if value}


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
    except ClientError as error:
        # After a 5xx, perhaps from a proxy, the request may still be carried out.
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        is_full = _NO_CAPACITY.fullmatch(error.response.get("Error", {}).get("Code") or "")
        kind = Declined if is_full or status < HTTPStatus.INTERNAL_SERVER_ERROR else Refusal
        raise kind(str(error)) from None
    except (BotoCoreError, ResponseParserError, ValueError) as error:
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
            retries={"total_max_attempts": 1},  # a boot must never be sent twice
            proxies={},
        )
        self._secret = account.secret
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
        """Give no limits: AWS does not maintain its `max-instances`, so operators enter them."""
        return Quota()

    def vms(self) -> Listing[VmReading]:
        # Requests come first, so that one fulfilled between the two calls is seen as its instance.
        entries = list(self._list("describe_spot_instance_requests", "SpotInstanceRequests"))
        requests = sift("spot request", entries, "SpotInstanceRequestId", read_spot_request)
        instances = (
            instance
            for reservation in self._list("describe_instances", "Reservations")
            for instance in reservation.get("Instances", [])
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
        ended = [key for key, vm in vms.items.items() if vm.status == STATUSES["terminated"]]
        vms.ended = {key: vms.items.pop(key) for key in ended}
        vms.items |= {key: vm for key, vm in requests.items.items() if key in waiting}
        vms.faults += requests.faults
        vms.unread |= requests.unread
        return vms

    def catalogue(self, image_ids: Sequence[str]) -> Catalogue:
        listers = {NETWORK: self._subnets, KEY_PAIR: self._key_pairs}
        return list_catalogue(partial(self._images, image_ids), listers, self._secret)

    def boot(self, order: BootOrder) -> str:
        try:
            request = run_request(order, self._group_ids(order), self._root_device(order))
        except Refusal as refusal:
            raise Declined(str(refusal)) from None
        with refusing():
            return str(self._ec2.run_instances(**request)["Instances"][0]["InstanceId"])

    def delete(self, vmid: str) -> None:
        with refusing():
            try:
                if vmid.startswith("sir-"):
                    self._ec2.cancel_spot_instance_requests(SpotInstanceRequestIds=[vmid])
                else:
                    self._ec2.terminate_instances(InstanceIds=[vmid])
            except ClientError as error:
                if not error.response["Error"].get("Code", "").endswith("ID.NotFound"):
                    raise

    def _images(self, in_use: Sequence[str]) -> Images:
        # Only the account's own and those shared with it: anyone can give a public image any name.
        images = [
            *self._list("describe_images", "Images", Owners=["self"]),
            *self._list("describe_images", "Images", ExecutableUsers=["self"]),
        ]
        names = names_by_id("image", images, "ImageId", "Name")
        if public := [key for key in in_use if key not in names][:MAX_FILTER_VALUES]:
            # In a filter, an unknown ID is no fault.
            by_id = [{"Name": "image-id", "Values": public}]
            images += self._list("describe_images", "Images", Filters=by_id, IncludeDeprecated=True)
        return names, sift("image", images, "ImageId", read_image).items

    def _subnets(self) -> dict[str, str]:
        subnets = self._list("describe_subnets", "Subnets")
        return sift("subnet", subnets, "SubnetId", lambda x: Tagged.model_validate(x).name).items

    def _key_pairs(self) -> dict[str, str]:
        with refusing():
            pairs = listed(self._ec2.describe_key_pairs(), "KeyPairs")
        return names_by_id("key pair", pairs, "KeyPairId", "KeyName")

    def _group_ids(self, order: BootOrder) -> list[str]:
        """Look the security groups' IDs up, since EC2 takes no names outside the default VPC."""
        if all(name.startswith("sg-") for name in order.security_groups):
            return list(order.security_groups)
        with refusing():
            if order.network:
                [home] = self._ec2.describe_subnets(SubnetIds=[order.network])["Subnets"]
            else:
                is_default = [{"Name": "is-default", "Values": ["true"]}]
                home = next(iter(self._ec2.describe_vpcs(Filters=is_default)["Vpcs"]), {})
        in_vpc = [{"Name": "vpc-id", "Values": [home.get("VpcId", "none")]}]
        groups = self._list("describe_security_groups", "SecurityGroups", Filters=in_vpc)
        ids = {g[key]: g["GroupId"] for g in groups for key in ("GroupName", "GroupId")}
        if missing := [name for name in order.security_groups if name not in ids]:
            raise Refusal(f"The network has no security group named {', '.join(missing)}.")
        return [ids[name] for name in order.security_groups]

    def _root_device(self, order: BootOrder) -> str:
        if not order.volume_gb:
            return ""
        with refusing():
            images = self._ec2.describe_images(ImageIds=[order.image])["Images"]
        if not images:
            raise Refusal(f"The cloud has no image {order.image}.")
        return str(images[0]["RootDeviceName"])

    def _list(self, operation: str, key: str, page_size: int = 1000, **query: Any) -> Iterator[Any]:
        paginator = self._ec2.get_paginator(operation)
        with refusing():
            for page in paginator.paginate(PaginationConfig={"PageSize": page_size}, **query):
                yield from listed(page, key)
