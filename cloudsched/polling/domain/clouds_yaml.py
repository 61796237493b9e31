"""Reading one cloud's address and credentials from OpenStack's `clouds.yaml`."""

from typing import Any, NamedTuple

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from cloudsched.clients.replies import causes
from cloudsched.domain.snapshot import LongText
from portal.core.errors import Refusal
from portal.core.yaml_guard import read_yaml

MAX_BYTES = 100_000
AUTH_TYPES = ("password", "v3password", "v3applicationcredential")

_USUAL_KEYS = {
    *("auth", "auth_type", "auth_url", "region_name", "regions", "cacert", "identity_api_version"),
    *("username", "password", "application_credential_id", "application_credential_secret"),
    *("project_name", "project_id", "tenant_name", "tenant_id", "default_domain"),
    *(f"{whose}domain_{key}" for whose in ("", "user_", "project_") for key in ("name", "id")),
}
_ALSO_USED = {"application_credential_name", "user_id", "interface", "endpoint_type"}
_WHY_UNUSED = dict.fromkeys(
    ["verify", "insecure"], ": the portal always checks the certificate, with the CA bundle if set"
)


def _spelled(*names: str) -> Any:
    return Field(None, validation_alias=AliasChoices(*names))


class Auth(BaseModel):
    """Its fields are named as on a cloud in the portal."""

    authurl: LongText = Field(alias="auth_url")
    username: LongText | None = None
    user_id: LongText | None = None
    password: LongText | None = None
    application_credential_name: LongText | None = None
    application_credential_id: LongText | None = None
    application_credential_secret: LongText | None = None
    project: LongText | None = _spelled("project_name", "tenant_name")
    project_id: LongText | None = _spelled("project_id", "tenant_id")
    user_domain_name: LongText | None = _spelled("user_domain_name", "domain_name")
    user_domain_id: LongText | None = _spelled("user_domain_id", "domain_id", "default_domain")
    project_domain_name: LongText | None = _spelled("project_domain_name", "domain_name")
    project_domain_id: LongText | None = _spelled(
        "project_domain_id", "domain_id", "default_domain"
    )


class Region(BaseModel):
    name: LongText


class Entry(BaseModel):
    auth: Auth
    auth_type: LongText | None = None
    region_name: LongText | None = None
    regions: list[LongText | Region] | None = None
    cacert: LongText | None = None
    interface: LongText | None = _spelled("interface", "endpoint_type")

    @property
    def region(self) -> str | None:
        first = next(iter(self.regions or []), None)
        return self.region_name or (first.name if isinstance(first, Region) else first)


class CloudInFile(NamedTuple):
    name: str
    settings: dict[str, str]  # by the fields of a cloud in the portal
    remarks: list[str]  # of each less usual key, whether it is used


def read_cloud(data: bytes, source: str, name: str = "") -> CloudInFile:
    """Read the named cloud, or the only one. `source` names the file in faults."""
    try:
        document = read_yaml(data, MAX_BYTES).plain()
        clouds = document.get("clouds") if isinstance(document, dict) else None
        if not clouds or not isinstance(clouds, dict):
            raise Refusal('It lists no cloud under the key "clouds".')
        name = name or (next(iter(clouds)) if len(clouds) == 1 else "")
        if name not in clouds:
            raise Refusal(f"Name one of its clouds: {', '.join(clouds)}.")
        return CloudInFile(name, _settings(name, clouds[name]), _remarks(clouds[name]))
    except Refusal as refusal:
        raise Refusal(f"{source}: {refusal}") from None


def _remarks(entry: dict[str, Any]) -> list[str]:
    keys = [key for key in (*entry["auth"], *entry) if key not in _USUAL_KEYS]
    return [
        f"{key} is used." if key in _ALSO_USED else f"{key} is not used{_WHY_UNUSED.get(key, '')}."
        for key in keys
    ]


def _settings(name: str, raw: Any) -> dict[str, str]:
    try:
        entry = Entry.model_validate(raw)
    except ValidationError as error:
        raise Refusal(f"cloud {name}: {causes(error)}") from None
    if entry.auth_type and entry.auth_type.lower() not in AUTH_TYPES:
        raise Refusal(
            f"cloud {name}: The portal cannot log in by {entry.auth_type}. "
            "Use a password or an application credential."
        )
    settings = entry.auth.model_dump() | {"region": entry.region, "cacertificate": entry.cacert}
    settings["interface"] = (entry.interface or "").lower().removesuffix("url")
    return {field: value for field, value in settings.items() if value}
