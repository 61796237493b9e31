"""From the database to a snapshot, in seven queries, and two more for scheduled groups."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from itertools import chain
from typing import Any, TypeVar

from django.conf import settings
from django.db.models import BigIntegerField, FilteredRelation, Func, Model, Q
from django.utils import timezone

from cloudsched import models
from cloudsched.domain import snapshot
from cloudsched.domain.survey import Survey, Timeouts
from cloudsched.domain.vm_states import DOWN
from cloudsched.snapshots.trust import job_hold, outage, pool_fault, why_no_boots, why_refused
from portal.core.errors import Refusal

T = TypeVar("T")


def _keys(kind: Any, *left_out: str) -> list[str]:
    return [field.name for field in fields(kind) if field.init and field.name not in left_out]


# The keys of a snapshot's objects that are columns of the same name.
GROUP_KEYS = _keys(snapshot.Group, "defaults", "aliases", "metadata", "jobs", "clouds")
CLOUD_KEYS = _keys(snapshot.Cloud, "defaults", "quota", "metadata", "flavors", "vms")
VM_KEYS = _keys(snapshot.Vm, "id", "state", "since")
_METADATA_KEYS = _keys(snapshot.Metadata, "content")

_VM_STATES: dict[str | None, snapshot.VmState] = {state.value: state for state in snapshot.VmState}


def load_survey(at: int | None = None) -> Survey:
    """All groups, as of now or of the epoch `at`. `Survey.only` narrows it to some."""
    now = int(timezone.now().timestamp()) if at is None else at
    if not 0 <= now <= snapshot.MAX_EPOCH:
        raise Refusal(f"{at} is not a time in seconds since 1970.")
    return Survey.of(load_snapshot(now), Timeouts(**settings.CLOUD_VM_TIMEOUTS))


def load_snapshot(now: int) -> snapshot.Snapshot:
    """What is stored, less the secrets and the contents of metadata files."""
    # VMs come last, so that a write between two queries never shows room that is taken.
    pool = FilteredRelation("polls", condition=Q(polls__cloud=None))
    with_pools: Any = models.Group.objects.annotate(pool=pool)
    group_rows = list(with_pools.select_related("pool").order_by())
    cloud_rows = list(models.Cloud.objects.select_related("poll").order_by())
    aliases, files, jobs, flavors, vms = _aliases(), _files(), _jobs(), _flavors(), _vms()

    scheduled = {row.pk: row for row in group_rows if row.is_scheduled}
    clouds, by_id = defaultdict(list), {}
    for row in cloud_rows:
        cloud = snapshot.Cloud(
            **{key: getattr(row, key) for key in CLOUD_KEYS},
            quota=_quota(row),
            defaults=snapshot.Defaults(**_columns(row, "default_", snapshot.Defaults)),
            metadata=files[row.group_id, row.pk],
            flavors=flavors[row.pk],
            vms=vms[row.pk],
        )
        cloud.outage = outage(row, now)
        poll = getattr(row, "poll", None)
        if poll and row.is_polled:
            cloud.catalogue = poll.catalogue
            cloud.images = {key: snapshot.Image(**needs) for key, needs in poll.images.items()}
        if row.group_id in scheduled:
            row.group = scheduled[row.group_id]
            cloud.no_boots = why_no_boots(row, poll, now)
        clouds[row.group_id].append(cloud)
        by_id[row.pk] = cloud

    groups, sighted = [], set()
    for owner in group_rows:
        group = snapshot.Group(
            **{key: getattr(owner, key) for key in GROUP_KEYS},
            defaults=snapshot.Defaults(**_columns(owner, "default_", snapshot.Defaults)),
            aliases=aliases[owner.pk],
            metadata=files[owner.pk, None],
            clouds=clouds[owner.pk],
        )
        group.is_scheduled = owner.is_scheduled
        group.pool_fault, group.is_silent = pool_fault(owner, getattr(owner, "pool", None), now)
        # VMs that were booted for the jobs of a silent pool could not join it.
        group.jobs = [] if group.is_silent else jobs[owner.pk]
        if owner.has_polled_pool and not group.is_silent:
            sighted.add(owner.pk)
        groups.append(group)
    for cloud_id, vmid in _spared(set(scheduled), sighted):
        if cloud_id in by_id:
            by_id[cloud_id].spared.add(vmid)
    _add_holds({row.pk: by_id[row.pk] for row in cloud_rows if row.group_id in scheduled}, now)
    return snapshot.Snapshot(groups, now)


def _add_holds(clouds: dict[int, snapshot.Cloud], now: int) -> None:
    for hold in models.Hold.objects.filter(cloud__in=clouds):
        if hold.job_kind:
            clouds[hold.cloud_id].job_holds[hold.job_kind] = job_hold(hold, now)
        elif reason := why_refused(hold, now):
            clouds[hold.cloud_id].refused[hold.flavor] = reason


def _quota(row: models.Cloud) -> snapshot.Quota:
    overrides = _columns(row, "override_", snapshot.Quota)
    given = {resource: limit for resource, limit in overrides.items() if limit is not None}
    return snapshot.Quota(**_columns(row, "quota_", snapshot.Quota) | given)


def _spared(scheduled: set[int], sighted: set[int]) -> Iterable[tuple[int, str]]:
    """List the VMs not to retire: another's, and any that is up where the pool cannot be seen."""
    unseen = Q(cloud__group__in=scheduled - sighted) & ~Q(status__in=DOWN)
    vms = models.VM.objects.filter(cloud__group__in=scheduled, foreign=False).order_by()
    return vms.filter(Q(life=None) | unseen).values_list("cloud", "vmid")


def _columns(row: Model, prefix: str, kind: type) -> dict[str, Any]:
    return {key: getattr(row, prefix + key) for key in _keys(kind)}


def _by_owner(kind: type[T], rows: Iterable[tuple[Any, ...]]) -> dict[int, list[T]]:
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(kind(*row[1:]))
    return found


def _aliases() -> dict[int, dict[str, list[str]]]:
    found: dict[int, dict[str, list[str]]] = defaultdict(dict)
    rows = models.Alias.objects.order_by().values_list("group", "name", "clouds__name")
    for group, name, cloud in rows:
        found[group].setdefault(name, []).extend([cloud] if cloud else [])
    return found


def _files() -> dict[tuple[int, int | None], list[snapshot.Metadata]]:
    found = defaultdict(list)
    rows = models.MetadataFile.objects.order_by().values_list("group", "cloud", *_METADATA_KEYS)
    for group, cloud, *values in rows:
        found[group, cloud].append(snapshot.Metadata(*values))
    return found


def _jobs() -> dict[int, list[snapshot.Job]]:
    found = defaultdict(list)
    for row in models.JobRow.objects.order_by():
        found[row.group_id].append(row.as_job())
    return found


def _flavors() -> dict[int, list[snapshot.Flavor]]:
    columns = "cloud", "flavor_id", *_keys(snapshot.Flavor, "id")
    return _by_owner(snapshot.Flavor, models.Flavor.objects.order_by().values_list(*columns))


def _vms() -> dict[int, list[snapshot.Vm]]:
    columns = [_Epoch(key) if key == "since" else key for key in _keys(snapshot.Vm, "id")]
    rows = models.VM.objects.order_by().values_list("cloud", "vmid", *columns)
    found = _by_owner(snapshot.Vm, rows)
    for vm in chain.from_iterable(found.values()):
        vm.state = _VM_STATES.get(vm.state)
    return found


class _Epoch(Func):
    """A time in whole seconds. Making a datetime for each VM would double the loading time."""

    template = "FLOOR(EXTRACT(EPOCH FROM %(expressions)s))"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRFTIME('%%%%s', %(expressions)s)")
