"""Calling a cloud or a pool with what has been entered for it, and nothing else.

Nothing here queries the database, so it may run in any thread.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import fields
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from django.conf import settings

from cloudsched.clients.base import Account, CloudClient, guarded, setting_up
from cloudsched.domain.readings import CloudReading, PoolReading
from cloudsched.domain.rules import names_in
from cloudsched.models import Cloud, Group
from cloudsched.polling.domain.timetable import CLOUD_INTERVALS, SIMULATED
from portal.core.errors import Refusal
from portal.core.files import data_folder
from portal.core.text import storable

if TYPE_CHECKING:
    from cloudsched.clients.simulated import Simulation

TEST_SECONDS = 20  # a web request waits for it

Result = TypeVar("Result")


@lru_cache(maxsize=256)
def cloud_client(account: Account) -> CloudClient:
    """Give the account's client, which keeps its token and its connections between polls."""
    with setting_up:  # each is imported on first use, since its library is slow to load
        if account.cloud_type == "openstack":
            from cloudsched.clients.openstack import OpenStackClient

            return OpenStackClient(account)
        from cloudsched.clients.ec2 import EC2Client

        return EC2Client(account)


def call_cloud(cloud: Cloud, call: Callable[[CloudClient], Result], seconds: float) -> Result:
    """Give what `call` makes of the cloud's client in time, or raise a `Refusal`."""
    if cloud.cloud_type == SIMULATED:
        return call(_simulation(cloud.group_id, cloud.pk))
    account = _account(cloud)
    return guarded(lambda: call(cloud_client(account)), seconds=seconds, secret=account.secret)


def read_cloud(
    cloud: Cloud, parts: Collection[str], seconds: float, image_ids: Sequence[str] = ()
) -> CloudReading:
    def read(client: CloudClient) -> CloudReading:
        arguments = {"catalogue": [image_ids]}
        return CloudReading(**{x: getattr(client, x)(*arguments.get(x, [])) for x in parts})

    return call_cloud(cloud, read, seconds)


def read_pool(groups: Sequence[Group], seconds: float) -> list[PoolReading]:
    """Query the pool, token and schedds that these groups share, and give each one's reading."""
    with setting_up:
        from cloudsched.clients import htcondor

    address, token = groups[0].pool_address, groups[0].htcondor_token.reveal()
    if not address:
        raise Refusal("Enter the group's HTCondor host.")
    if address == SIMULATED:
        return [_simulation(group.pk).read_pool(group.name).read(group.name) for group in groups]

    def read() -> list[PoolReading]:
        limits = {"timeout_seconds": settings.POLL_TIMEOUT_SECONDS, "deadline_seconds": seconds}
        ads = htcondor.read_pool(address, token, names_in(groups[0].htcondor_schedds), **limits)
        return [ads.read(x.name, x.all_submitters, settings.CLOUD_HOST_ID) for x in groups]

    return guarded(read, seconds=seconds + 1, secret=token)


def drain_machines(group: Group, machines: list[str], seconds: float) -> dict[str, str]:
    """Tell machines to stop once their jobs have ended. Gives the fault of each that was not."""
    if group.pool_address == SIMULATED:
        return _simulation(group.pk).drain(machines)
    with setting_up:
        from cloudsched.clients import htcondor

    address, token = group.pool_address, group.htcondor_token.reveal()
    limits = {"timeout_seconds": settings.POLL_TIMEOUT_SECONDS, "deadline_seconds": seconds}
    return guarded(
        lambda: htcondor.drain(address, token, machines, **limits),
        seconds=seconds + 1,
        secret=token,
    )


def try_connection(source: Cloud | Group) -> str:
    """Read everything once and store nothing. Says what was found, or raises `Refusal`."""
    reading: CloudReading | PoolReading
    try:
        if isinstance(source, Cloud):
            reading = read_cloud(source, CLOUD_INTERVALS.get(source.cloud_type, {}), TEST_SECONDS)
        else:
            [reading] = read_pool([source], TEST_SECONDS)
    except Refusal as refusal:
        raise Refusal(storable(f"{source}: {refusal}")) from None
    return f"{source} answers: {reading}."


def _simulation(group_id: int, cloud_id: int = 0) -> "Simulation":
    with setting_up:
        from cloudsched.clients.simulated import Simulation

    return Simulation(data_folder("simulated") / f"{group_id}.json", cloud_id)


def _account(cloud: Cloud) -> Account:
    if cloud.cloud_type not in CLOUD_INTERVALS:
        raise Refusal("Only clouds of type openstack or amazon can be polled.")
    is_openstack = cloud.cloud_type == "openstack"
    user = "user_id" if is_openstack and cloud.user_id else "username"
    if is_openstack and cloud.application_credential_id:
        login, secret = ["application_credential_secret"], cloud.application_credential_secret
    elif is_openstack and cloud.application_credential_name:
        login, secret = [user, "application_credential_secret"], cloud.application_credential_secret
    else:
        scope = ("project_id" if cloud.project_id else "project") if is_openstack else "region"
        login, secret = [scope, user, "password"], cloud.password
    required = (field for field in Cloud._meta.fields if field.name in ("authurl", *login))
    if missing := [str(field.verbose_name) for field in required if not getattr(cloud, field.name)]:
        raise Refusal(f"Enter the cloud's {', '.join(missing)}.")
    own = {"secret": secret.reveal(), "timeout_seconds": settings.POLL_TIMEOUT_SECONDS}
    copied = {
        field.name: getattr(cloud, field.name) for field in fields(Account) if field.name not in own
    }
    return Account(**copied, **own)
