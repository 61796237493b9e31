"""Storing a snapshot file: all of it, or nothing."""

import copy
import time
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import IO, Any

from django.db import transaction
from django.utils import timezone

from cloudsched.domain import snapshot
from cloudsched.models import VM, Alias, Cloud, Flavor, Group, JobRow, MetadataFile
from cloudsched.models.metadata_checks import checked_together
from cloudsched.snapshots.domain.snapshot_json import MAX_BYTES
from cloudsched.snapshots.loading import CLOUD_KEYS, GROUP_KEYS, VM_KEYS
from portal.core.actor import current_user
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Change, visible_to
from portal.core.validation import validate

_FLAVOR_KEYS = ("cores", "ram", "disk", "swap", "architectures")


@dataclass
class Imported:
    groups: int
    clouds: int
    flavors: int
    vms: int
    jobs: int
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"Imported. Groups: {self.groups:,}, clouds: {self.clouds:,}, "
            f"flavors: {self.flavors:,}, VMs: {self.vms:,}, jobs: {self.jobs:,}."
        )


def import_snapshot(file: IO[bytes], source: str) -> Imported:
    """Make each group in the file what the file says. Other groups are left alone."""
    # pydantic is slow to import.
    from cloudsched.snapshots.domain.snapshot_file import read_snapshot

    groups = read_snapshot(file.read(MAX_BYTES + 1), source, int(time.time())).groups
    clouds = [cloud for group in groups for cloud in group.clouds]
    result = Imported(
        groups=len(groups),
        clouds=len(clouds),
        flavors=sum(len(cloud.flavors) for cloud in clouds),
        vms=sum(len(cloud.vms) for cloud in clouds),
        jobs=sum(job.count for group in groups for job in group.jobs),
    )
    with exclusive("cloudsched.import"), transaction.atomic(), checked_together():
        _check_scope(groups, source)
        for group in groups:
            _store_group(group, result.warnings)
    return result


def _check_scope(groups: list[snapshot.Group], source: str) -> None:
    user = current_user()
    if user and user.is_limited:
        own = set(visible_to(user, Group.objects.all()).values_list("name", flat=True))
        if others := [group.name for group in groups if group.name not in own]:
            raise Refusal(*(f'{source}: "{name}" is not one of your groups.' for name in others))


def _store_group(group: snapshot.Group, warnings: list[str]) -> None:
    row = Group.objects.filter(name=group.name).first() or Group()
    if row.pk and row.is_polled:
        warnings.append(f"{row}: its HTCondor pool is no longer polled.")
    values = {key: getattr(group, key) for key in GROUP_KEYS} | _flat("default_", group.defaults)
    former = copy.copy(row)
    before = sum(JobRow.objects.filter(group=row.pk).values_list("count", flat=True))
    row.assign(**values, is_polled=False)
    if fault := row.pk and row.move_fault(former):
        raise Refusal(f"{row}: {fault}")
    row.save()

    stored = {cloud.name: cloud for cloud in row.clouds.all()}
    clouds = {
        cloud.name: _store_cloud(cloud, stored.pop(cloud.name, Cloud(group=row)), warnings)
        for cloud in group.clouds
    }
    for absent in stored.values():
        if absent.is_polled or any(getattr(absent, secret) for secret in Cloud.SECRETS):
            warnings.append(f"{absent} is not in the file, but is polled or has a secret: kept.")
        elif absent.vms.exclude(life=None).exists():
            warnings.append(f"{absent} is not in the file, but the portal runs VMs there: kept.")
        else:
            warnings.append(f"{absent} is not in the file: removed.")
            absent.delete()

    row.aliases.exclude(name__in=group.aliases).delete()
    for name, members in group.aliases.items():
        alias, _ = Alias.objects.get_or_create(group=row, name=name)
        alias.clouds.set(clouds[member] for member in members)
    _store_metadata(group.metadata, row, None)
    for file in row.metadata_files.all():
        validate(file, f"{row}: {file}", constraints=False)

    row.job_rows.all().delete()
    JobRow.objects.bulk_create(JobRow.of(job, row) for job in group.jobs)
    if before or group.jobs:
        Change.record(row, {"imported jobs": (before, sum(job.count for job in group.jobs))})


def _store_cloud(cloud: snapshot.Cloud, row: Cloud, warnings: list[str]) -> Cloud:
    stored = copy.copy(row)
    if row.pk and row.is_polled:
        warnings.append(f"{row} is no longer polled.")
    values = {key: getattr(cloud, key) for key in CLOUD_KEYS}
    values |= _flat("default_", cloud.defaults) | _flat("quota_", cloud.quota)
    row.assign(**values, is_polled=False, polled_at=timezone.now())
    if fault := row.project_fault(stored):
        raise Refusal(f"{row}: {fault}")
    if secrets := row.redirected_secrets(stored):
        row.assign(**dict.fromkeys(secrets, ""))
        warnings.append(f"{row} has a new type, address or CA bundle: enter its secret again.")
    row.save()
    _store_metadata(cloud.metadata, row.group, row)
    listed = {flavor.name for flavor in cloud.flavors}
    if sizeless := [vm for vm in cloud.vms if vm.flavor not in listed and not vm.cores]:
        warnings.append(
            f'{row}: VM "{sizeless[0].id}" has no cores, and the cloud has no flavor of exactly '
            f'the name "{sizeless[0].flavor}". Such VMs count as 0 cores: {len(sizeless):,} here.'
        )

    before = row.flavors.count(), row.vms.count()
    row.flavors.exclude(name__in=listed).delete()
    Flavor.objects.bulk_create(
        (
            Flavor(
                cloud=row, flavor_id=f.id, name=f.name, **{k: getattr(f, k) for k in _FLAVOR_KEYS}
            )
            for f in cloud.flavors
        ),
        update_conflicts=True,
        unique_fields=["cloud", "name"],
        update_fields=["flavor_id", *_FLAVOR_KEYS],
    )
    row.vms.filter(life=None).delete()
    if kept := set(row.vms.values_list("vmid", flat=True)):
        warnings.append(f"{row}: the {len(kept):,} VMs that the portal runs are kept as they are.")
    VM.objects.bulk_create((_vm(vm, row) for vm in cloud.vms if vm.id not in kept), batch_size=2000)
    after = len(cloud.flavors), len(cloud.vms)
    Change.record(
        row, {"imported flavors": (before[0], after[0]), "imported VMs": (before[1], after[1])}
    )
    return row


def _vm(vm: snapshot.Vm, cloud: Cloud) -> VM:
    since = datetime.fromtimestamp(vm.since, UTC)
    alike = {key: getattr(vm, key) for key in VM_KEYS}
    return VM(cloud=cloud, vmid=vm.id, state=vm.state or "", since=since, **alike)


def _store_metadata(files: list[snapshot.Metadata], group: Group, cloud: Cloud | None) -> None:
    stored = {row.name: row for row in group.metadata_files.filter(cloud=cloud)}
    for file in files:
        row = stored.pop(file.name, None) or MetadataFile(group=group, cloud=cloud)
        row.assign(**asdict(file))
        row.save()
    for absent in stored.values():
        absent.delete()


def _flat(prefix: str, values: snapshot.Defaults | snapshot.Quota) -> dict[str, Any]:
    return {prefix + key: value for key, value in asdict(values).items()}
