"""Which client serves a cloud. Each is imported on first use, since its library is slow to load."""

from functools import lru_cache

from cloudsched.clients.base import Account, CloudClient, setting_up


@lru_cache(maxsize=256)
def cloud_client(account: Account) -> CloudClient:
    """Give the account's client, which keeps its token and its connections between polls."""
    with setting_up:
        if account.cloud_type == "openstack":
            from cloudsched.clients.openstack import OpenStackClient

            return OpenStackClient(account)
        from cloudsched.clients.ec2 import EC2Client

        return EC2Client(account)
