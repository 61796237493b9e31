"""Reading a cloud or a pool with what has been entered for it, and nothing else.

Nothing here queries the database, so it may run in any thread.
"""

from collections.abc import Collection, Sequence
from dataclasses import fields

from django.conf import settings

from cloudsched.clients.base import Account, cloud_client, guarded, setting_up
from cloudsched.domain.readings import CloudReading, PoolReading
from cloudsched.domain.timetable import CLOUD_INTERVALS
from cloudsched.models import Cloud, Group
from portal.core.background.reporting import storable
from portal.core.errors import Refusal

TEST_SECONDS = 20  # a web request waits for it


def read_cloud(cloud: Cloud, parts: Collection[str], seconds: float) -> CloudReading:
    account = _account(cloud)

    def read() -> CloudReading:
        client = cloud_client(account)
        return CloudReading(**{part: getattr(client, part)() for part in parts})

    return guarded(read, seconds=seconds, secret=account.secret)


def read_pool(groups: Sequence[Group], seconds: float) -> list[PoolReading]:
    """One query for groups that have the same address and token; a reading for each."""
    with setting_up:
        from cloudsched.clients import htcondor

    address, token = groups[0].pool_address, groups[0].htcondor_token.reveal()
    if not address:
        raise Refusal("Enter the group's HTCondor host.")

    def read() -> list[PoolReading]:
        timeout = settings.POLL_TIMEOUT_SECONDS
        ads = htcondor.read_pool(address, token, timeout_seconds=timeout, deadline_seconds=seconds)
        return [
            ads.read(
                group.name,
                f"{group.submitters},{group.htcondor_other_submitters}",
                settings.CLOUD_HOST_ID,
            )
            for group in groups
        ]

    return guarded(read, seconds=seconds + 1, secret=token)


def try_connection(source: Cloud | Group) -> str:
    """Read everything once and store nothing. Says what was found, or raises `Refusal`."""
    reading: CloudReading | PoolReading
    try:
        if isinstance(source, Cloud):
            reading = read_cloud(source, ["quota", "flavors", "vms"], TEST_SECONDS)
        else:
            [reading] = read_pool([source], TEST_SECONDS)
    except Refusal as refusal:
        raise Refusal(storable(f"{source}: {refusal}")) from None
    return f"{source} answers: {reading}."


def _account(cloud: Cloud) -> Account:
    if cloud.cloud_type not in CLOUD_INTERVALS:
        raise Refusal(f"Only clouds of type {' or '.join(CLOUD_INTERVALS)} can be polled.")
    is_openstack = cloud.cloud_type == "openstack"
    if is_openstack and cloud.application_credential_id:
        login, secret = ["application_credential_secret"], cloud.application_credential_secret
    else:
        scope = ("project_id" if cloud.project_id else "project") if is_openstack else "region"
        login, secret = [scope, "username", "password"], cloud.password
    required = (field for field in Cloud._meta.fields if field.name in ("authurl", *login))
    if missing := [str(field.verbose_name) for field in required if not getattr(cloud, field.name)]:
        raise Refusal(f"Enter the cloud's {', '.join(missing)}.")
    own = {"secret": secret.reveal(), "timeout_seconds": settings.POLL_TIMEOUT_SECONDS}
    copied = {
        field.name: getattr(cloud, field.name) for field in fields(Account) if field.name not in own
    }
    return Account(**copied, **own)
