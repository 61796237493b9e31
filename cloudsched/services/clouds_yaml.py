"""Adding a cloud from OpenStack's `clouds.yaml`."""

from typing import IO

from cloudsched.models import Cloud, Group
from portal.core.validation import validate


def add_cloud(group: Group, file: IO[bytes], source: str, entry: str = "", name: str = "") -> Cloud:
    """Add the file's cloud `entry`, or its only one, under `name` or its name in the file."""
    from cloudsched.domain.clouds_yaml import MAX_BYTES, read_cloud

    entry, values = read_cloud(file.read(MAX_BYTES + 1), source, entry)
    cloud = Cloud(group=group, name=name or entry, **values)
    validate(cloud, f"{source}: cloud {entry}")
    cloud.save()
    return cloud
