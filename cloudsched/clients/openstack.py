"""Reads a project's flavors, limits and servers from Nova."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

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

from cloudsched.clients.base import Account
from cloudsched.domain.readings import Listing, VmReading
from cloudsched.domain.replies import Label, causes, sift, without_namesakes
from cloudsched.domain.snapshot import MAX_NUMBER, Amount, Flavor, Name, Positive, Quota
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
    vcpus: Amount = Field(validation_alias=AliasPath("flavor", "vcpus"))
    ram: Amount = Field(validation_alias=AliasPath("flavor", "ram"))


class NovaLimits(BaseModel):
    cores: Limit = Field(validation_alias=AliasPath("limits", "absolute", "maxTotalCores"))
    ram: Limit = Field(validation_alias=AliasPath("limits", "absolute", "maxTotalRAMSize"))
    instances: Limit = Field(validation_alias=AliasPath("limits", "absolute", "maxTotalInstances"))


class Link(BaseModel):
    rel: str
    href: str


_LINKS = TypeAdapter(list[Link])


def read_flavor(entry: Any) -> Flavor:
    flavor = NovaFlavor.model_validate(entry)
    disk = min(flavor.disk + flavor.ephemeral, MAX_NUMBER)
    return Flavor(flavor.id, flavor.name, flavor.vcpus, flavor.ram, disk, flavor.swap // 1024)


def read_server(entry: Any) -> VmReading:
    server = NovaServer.model_validate(entry)
    return VmReading(server.name, server.flavor, server.status, server.vcpus, server.ram)


def login(account: Account) -> v3.Auth:
    # Sites give Keystone's address with and without its version.
    url = account.authurl.rstrip("/").removesuffix("/v3") + "/v3"
    if account.application_credential_id:
        return v3.ApplicationCredential(
            url,
            application_credential_id=account.application_credential_id,
            application_credential_secret=account.secret,
        )
    return v3.Password(
        url,
        username=account.username,
        password=account.secret,
        user_domain_id=account.user_domain_id or None,
        user_domain_name=account.user_domain_name or "Default",
        project_id=account.project_id or None,
        project_name=account.project or None,
        project_domain_id=account.project_domain_id or None,
        project_domain_name=account.project_domain_name or "Default",
    )


class OpenStackClient:
    """Takes replies as plain JSON: the SDK's resource objects hide what is wrong with one."""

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
        self._connection = Connection(
            config=from_session(session, region_name=account.region or None), strict_proxies=True
        )

    def flavors(self) -> Listing[Flavor]:
        return without_namesakes(sift("flavor", self._list("flavors"), "id", read_flavor))

    def quota(self) -> Quota:
        try:
            limits = NovaLimits.model_validate(self._get("/limits"))
        except ValidationError as error:
            raise Refusal(f"Nova's limits make no sense: {causes(error)}") from None
        return Quota(limits.cores, limits.ram, limits.instances)

    def vms(self) -> Listing[VmReading]:
        return sift("server", self._list("servers"), "id", read_server)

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
        try:
            response = self._nova.get(
                path, params={"marker": marker}, microversion=self._microversion
            )
            raise_from_response(response)
            return response.json()
        except HttpException as error:
            raise Refusal(f"Nova answered {error.status_code} to {path}: {error.details}") from None
        except HttpError as error:
            raise Refusal(f"Keystone refused the login: {error}") from None
        except requests.JSONDecodeError:
            raise Refusal(f"Nova's reply to {path} is not JSON.") from None
        except (ClientException, SDKException, OSError) as error:
            raise Refusal(str(error)) from None
