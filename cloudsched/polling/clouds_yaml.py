"""Adding a cloud from OpenStack's `clouds.yaml`."""

from typing import IO

from django.db import transaction

from cloudsched.models import Cloud, Group
from portal.core.validation import validate


@transaction.atomic
def import_cloud(
    group: Group, file: IO[bytes], source: str, entry: str, name: str
) -> tuple[Cloud, str]:
    """Add the file's cloud `entry`, or its only one, under `name` or its name in the file.

    Gives the cloud, and the message that tells the operator what was done.
    """
    from cloudsched.polling.domain.clouds_yaml import MAX_BYTES, read_cloud

    entry, values, remarks = read_cloud(file.read(MAX_BYTES + 1), source, entry)
    if not group.pk:
        validate(group, f"Group {group}")
        group.save()
        group.add_join_file()
    cloud = Cloud(group=group, name=name or entry, **values)
    validate(cloud, f"{source}: cloud {entry}")
    cloud.save()
    return cloud, " ".join([f"Added {cloud}.", *remarks, _next_step(cloud)])


def _next_step(cloud: Cloud) -> str:
    if not (cloud.password or cloud.application_credential_secret):
        return "The file holds no secret: enter it on the cloud's page."
    if not cloud.project:
        return "If other clouds here use the same project, enter its name on the cloud's page."
    return "It offers flavors after its first poll."
