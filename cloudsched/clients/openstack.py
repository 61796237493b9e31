"""Reads a project on OpenStack, and boots and deletes its servers."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import parse_qs, quote, urlsplit

import requests
from keystoneauth1 import discover
from keystoneauth1.exceptions import ClientException, HttpError
from keystoneauth1.identity import v3
from keystoneauth1.session import Session
from openstack.config.cloud_region import from_session
from openstack.connection import Connection
from openstack.exceptions import HttpException, SDKException, raise_from_response
from openstack.proxy import Proxy
from openstack.utils import maximum_supported_microversion
from pydantic import AliasPath, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from cloudsched.clients.base import Account, Images, list_catalogue
from cloudsched.clients.replies import Label, causes, names_by_id, sift, without_namesakes
from cloudsched.domain.catalogue import KEY_PAIR, NETWORK
from cloudsched.domain.orders import BootOrder, Declined
from cloudsched.domain.readings import Catalogue, Listing, VmReading
from cloudsched.domain.snapshot import MAX_NUMBER, Amount, Flavor, Image, Name, Positive, Quota
from portal.core.errors import Refusal

# From 2.47 a server carries its flavor's name and size, even if the flavor has been deleted.
OLDEST_MICROVERSION = "2.47"
# From 2.69 the servers of a cell that is down are listed without details, instead of left out.
BEST_MICROVERSION = "2.69"

Limit = Annotated[Amount | None, BeforeValidator(lambda value: None if value == -1 else value)]


class NovaFlavor(BaseModel):
    id: Name
    name: Name
    vcpus: Positive
    ram: Positive
    disk: Amount = 0
    ephemeral: Amount = Field(0, alias="OS-FLV-EXT-DATA:ephemeral")
    swap: Annotated[Amount, BeforeValidator(lambda value: value or 0)] = 0  # MB, or ""


class NovaServer(BaseModel):
    name: Label = ""
    status: Name
    flavor: Name = Field(validation_alias=AliasPath("flavor", "original_name"))
    cores: Amount = Field(validation_alias=AliasPath("flavor", "vcpus"))
    ram: Amount = Field(validation_alias=AliasPath("flavor", "ram"))
    fault: Label = Field("", validation_alias=AliasPath("fault", "message"))


class NovaLimits(BaseModel):
    cores: Limit = Field(validation_alias=AliasPath("limits", "absolute", "maxTotalCores"))
    ram: Limit = Field(validation_alias=AliasPath("limits", "absolute", "maxTotalRAMSize"))
    instances: Limit = Field(validation_alias=AliasPath("limits", "absolute", "maxTotalInstances"))


class GlanceImage(BaseModel):
    min_ram: Amount | None = None
    min_disk: Amount | None = None


class Link(BaseModel):
    rel: str
    href: str


_LINKS = TypeAdapter(list[Link])


def read_flavor(entry: Any) -> Flavor:
    flavor = NovaFlavor.model_validate(entry)
    disk = min(flavor.disk + flavor.ephemeral, MAX_NUMBER)
    return Flavor(flavor.id, flavor.name, flavor.vcpus, flavor.ram, disk, flavor.swap // 1024)


def read_image(entry: Any) -> Image:
    return Image(**GlanceImage.model_validate(entry).model_dump(exclude_none=True))


def read_server(entry: Any) -> VmReading:
    return VmReading(**NovaServer.model_validate(entry).model_dump())


def server_request(order: BootOrder) -> dict[str, Any]:
    volume = {
        "boot_index": 0,
        "uuid": order.image,
        "source_type": "image",
        "destination_type": "volume",
        "volume_size": order.volume_gb,
        "delete_on_termination": True,
        **({"volume_type": order.volume_type} if order.volume_type else {}),
    }
    request = {
        "name": order.name,
        "flavorRef": order.flavor_id,
        "networks": [{"uuid": order.network}] if order.network else "auto",
        "key_name": order.keyname,
        "security_groups": [{"name": name} for name in order.security_groups],
        "user_data": base64.b64encode(order.user_data).decode(),
        **({"block_device_mapping_v2": [volume]} if order.volume_gb else {"imageRef": order.image}),
    }
    return {key: value for key, value in request.items() if value}


@contextmanager
def refusing(service: str, path: str) -> Iterator[None]:
    try:
        yield
    except HttpException as error:
        # After a 5xx, perhaps from a proxy, the request may still be carried out.
        is_final = error.status_code and error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR
        kind = Declined if is_final else Refusal
        raise kind(f"{service} answered {error.status_code} to {path}: {error.details}") from None
    except HttpError as error:
        if error.http_status < HTTPStatus.INTERNAL_SERVER_ERROR:
            raise Declined(f"Keystone refused the login: {error}") from None
        raise Declined(
            f"Keystone, or a proxy before it, answered {error.http_status}: {error}"
        ) from None
    except requests.JSONDecodeError:
        raise Refusal(f"{service}'s reply to {path} is not JSON.") from None
    except (ClientException, SDKException, OSError) as error:
        raise Refusal(str(error)) from None


def login(account: Account) -> v3.Auth:
    # Sites give Keystone's address with and without its version.
    url = account.authurl.rstrip("/").removesuffix("/v3") + "/v3"
    if account.application_credential_id:
        return v3.ApplicationCredential(
            url,
            application_credential_id=account.application_credential_id,
            application_credential_secret=account.secret,
        )
    user: dict[str, Any] = (
        {"user_id": account.user_id}
        if account.user_id
        else {
            "username": account.username,
            "user_domain_id": account.user_domain_id or None,
            "user_domain_name": account.user_domain_name or "Default",
        }
    )
    if account.application_credential_name:
        return v3.ApplicationCredential(
            url,
            application_credential_name=account.application_credential_name,
            application_credential_secret=account.secret,
            **user,
        )
    return v3.Password(
        url,
        password=account.secret,
        **user,
        project_id=account.project_id or None,
        project_name=account.project or None,
        project_domain_id=account.project_domain_id or None,
        project_domain_name=account.project_domain_name or "Default",
    )


class OpenStackClient:
    """Takes flavors and servers as plain JSON: the SDK's objects hide what is wrong with one."""

    def __init__(self, account: Account) -> None:
        http = requests.Session()
        http.trust_env = False  # no proxy, .netrc or CA bundle from the host
        session = Session(
            login(account),
            session=http,
            verify=account.cacertificate or True,
            timeout=account.timeout_seconds,
        )
        # Built from a session, a connection reads neither clouds.yaml nor OS_* variables.
        config = from_session(
            session, region_name=account.region or None, interface=account.interface or "public"
        )
        self._connection = Connection(config=config, strict_proxies=True)
        self._secret = account.secret

    def flavors(self) -> Listing[Flavor]:
        return without_namesakes(sift("flavor", self._list("flavors"), "id", read_flavor))

    def quota(self) -> Quota:
        try:
            return Quota(**NovaLimits.model_validate(self._get("/limits")).model_dump())
        except ValidationError as error:
            raise Refusal(f"Nova's limits make no sense: {causes(error)}") from None

    def vms(self) -> Listing[VmReading]:
        return sift("server", self._list("servers"), "id", read_server)

    def catalogue(self, image_ids: Sequence[str]) -> Catalogue:
        listers = {NETWORK: self._networks, KEY_PAIR: self._key_pairs}
        return list_catalogue(self._images, listers, self._secret)

    def boot(self, order: BootOrder) -> str:
        with refusing("Nova", "/servers"):
            response = self._nova.post(
                "/servers", json={"server": server_request(order)}, microversion=self._microversion
            )
            raise_from_response(response)
            return str(response.json()["server"]["id"])

    def delete(self, vmid: str) -> None:
        path = f"/servers/{quote(vmid, safe='')}"
        with refusing("Nova", path):
            response = self._nova.delete(path, microversion=self._microversion)
            if response.status_code != HTTPStatus.NOT_FOUND:
                raise_from_response(response)

    def _images(self) -> Images:
        with refusing("Glance", "/images"):
            images = list(map(dict, self._connection.image.images(status="active")))
        needs = sift("image", images, "id", read_image).items
        return names_by_id("image", images, "id", "name"), needs

    def _networks(self) -> dict[str, str]:
        with refusing("Neutron", "/networks"):
            networks = self._connection.network.networks()
            return names_by_id("network", map(dict, networks), "id", "name")

    def _key_pairs(self) -> dict[str, str]:
        with refusing("Nova", "/os-keypairs"):
            keypairs = self._connection.compute.keypairs()
            return names_by_id("key pair", map(dict, keypairs), "name", "name")

    @property
    def _nova(self) -> Proxy:
        return self._connection.compute

    @cached_property
    def _microversion(self) -> str:
        version = maximum_supported_microversion(self._nova, BEST_MICROVERSION)
        if not version or not discover.version_between(OLDEST_MICROVERSION, None, version):
            raise Refusal(f"Nova does not offer microversion {OLDEST_MICROVERSION} or later.")
        return version

    def _list(self, collection: str) -> Iterator[Any]:
        path = f"/{collection}/detail"
        markers: list[str] = []
        while True:
            page = self._get(path, marker=markers[-1] if markers else None)
            if not isinstance(page, dict) or not isinstance(page.get(collection), list):
                raise Refusal(f"Nova's reply to {path} has no list of {collection}.")
            yield from page[collection]
            try:
                links = _LINKS.validate_python(page.get(f"{collection}_links", []))
            except ValidationError as error:
                raise Refusal(f"Nova's {collection}_links make no sense: {causes(error)}") from None
            following = next((link.href for link in links if link.rel == "next"), None)
            if following is None:
                return
            # Only the marker is taken: behind a proxy, the link may name an internal host.
            marker = parse_qs(urlsplit(following).query).get("marker", [""])[0]
            if not (marker and page[collection]) or marker in markers:
                raise Refusal(f"Nova's pages of {collection} never end.")
            markers.append(marker)

    def _get(self, path: str, marker: str | None = None) -> Any:
        with refusing("Nova", path):
            response = self._nova.get(
                path, params={"marker": marker}, microversion=self._microversion
            )
            raise_from_response(response)
            return response.json()
