"""From the database to a snapshot, in seven queries however much there is."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from datetime import UTC, datetime
from itertools import chain
from typing import Any, TypeVar

from django.conf import settings
from django.db.models import BigIntegerField, Func, Model

from cloudsched import models
from cloudsched.domain import snapshot
from cloudsched.domain.survey import Survey, Timeouts
from portal.core.errors import Refusal

T = TypeVar("T")


def _keys(kind: Any, *left_out: str) -> list[str]:
    return [field.name for field in fields(kind) if field.init and field.name not in left_out]


# The keys of a snapshot's objects that are columns of the same name.
GROUP_KEYS = _keys(snapshot.Group, "defaults", "aliases", "metadata", "jobs", "clouds")
CLOUD_KEYS = _keys(snapshot.Cloud, "defaults", "quota", "metadata", "flavors", "vms")
_METADATA_KEYS = _keys(snapshot.Metadata, "content")

_VM_STATES: dict[str | None, snapshot.VmState] = {state.value: state for state in snapshot.VmState}


def outage(cloud: models.Cloud, now: int) -> str:
    """Why a cloud's data cannot be trusted, or "". Nothing else decides this.

    A cloud is usable, and offers flavors, if it is enabled and has no outage.
    """
    if not cloud.is_polled:
        return ""
    if cloud.polled_at is None:
        return "The cloud has not been polled yet."
    if cloud.polled_at < _stale_before(now):
        return f"The cloud has had no good poll since {cloud.polled_at:%Y-%m-%d %H:%M} UTC."
    return ""


def _stale_before(now: int) -> datetime:
    return datetime.fromtimestamp(now - settings.POLL_STALE_SECONDS, UTC)


def load_survey(at: int | None = None) -> Survey:
    """All groups, as of now or of the epoch `at`. `Survey.only` narrows it to some."""
    now = int(time.time()) if at is None else at
    if not 0 <= now <= snapshot.MAX_EPOCH:
        raise Refusal(f"{at} is not a time in seconds since 1970.")
    return Survey.of(load_snapshot(now), Timeouts(**settings.CLOUD_VM_TIMEOUTS))


def load_snapshot(now: int) -> snapshot.Snapshot:
    """What is stored, less the secrets and the contents of metadata files."""
    # VMs come last, so that a write between two queries never shows room that is taken.
    group_rows = list(models.Group.objects.order_by())
    cloud_rows = list(models.Cloud.objects.order_by())
    aliases, files, jobs, flavors, vms = _aliases(), _files(), _jobs(now), _flavors(), _vms()

    clouds = defaultdict(list)
    for row in cloud_rows:
        cloud = snapshot.Cloud(
            **{key: getattr(row, key) for key in CLOUD_KEYS},
            quota=snapshot.Quota(**_columns(row, "quota_", snapshot.Quota)),
            defaults=snapshot.Defaults(**_columns(row, "default_", snapshot.Defaults)),
            metadata=files[row.group_id, row.pk],
            flavors=flavors[row.pk],
            vms=vms[row.pk],
        )
        cloud.outage = outage(row, now)
        clouds[row.group_id].append(cloud)
    groups = [
        snapshot.Group(
            **{key: getattr(row, key) for key in GROUP_KEYS},
            defaults=snapshot.Defaults(**_columns(row, "default_", snapshot.Defaults)),
            aliases=aliases[row.pk],
            metadata=files[row.pk, None],
            jobs=jobs[row.pk],
            clouds=clouds[row.pk],
        )
        for row in group_rows
    ]
    return snapshot.Snapshot(groups, now)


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


def _jobs(now: int) -> dict[int, list[snapshot.Job]]:
    """Without those of a pool that has gone silent: VMs booted for them could not join it."""
    polls = models.Poll.objects.active().filter(cloud=None)
    silent = polls.exclude(succeeded_at__gte=_stale_before(now))
    found = defaultdict(list)
    for row in models.JobRow.objects.exclude(group__in=silent.values("group")).order_by():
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
