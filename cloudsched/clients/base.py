"""What all clients share: the interface of a cloud, the credentials, and the time limits."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Thread
from typing import Protocol, TypeVar

from cloudsched.domain.readings import Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from portal.core.errors import Refusal

Result = TypeVar("Result")


@dataclass(frozen=True)
class Account:
    """All that a client may use to reach a cloud."""

    cloud_type: str
    authurl: str
    secret: str = field(repr=False)
    timeout_seconds: float
    username: str = ""
    application_credential_id: str = ""
    region: str = ""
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


@lru_cache(maxsize=256)
def cloud_client(account: Account) -> CloudClient:
    """A client is kept between polls, and with it its token and its connections."""
    if account.cloud_type == "openstack":
        from cloudsched.clients.openstack import OpenStackClient

        return OpenStackClient(account)
    from cloudsched.clients.ec2 import EC2Client

    return EC2Client(account)


def within(seconds: float, read: Callable[[], Result]) -> Result:
    """Give up on `read` after a time. Socket time-outs alone miss a reply that trickles in."""
    outcome = Future[Result]()

    def run() -> None:
        try:
            outcome.set_result(read())
        except Exception as error:
            outcome.set_exception(error)

    # Not an executor: the interpreter would wait for its thread at exit.
    Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise Refusal(f"The reply was not complete after {seconds:g} seconds.") from None
