"""The user data of a VM that is about to boot, and an example of it for an operator."""

import socket

from cloudsched.domain import user_data
from cloudsched.domain.snapshot import Metadata
from cloudsched.models import Cloud
from cloudsched.models.contextualising import Guest, files_for, variables
from portal.core.errors import Refusal


def build(cloud: Cloud, files: list[Metadata], guest: Guest) -> bytes:
    """Pack a real VM's user data. It may wait for DNS, but makes no query of the database."""
    hosts = {
        "cs_host_ip": socket.gethostname(),
        "cs_condor_host_ip": cloud.group.htcondor_fqdn.partition(":")[0],
    }
    addresses = {
        name: _address(host)
        for name, host in hosts.items()
        if any(name in file.content for file in files)
    }
    values = variables(cloud, guest) | addresses
    return user_data.pack(user_data.rendered(files, values), cloud.cloud_type)


def preview(cloud: Cloud) -> list[Metadata]:
    """Render the files as an example VM on this cloud would get them, with the secrets masked."""
    files = files_for(cloud, cloud.group.metadata_files.all())
    return user_data.rendered(files, variables(cloud, Guest.example(cloud), masked=True))


def _address(host: str) -> str:
    try:
        return socket.gethostbyname(host)
    except (OSError, UnicodeError) as error:
        raise Refusal(f"A file needs the address of {host}, which DNS lacks: {error}") from None
