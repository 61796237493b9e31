"""The only place where a cloud's secrets leave the portal for a user."""

from django.db.models import Q

from cloudsched.domain.capacity import Capacity
from cloudsched.domain.user_data import packed_secret
from cloudsched.models import Cloud
from cloudsched.scheduling.domain import explain
from cloudsched.scheduling.domain.booting import NO_CEILING
from cloudsched.snapshots.loading import load_survey
from cloudsched.views.domain import rows, views
from cloudsched.views.viewing import part_for
from portal.core.errors import Conflict, Refusal
from portal.core.models import Change


def launch_details(cloud: Cloud, flavor: str) -> rows.Launch:
    """All that starting VMs of an available flavor takes. Each call is in the change log."""
    try:
        details = _details(cloud, flavor)
    except Refusal as refusal:
        Change.record_access(cloud, f"nothing; a launch of {flavor} was refused: {refusal}")
        raise
    Change.record_access(cloud, f"the secrets and metadata to launch {details['flavor']}")
    return details


def _details(cloud: Cloud, flavor: str) -> rows.Launch:
    group = cloud.group
    if group.is_scheduled:  # two schedulers would pass the ceilings
        raise Conflict(f"The portal boots the VMs of {group} itself. Stop that first.")
    for capacity in part_for(load_survey(), group).clouds:
        if capacity.cloud.name == cloud.name:
            return {
                **_available_row(capacity, flavor),
                # From the same row as the secrets, in case both were edited a moment ago.
                "authurl": cloud.authurl or None,
                "project_id": cloud.project_id or None,
                "password": cloud.password.reveal() or None,
                "application_credential_id": cloud.application_credential_id or None,
                "application_credential_secret": (
                    cloud.application_credential_secret.reveal() or None
                ),
                "worker_cert": packed_secret(group.worker_cert.reveal()) or None,
                "worker_key": packed_secret(group.worker_key.reveal()) or None,
                "metadata": _files(cloud, capacity),
            }
    raise Conflict(f"The cloud {cloud} has just been renamed or deleted.")


def _available_row(capacity: Capacity, flavor: str) -> rows.AvailableResource:
    spellings = flavor, capacity.qualified(flavor)
    for row in views.offered_by(capacity):
        if row["flavor"] in spellings:
            if row["cores_max"] is None:
                raise Conflict(NO_CEILING)
            return row
    for missing in explain.missing_flavors(capacity):
        if missing["flavor"] in spellings:
            raise Conflict(f"{missing['flavor']} is not available. {missing['reason']}")
    raise Refusal(f"{capacity.cloud.name} has no flavor named {flavor}.")


def _files(cloud: Cloud, capacity: Capacity) -> list[rows.LaunchFile]:
    stored = cloud.group.metadata_files.filter(Q(cloud=cloud) | Q(cloud=None))
    contents = {(file.name, "cloud" if file.cloud_id else "group"): file.content for file in stored}
    return [
        {"name": file.name, "source": source, "mime_type": file.mime_type, "content": content}
        for file, source in views.collate(capacity)
        if (content := contents.get((file.name, source))) is not None
    ]
