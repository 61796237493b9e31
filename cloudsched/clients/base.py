"""What all clients share: the interface of a cloud, the credentials, and the time limits."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock, Thread
from typing import Protocol, TypeVar

from cloudsched.domain.readings import Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from portal.core.errors import Refusal

MAX_MESSAGE = 500

Result = TypeVar("Result")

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
    with setting_up:
        if account.cloud_type == "openstack":
            from cloudsched.clients.openstack import OpenStackClient

            return OpenStackClient(account)
        from cloudsched.clients.ec2 import EC2Client

        return EC2Client(account)


def in_thread(work: Callable[[], Result]) -> Future[Result]:
    outcome = Future[Result]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # Not an executor: the interpreter would wait for its threads at exit.
    Thread(target=run, daemon=True).start()
    return outcome


def guarded(read: Callable[[], Result], *, seconds: float, secret: str) -> Result:
    """Give the result of `read` in time, or raise a short `Refusal` that does not hold `secret`."""
    try:
        # Socket time-outs alone would miss a reply that trickles in.
        return in_thread(read).result(seconds)
    except TimeoutError:
        message = f"The reply was not complete after {seconds:g} seconds."
    except Refusal as refusal:
        message = str(refusal)
    except Exception as error:  # the libraries fail in many ways on a reply that makes no sense
        message = f"The reply could not be read. {type(error).__name__}: {error}"
    if secret:  # an error page may quote the request
        for spelling in (secret, json.dumps(secret)[1:-1], repr(secret)[1:-1]):
            message = message.replace(spelling, "[secret]")
    raise Refusal(message[:MAX_MESSAGE])
