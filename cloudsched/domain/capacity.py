"""How much of each cloud is used, by whom, and what limits the rest."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from cloudsched.domain.boot_volume import BootVolume
from cloudsched.domain.catalogue import IMAGE, resolve
from cloudsched.domain.rules import endpoint
from cloudsched.domain.snapshot import Cloud, Defaults, Flavor, Group, Image, Vm
from portal.core.errors import Refusal

Resource = Literal["cores", "ram", "instances"]
UNITS: dict[Resource, str] = {"cores": "cores", "ram": "MB of RAM", "instances": "VMs"}


class Size(NamedTuple):
    """What one VM takes, or several together."""

    cores: int = 0
    ram: int = 0
    disk: int = 0
    swap: int = 0
    instances: int = 0

    @classmethod
    def of(cls, flavor: Flavor, count: int = 1) -> "Size":
        each = (flavor.cores, flavor.ram, flavor.disk, flavor.swap, 1)
        return cls(*(amount * count for amount in each))

    @classmethod
    def total(cls, sizes: Iterable["Size"]) -> "Size":
        counts = Counter(sizes).items()  # many VMs, few sizes
        return cls(*(sum(size[i] * n for size, n in counts) for i in range(len(cls._fields))))

    def less(self, other: "Size") -> "Size":
        return Size(*(a - b for a, b in zip(self, other, strict=True)))

    def amount(self, resource: Resource) -> int:
        return getattr(self, resource)


class Limit(NamedTuple):
    """A control or quota, and the room left under it, which is negative once it is passed."""

    name: str
    kind: Literal["control", "quota"]
    resource: Resource
    value: int
    room: int
    project_wide: bool

    @property
    def is_suspect(self) -> bool:
        """A quota of 0 with something in use. Nova reads 0 for a limit that nobody registered."""
        return self.kind == "quota" and self.value == 0 and self.room < 0

    def slots(self, flavor: Flavor) -> int:
        return self.room // (1 if self.resource == "instances" else getattr(flavor, self.resource))

    def after(self, added: Size) -> "Limit":
        return self._replace(room=self.room - added.amount(self.resource))

    def __str__(self) -> str:
        state = f"has {self.room:,} left" if self.room >= 0 else f"is passed by {-self.room:,}"
        return f"the {self.name} of {self.value:,} {UNITS[self.resource]} {state}"


def tightest(limits: Iterable[Limit], flavor: Flavor) -> Limit | None:
    """The limit that lets the fewest VMs of a flavor start."""
    return min(limits, key=lambda limit: limit.slots(flavor), default=None)


@dataclass
class Capacity:
    """One group's cloud, with its use and limits worked out."""

    group: Group
    cloud: Cloud
    project: Hashable
    vms: list[Vm]  # its own
    size_of: dict[str, Size]  # by VM id
    used: Size
    foreign: Size
    _images: dict[str, Image] = field(default_factory=dict)

    @cached_property
    def defaults(self) -> Defaults:
        return self.cloud.defaults.over(self.group.defaults)

    @cached_property
    def limits(self) -> list[Limit]:
        cloud, quota = self.cloud, self.cloud.quota
        settings: list[tuple[str, Literal["control", "quota"], Resource, int | None, bool]] = [
            ("cores control", "control", "cores", cloud.cores_ctl, False),
            ("RAM control", "control", "ram", cloud.ram_ctl, False),
            ("soft maximum", "control", "cores", cloud.cores_softmax, True),
            ("cores quota", "quota", "cores", quota.cores, True),
            ("RAM quota", "quota", "ram", quota.ram, True),
            ("instance quota", "quota", "instances", quota.instances, True),
        ]
        in_project = Size.total([self.used, self.foreign])
        return [
            Limit(name, kind, resource, value, value, project_wide).after(
                in_project if project_wide else self.used
            )
            for name, kind, resource, value, project_wide in settings
            if value is not None
        ]

    def limit_on(self, resource: Resource) -> Limit | None:
        """The limit that leaves the least of a resource."""
        limits = (limit for limit in self.limits if limit.resource == resource)
        return min(limits, key=lambda limit: limit.room, default=None)

    def ceiling(self, resource: Resource) -> int | None:
        """The most that the cloud's own VMs may take together."""
        limit = self.limit_on(resource)
        return None if limit is None else self.used.amount(resource) + limit.room

    @cached_property
    def flavors(self) -> list[Flavor]:
        """All of them, smallest first."""
        flavors = _as_booted(self.cloud, self.cloud.flavors)
        return sorted(flavors, key=lambda f: (f.cores, f.ram, f.disk, f.swap, f.name))

    @cached_property
    def allowed(self) -> list[Flavor]:
        """The flavors that may be started when there is room."""
        excluded = set(self.cloud.excluded_flavors)
        return [] if self.cloud.closed else [f for f in self.flavors if f.name not in excluded]

    @cached_property
    def offers(self) -> list[Flavor]:
        """The flavors that can be started now."""
        limits = self.limit_on("cores"), self.limit_on("ram"), self.limit_on("instances")
        cores, ram, instances = (math.inf if limit is None else limit.room for limit in limits)
        taken = (f for f in self.allowed if f.name not in self.cloud.refused)
        return [f for f in taken if f.cores <= cores and f.ram <= ram and instances >= 1]

    @property
    def is_uncapped(self) -> bool:
        return self.limit_on("cores") is None

    @cached_property
    def preferred(self) -> list[Flavor]:
        """The offers, in the order in which they are tried.

        Nova boots a flavor that has no disk only from a volume, or for an administrator.
        """
        return sorted(self.offers, key=lambda f: (f.cores, f.ram, not f.disk))

    def image(self, wanted: str) -> Image:
        """What is known of a job's image, or else of the default one."""
        if wanted not in self._images:
            self._images[wanted] = Image()
            with suppress(Refusal):
                image_id = resolve(self.cloud.catalogue, IMAGE, wanted or self.defaults.image)
                self._images[wanted] = self.cloud.images.get(image_id, Image())
        return self._images[wanted]

    def slots(self, flavor: Flavor) -> int | None:
        """How many more VMs of a flavor there is room for; None is any number."""
        slots = [limit.slots(flavor) for limit in self.limits]
        return max(min(slots), 0) if slots else None

    def qualified(self, flavor_name: str) -> str:
        return f"{self.cloud.name}:{flavor_name}"

    def is_named(self, flavor: Flavor, name: str) -> bool:
        """A flavor goes by cloud:name, and by its name alone."""
        return name in (flavor.name, self.qualified(flavor.name))


def measure(groups: Iterable[Group]) -> list[Capacity]:
    """Every cloud's capacity, by group, priority and name."""
    projects: dict[Hashable, list[tuple[Group, Cloud]]] = defaultdict(list)
    for group in groups:
        for cloud in group.clouds:
            projects[project_of(cloud) or (group.name, cloud.name)].append((group, cloud))
    capacities = [c for key, members in projects.items() for c in _measure_project(key, members)]
    return sorted(capacities, key=lambda c: (c.group.name, c.cloud.priority, c.cloud.name))


def core_ceiling(capacities: Iterable[Capacity]) -> int | None:
    """The cores that enabled clouds can hold together, or None if nothing limits them.

    Clouds that share a project add up only as far as the project's own limits go.
    """
    projects: dict[Hashable, list[Capacity]] = defaultdict(list)
    for capacity in capacities:
        if capacity.cloud.enabled:
            projects[capacity.project].append(capacity)
    total = sum(_project_core_ceiling(members) for members in projects.values())
    return None if total == float("inf") else int(total)


def _project_core_ceiling(members: list[Capacity]) -> float:
    used = sum(member.used.cores for member in members)
    in_project, alone = [], []
    for member in members:
        limits = [limit for limit in member.limits if limit.resource == "cores"]
        shared = min((x.room + used for x in limits if x.project_wide), default=float("inf"))
        in_project.append(max(shared, 0))
        alone.append(min([in_project[-1], *(x.value for x in limits if not x.project_wide)]))
    return min(max(in_project), sum(alone))


def project_of(cloud: Any) -> Hashable:
    """What the clouds of one project have in common; None for a cloud that names no project."""
    if cloud.authurl and cloud.project:
        return endpoint(cloud.authurl), cloud.region, cloud.project
    return None


def _measure_project(key: Hashable, members: list[tuple[Group, Cloud]]) -> Iterable[Capacity]:
    sizes = [_vm_sizes(cloud) for _, cloud in members]
    # An id counts once. Where its listings disagree, the owner's holds, and else the largest.
    strangers: dict[str, Size] = {}
    owned: dict[str, Size] = {}
    for (_, cloud), size_of in zip(members, sizes, strict=True):
        for vm in cloud.vms:
            known, size = strangers if vm.foreign else owned, size_of[vm.id]
            if vm.id not in known or size > known[vm.id]:
                known[vm.id] = size
    everything = Size.total((strangers | owned).values())
    for (group, cloud), size_of in zip(members, sizes, strict=True):
        own = [vm for vm in cloud.vms if not vm.foreign]
        used = Size.total([size_of[vm.id] for vm in own])
        foreign = everything.less(Size.total([owned[vm.id] for vm in own]))
        yield Capacity(group, cloud, key, own, size_of, used, foreign)


def _as_booted(cloud: Cloud, flavors: list[Flavor]) -> list[Flavor]:
    """Give flavors the disk that their VMs get: a boot volume takes the place of their own."""
    volume = BootVolume.if_readable(cloud.vm_boot_volume)
    return [replace(f, disk=volume.gb(f.cores)) for f in flavors] if volume.gb(1) else flavors


def _vm_sizes(cloud: Cloud) -> dict[str, Size]:
    named = {vm.flavor for vm in cloud.vms}
    in_use = _as_booted(cloud, [flavor for flavor in cloud.flavors if flavor.name in named])
    sizes = {flavor.name: Size.of(flavor) for flavor in in_use}
    return {vm.id: sizes.get(vm.flavor) or Size(vm.cores, vm.ram, instances=1) for vm in cloud.vms}
