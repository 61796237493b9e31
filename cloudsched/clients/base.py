"""What all clients share: the interface of a cloud, the credentials, and the time limits."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Protocol, TypeVar

from cloudsched.domain.catalogue import IMAGE
from cloudsched.domain.orders import BootOrder, Declined
from cloudsched.domain.readings import Catalogue, Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Image, Quota
from portal.core.errors import Refusal
from portal.core.text import storable
from portal.core.threads import in_thread

MAX_MESSAGE = 500
_GZIP_IN_BASE64 = re.compile(r"H4sI[\w+/=%\\]+")

Result = TypeVar("Result")
Images = tuple[dict[str, str], dict[str, Image]]  # their names and their needs, both by ID

# Polls run in threads, and neither the libraries' first imports nor boto3's session can bear that.
setting_up = Lock()


@dataclass(frozen=True)
class Account:
    """All that a client may use to reach a cloud."""

    cloud_type: str
    authurl: str
    secret: str = field(repr=False)
    timeout_seconds: float
    username: str = ""
    user_id: str = ""
    application_credential_id: str = ""
    application_credential_name: str = ""
    region: str = ""
    interface: str = ""
    project: str = ""
    project_id: str = ""
    project_domain_name: str = ""
    project_domain_id: str = ""
    user_domain_name: str = ""
    user_domain_id: str = ""
    cacertificate: str = ""


class CloudClient(Protocol):
    """Each method gives the whole answer, from all pages, or raises `Refusal`."""

    def flavors(self) -> Listing[Flavor]: ...

    def quota(self) -> Quota: ...

    def vms(self) -> Listing[VmReading]: ...

    def catalogue(self, image_ids: Sequence[str]) -> Catalogue:
        """`image_ids` are in use, and may be images that the cloud does not list unasked."""

    def boot(self, order: BootOrder) -> str:
        """Ask for one VM, once, and give its ID."""

    def delete(self, vmid: str) -> None:
        """Ask for a VM to be deleted. One that is gone already is no fault."""


def list_catalogue(
    list_images: Callable[[], Images],
    listers: Mapping[str, Callable[[], dict[str, str]]],
    secret: str,
) -> Catalogue:
    """Call the lister of each kind. One that fails costs only its own kind."""
    catalogue = Catalogue()

    def image_names() -> dict[str, str]:
        names, catalogue.images = list_images()
        return names

    for kind, lister in {IMAGE: image_names, **listers}.items():
        try:
            catalogue.names[kind] = lister()
        except Exception as error:  # the libraries fail in many ways on a reply that makes no sense
            catalogue.unlisted[kind] = storable(without_secrets(str(error), secret))
    return catalogue


def guarded(read: Callable[[], Result], *, seconds: float, secret: str) -> Result:
    """Give the result of `read` in time, or raise a short `Refusal` that does not hold `secret`."""
    try:
        return in_thread(read).result(seconds)
    except Declined as refusal:
        raise Declined(without_secrets(str(refusal), secret)) from None
    except TimeoutError:
        message = f"The reply was not complete after {seconds:g} seconds."
    except Refusal as refusal:
        message = str(refusal)
    except Exception as error:  # the libraries fail in many ways on a reply that makes no sense
        message = f"The reply could not be read. {type(error).__name__}: {error}"
    raise Refusal(without_secrets(message, secret))


def without_secrets(message: str, secret: str) -> str:
    """Cut a message short, less the login and the user data that an error page may quote."""
    if secret:
        for spelling in (secret, json.dumps(secret)[1:-1], repr(secret)[1:-1]):
            message = message.replace(spelling, "[secret]")
    return _GZIP_IN_BASE64.sub("[user data]", message)[:MAX_MESSAGE]
