"""Clouds and a pool in memory, with a clock of their own, behind the portal's real services."""

import itertools
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from django.utils import timezone

from cloudsched.clients import htcondor
from cloudsched.clients.ads import PoolAds
from cloudsched.domain.orders import BootOrder
from cloudsched.domain.readings import Catalogue, Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from cloudsched.polling import connections
from cloudsched.polling.polls import poll_all
from cloudsched.scheduling.cycle import start_cycle
from portal.core import threads
from portal.core.errors import Refusal

FLAVORS = {"1": Flavor("1", "small", 2, 4096), "2": Flavor("2", "large", 8, 16384)}
NEVER = float("inf")


@dataclass
class Machine:
    id: str
    name: str
    flavor: Flavor
    order: BootOrder | None = None
    status: str = "ACTIVE"
    listed_at: float = 0
    joins_at: float = NEVER
    is_drained: bool = False
    job_ends_at: float | None = None

    @property
    def group(self):
        return self.name.partition("--")[0]


class Project:
    """One project on a cloud. It enforces no quota, so that passing one would show."""

    def __init__(self, world, cores):
        self.world, self.cores = world, cores
        self.machines = {}
        self.booted, self.deleted = [], []
        self.fault = None  # raised by every call

    def add(self, name, flavor="1", **facts):
        machine = Machine(f"id-{next(self.world.numbers)}", name, FLAVORS[flavor], **facts)
        self.machines[machine.id] = machine
        return machine

    def check(self):
        if self.fault:
            raise self.fault

    def flavors(self):
        return Listing(dict(FLAVORS))

    def quota(self):
        self.check()
        return Quota(cores=self.cores)

    def catalogue(self):
        return Catalogue({"image": {"image-1": "alma9"}, "network": {"net-1": "private"}})

    def vms(self):
        self.check()
        listed = (m for m in self.machines.values() if m.listed_at <= self.world.time)
        return Listing(
            {
                m.id: VmReading(m.name, m.flavor.name, m.status, fault="No valid host")
                for m in listed
            }
        )

    def boot(self, order):
        self.check()
        machine = self.add(order.name, order.flavor_id, order=order, joins_at=self.world.time + 30)
        self.booted.append(machine)
        return machine.id

    def delete(self, vmid):
        self.check()
        if machine := self.machines.pop(vmid, None):
            self.deleted.append(machine)


class Inline:
    """Stands in for a thread, so that a run is the same every time."""

    def __init__(self, target, daemon):
        self.start = target


class World:
    def __init__(self, monkeypatch):
        self.time = datetime(2027, 1, 31, 22, tzinfo=UTC).timestamp()
        self.numbers = itertools.count(1)
        self.projects = {}
        self.waiting, self.done = Counter(), Counter()  # jobs, by group
        self.job_seconds = 100
        self.pool_is_down = False
        self.collector_has_restarted = False
        self.drained = []
        world = self

        class Clock(datetime):
            @classmethod
            def now(cls, tz):
                world.time += 0.0001
                return datetime.fromtimestamp(world.time, tz)

        monkeypatch.setattr(timezone, "datetime", Clock)
        monkeypatch.setattr(threads, "Thread", Inline)
        monkeypatch.setattr(connections, "cloud_client", lambda login: self.projects[login.project])
        monkeypatch.setattr(htcondor, "read_pool", self.read_pool)
        monkeypatch.setattr(htcondor, "drain", self.drain)

    @property
    def machines(self):
        return [m for project in self.projects.values() for m in project.machines.values()]

    def has_slots(self, machine):
        is_on = machine.job_ends_at or not machine.is_drained
        return machine.status == "ACTIVE" and machine.joins_at <= self.time and is_on

    def advance(self, seconds):
        """Let jobs end, and start waiting ones on free machines."""
        self.time += seconds
        for machine in self.machines:
            if machine.job_ends_at and machine.job_ends_at <= self.time:
                machine.job_ends_at = None
                self.done[machine.group] += 1
            if self.has_slots(machine) and not machine.job_ends_at and self.waiting[machine.group]:
                self.waiting[machine.group] -= 1
                machine.job_ends_at = self.time + self.job_seconds

    def read_pool(self, address, token, **limits):
        if self.pool_is_down:
            raise Refusal("The collector is down.")
        busy = [m for m in self.machines if m.job_ends_at]
        counts = {1: self.waiting, 2: Counter(m.group for m in busy)}
        jobs = [
            {"GlobalJobId": f"{group}.{status}", "Requirements": f'group_name == "{group}"'}
            | {"JobStatus": status, "count": count, "RequestCpus": 2, "User": "pilot@example.org"}
            for status, by_group in counts.items()
            for group, count in by_group.items()
        ]
        slots = [
            {"Name": f"{kind}@{m.name}", "Machine": f"{m.name}.example.org", "SlotType": kind}
            | {"group_name": m.group, "cloud_name": m.name.split("--")[1], "cs_host_id": 0}
            for m in self.machines
            if self.has_slots(m) and not self.collector_has_restarted
            for kind in ["Partitionable", *(["Dynamic"] if m.job_ends_at else [])]
        ]
        return PoolAds(jobs, slots, [f"slot1_1@{m.name}.example.org" for m in busy])

    def drain(self, address, token, machines, **limits):
        if self.pool_is_down:
            raise Refusal("The collector is down.")
        masters = {f"{m.name}.example.org": m for m in self.machines if m.status == "ACTIVE"}
        found = [] if self.collector_has_restarted else masters.keys() & machines
        for name in found:
            masters[name].is_drained = True
            self.drained.append(masters[name])
        return {name: "It has no master." for name in machines if name not in found}

    def step(self, seconds=10):
        """Let time pass, poll everything and run one cycle. Gives what the cycle did."""
        self.advance(seconds)
        list(poll_all())
        return [str(deed) for deed in start_cycle().finish()]
