"""Which metadata files a VM gets, and the variables that they are rendered with."""

import re
import socket
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings

from cloudsched.domain import user_data
from cloudsched.domain.snapshot import Flavor, Metadata
from cloudsched.domain.vm_states import vm_name
from cloudsched.models.clouds import Cloud
from portal.core.secrets import mask

if TYPE_CHECKING:
    from cloudsched.models.metadata import MetadataFile

EXAMPLE_ADDRESS = "192.0.2.123"


def host_id() -> str:
    """The third part of the names of the VMs that this portal boots."""
    return settings.CLOUD_HOST_ID or "0"


def files_for(
    cloud: Cloud, files: Iterable["MetadataFile"], named: Collection[str] = ()
) -> list[Metadata]:
    """Those of a group's files that a VM on `cloud` gets, in order. A job may name extra ones."""

    def is_wanted(file: "MetadataFile") -> bool:
        if file.cloud_id:
            return file.enabled and file.cloud_id == cloud.pk
        return file.name in named or (file.enabled and file.name not in cloud.excluded_metadata)

    chosen = sorted(filter(is_wanted, files), key=lambda f: (f.priority, f.name, bool(f.cloud_id)))
    return [Metadata(f.name, f.priority, True, f.mime_type, f.content) for f in chosen]


@dataclass(frozen=True)
class Guest:
    """What differs from one VM of a cloud to the next."""

    name: str
    flavor: Flavor
    user: str = ""
    target_alias: str = ""

    @classmethod
    def example(cls, cloud: Cloud) -> "Guest":
        name = vm_name(cloud.group.name, cloud.name, host_id(), "0a1b2c3d4e")
        flavor = cloud.default_flavor or cloud.group.default_flavor or "flavor"
        return cls(name, Flavor("1", flavor, cores=8, ram=16384, disk=160), "user")


def variables(cloud: Cloud, guest: Guest, *, masked: bool = False) -> dict[str, object]:
    """cloudscheduler's variables, and those that the join file needs besides."""
    group = cloud.group
    secrets = {
        "cs_condorworker_token": group.worker_token.reveal().strip(),
        "cs_condorworker_cert": user_data.packed_secret(group.worker_cert.reveal()),
        "cs_condorworker_key": user_data.packed_secret(group.worker_key.reveal()),
    }
    return {
        "vm_name": guest.name,
        # A job's text must not add lines to a file that runs as root.
        "cs_user": re.sub(r"[^\w.+-]", "_", guest.user.partition("@")[0]),
        "cs_host": socket.gethostname(),
        "cs_host_id": host_id(),
        "cs_host_ip": EXAMPLE_ADDRESS,
        "cs_group_name": group.name,
        "cs_group_submitters": ",".join(group.all_submitters),
        "cs_cloud_name": cloud.name,
        "cs_cloud_type": cloud.cloud_type,
        "cs_cloud_alias": guest.target_alias,
        "cs_flavor": guest.flavor.name,
        "cs_flavor_cores": guest.flavor.cores,
        "cs_flavor_ram": guest.flavor.ram,
        "cs_flavor_disk": guest.flavor.disk,
        "cs_condor_host": group.htcondor_fqdn,
        "cs_condor_host_ip": EXAMPLE_ADDRESS,
        "cs_condor_name": group.htcondor_container_hostname,
        "cs_condor_submitters": group.htcondor_other_submitters,
        "cs_condorworker_cert_days_to_end_of_life": 10,
        "cs_condorworker_optional_gsi_messages": "",
        **({name: mask(text) for name, text in secrets.items()} if masked else secrets),
    }
