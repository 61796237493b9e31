"""Clouds and a pool in memory, with a clock of their own, behind the portal's real services."""

import itertools
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone

from cloudsched.clients import htcondor
from cloudsched.clients.ads import PoolAds
from cloudsched.domain.orders import BootOrder, Declined
from cloudsched.domain.readings import Catalogue, Listing, VmReading
from cloudsched.domain.snapshot import Flavor, Quota
from cloudsched.polling import connections
from cloudsched.polling.polls import poll_all
from cloudsched.scheduling.cycle import start_cycle
from cloudsched.signals import pause_scheduling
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
    is_flocked_to: bool = False  # its jobs are those of the schedd far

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
        self.refused_flavors = set()
        self.ended = {}  # as EC2 goes on listing them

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

    def catalogue(self, image_ids):
        return Catalogue({"image": {"image-1": "alma9"}, "network": {"net-1": "private"}})

    def vms(self):
        self.check()
        listed = (m for m in self.machines.values() if m.listed_at <= self.world.time)
        return Listing(
            {
                m.id: VmReading(m.name, m.flavor.name, m.status, fault="No valid host")
                for m in listed
            },
            ended=dict(self.ended),
        )

    def end(self, machine, reason):
        del self.machines[machine.id]
        self.ended[machine.id] = VmReading(
            machine.name, machine.flavor.name, "DELETED", fault=reason
        )

    def boot(self, order):
        self.check()
        if order.flavor_id in self.refused_flavors:
            raise Declined("Flavor's disk is too small for requested image.")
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
        self.unmatchable = Counter()  # jobs that wait, and that no VM takes
        self.job_seconds = 100
        self.pool_is_down = False
        self.collector_has_restarted, self.collector_started = False, 0
        self.schedd_is_unreadable = False
        self.drained = []
        world = self

        class Clock(datetime):
            @classmethod
            def now(cls, tz):
                world.time += 0.0001
                return datetime.fromtimestamp(world.time, tz)

        monkeypatch.setattr(timezone, "datetime", Clock)
        monkeypatch.setattr(threads, "Thread", Inline)
        monkeypatch.setattr(connections, "cloud_client", self.project_of)
        monkeypatch.setattr(htcondor, "read_pool", self.read_pool)
        monkeypatch.setattr(htcondor, "drain", self.drain)

    def project_of(self, login):
        """Any other region or user leads to a project of its own."""
        is_usual = not login.region and login.username.startswith("robot")
        usual, key = self.projects[login.project], (login.project, login.region, login.username)
        return usual if is_usual else self.projects.setdefault(key, type(usual)(self, cores=100))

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

    def read_pool(self, address, token, schedds, **limits):
        if self.pool_is_down:
            raise Refusal("The collector is down.")
        unread = {"far": "It refuses."} if self.schedd_is_unreadable and not schedds else {}
        busy = [m for m in self.machines if m.job_ends_at and not (unread and m.is_flocked_to)]
        if self.collector_has_restarted:
            self.collector_started = self.time
        counts = {1: self.waiting, 2: Counter(m.group for m in busy)}
        jobs = [
            {"GlobalJobId": f"{group}.{status}", "Requirements": f'group_name == "{group}"'}
            | {"JobStatus": status, "count": count, "RequestCpus": 2, "User": "pilot@example.org"}
            for status, by_group in counts.items()
            for group, count in by_group.items()
        ]
        jobs += [
            {"GlobalJobId": f"{group}.odd", "Requirements": f'group_name == "{group}" && HasWings'}
            | {"JobStatus": 1, "count": count, "RequestCpus": 2, "User": "hopeful@example.org"}
            for group, count in self.unmatchable.items()
        ]
        slots = [
            {"Name": f"{kind}@{m.name}", "Machine": f"{m.name}.example.org", "SlotType": kind}
            | {"group_name": m.group, "cloud_name": m.name.split("--")[1], "cs_host_id": 0}
            for m in self.machines
            if self.has_slots(m) and not self.collector_has_restarted
            for kind in ["Partitionable", *(["Dynamic"] if m.job_ends_at else [])]
        ]
        claimed = [f"slot1_1@{m.name}.example.org" for m in busy]
        return PoolAds(jobs, slots, claimed, unread, self.collector_started)

    def drain(self, address, token, machines, **limits):
        if self.pool_is_down:
            raise Refusal("The collector is down.")
        # A master that has been told to stop withdraws its ad.
        listed = (m for m in self.machines if m.status == "ACTIVE" and not m.is_drained)
        masters = {f"{m.name}.example.org": m for m in listed}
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


class Backup:
    """The cloud tables as they are now. tests/system has the real backup and restore."""

    def __init__(self):
        models = apps.get_app_config("cloudsched").get_models()
        self.rows = {model: list(model.objects.all()) for model in models}

    @transaction.atomic
    def restore(self):
        with connection.cursor() as cursor:
            for model in self.rows:
                cursor.execute(f"DELETE FROM {model._meta.db_table}")
        for model, rows in self.rows.items():
            model.objects.bulk_create(rows)
        pause_scheduling()
