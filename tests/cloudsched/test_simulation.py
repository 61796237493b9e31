"""A thousand cycles of the real services, while everything around them fails."""

import os
from collections import Counter
from contextlib import suppress
from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection

from cloudsched.domain.orders import Declined
from cloudsched.models import VM, Cloud, Group, VMHours, VMLife
from cloudsched.polling import polls
from cloudsched.scheduling import controls, orders, restoring
from cloudsched.scheduling.cycle import start_cycle
from portal.core import threads
from portal.core.errors import Conflict, Refusal
from tests.cloudsched.polling import add_cloud
from tests.cloudsched.world import NEVER, Backup, Project, World

CYCLES, CALM_FROM = 1000, 700
LONG_CYCLES = 60  # of 5 minutes each, at the end
CONTROLS = {"atlas--north": 12, "cms--north": 16, "atlas--south": 8}


class Killed(BaseException):
    """The portal's process has died."""


class FaultyProject(Project):
    def check(self):
        if self.world.happens("a cloud is down", 0.03):
            raise Refusal("Nova answered 503.")
        if self.world.happens("a cloud hangs", 0.02):
            raise TimeoutError

    def boot(self, order):
        world = self.world
        if world.happens("a boot is refused", 0.04):
            raise Declined("Quota exceeded for ports.")
        self.refused_flavors = {"1"} if world.happens("a flavor is refused", 0.05) else set()
        machine = self.machines[super().boot(order)]
        machine.is_flocked_to = world.random.random() < 0.5
        machine.joins_at += world.random.uniform(0, 90)
        if world.happens("a VM is listed late", 0.3):
            machine.listed_at = world.time + world.random.uniform(30, 400)
        if world.happens("a VM never joins", 0.06):
            machine.joins_at = NEVER
        if world.happens("a VM fails to build", 0.04):
            machine.status = "ERROR"
        self.check_ceilings(order)
        if world.happens("a VM dies at launch", 0.06):
            self.end(machine, "Client.VolumeLimitExceeded")
        if world.happens("a boot's reply is lost", 0.08):
            raise TimeoutError
        return machine.id

    def check_ceilings(self, order):
        cloud = order.owner.rpartition("--")[0]
        own = sum(m.flavor.cores for m in self.machines.values() if m.name.startswith(cloud))
        in_all = sum(m.flavor.cores for m in self.machines.values())
        if own > CONTROLS[cloud] or in_all > self.cores:
            self.world.offences.append(f"{order.name} passed a ceiling")

    def delete(self, vmid):
        machine = self.machines.get(vmid)
        if machine and (machine.job_ends_at or not machine.order or vmid in self.world.manual):
            self.world.offences.append(f"{machine} was deleted")
        super().delete(vmid)
        if self.world.happens("a delete's reply is lost", 0.1):
            raise TimeoutError


class FaultyWorld(World):
    def __init__(self, monkeypatch, seed):
        super().__init__(monkeypatch)
        self.random, self.is_calm = Random(seed), False
        self.faults, self.chances, self.submitted = Counter(), Counter(), Counter()
        self.offences, self.manual = [], set()
        self.slow_calls, self.awaited = [], []
        self.is_in_thread = False
        self.queries_to_live = NEVER
        self.backup = self.restored_at = None
        monkeypatch.setattr(threads, "Thread", self.thread)

    def happens(self, fault, chance):
        """By chance, but at least once with any seed."""
        self.chances[fault] += chance
        is_overdue = not self.faults[fault] and self.chances[fault] > 1
        happens = not self.is_calm and (self.random.random() < chance or is_overdue)
        self.faults[fault] += happens
        return happens

    def thread(self, target, daemon):
        """Most calls are made at once, and some up to a minute later, while cycles go on."""

        def run():
            self.is_in_thread, before = True, self.is_in_thread
            target()
            self.is_in_thread = before

        if not self.is_in_thread and self.happens("a call is slow", 0.15):
            call = self.time + self.random.uniform(10, 60), run
            return SimpleNamespace(start=lambda: self.slow_calls.append(call))
        return SimpleNamespace(start=run)

    def mortal(self, execute, sql, *rest):
        if sql.startswith(("SELECT", "INSERT", "UPDATE", "DELETE")):
            self.queries_to_live -= 1
            if self.queries_to_live < 0:
                self.queries_to_live = NEVER
                raise Killed
        return execute(sql, *rest)

    def tick(self, turn, seconds=10):
        self.advance(seconds)
        for call in [call for call in self.slow_calls if call[0] <= self.time]:
            self.slow_calls.remove(call)
            call[1]()
        is_doomed = not self.is_calm and self.random.random() < 0.25
        self.queries_to_live = self.random.randrange(120) if is_doomed else NEVER
        try:
            with connection.execute_wrapper(self.mortal):
                self.work(turn)
        except Killed:
            self.faults["the portal is killed"] += 1
            self.forget_calls()
        there = [machine.id for machine in self.machines]
        for life in VMLife.objects.filter(vmid__in=there).exclude(ended_at=None):
            if "It is gone" in life.events[-1]["text"]:
                self.offences.append(f"{life} is said to be gone")

    def forget_calls(self):
        self.awaited.clear()  # a request that has been sent may still take effect
        self.slow_calls = [call for call in self.slow_calls if self.random.random() < 0.5]

    def work(self, turn):
        for source in [*polls.due_clouds(), *polls.due_pools()]:
            self.awaited.append(polls._start(source, everything=False))
        self.store_replies()
        self.awaited += start_cycle(turn=turn).errands
        self.store_replies()

    def store_replies(self):
        for call in [call for call in self.awaited if call.reply.done()]:
            self.awaited.remove(call)
            call.finish()

    def meddle(self):
        """What users, operators and HTCondor do meanwhile."""
        if self.happens("jobs arrive", 0.035):
            jobs = {self.random.choice(["atlas", "cms"]): self.random.randint(1, 16)}
            self.waiting.update(jobs)
            self.submitted.update(jobs)
        self.job_seconds = self.random.uniform(30, 500)
        self.collector_has_restarted = self.happens("the collector restarts", 0.05)
        running = list(VM.objects.filter(state="running").exclude(life=None).order_by("pk"))
        busy = [
            vm for vm in running if any(m.id == vm.vmid and m.job_ends_at for m in self.machines)
        ]
        if self.restored_at:
            if self.time > self.restored_at + 500:  # by when every VM is listed
                self.resume()
        elif busy and len(self.manual) < 3 and self.happens("a VM is taken over", 0.03):
            controls.take_over(busy[:1])
            self.manual.add(busy[0].vmid)
        elif busy and self.happens("a busy VM is retired", 0.06):
            with suppress(Refusal):  # while a new login is in doubt
                orders.retire(busy[-1:])
        # No backup can know of VMs at a place that it has never heard of.
        elif not self.backup and self.happens("a cloud's place is edited", 0.06):
            self.edit_place(self.random.choice(Cloud.objects.all()))

    def calm_down(self):
        """The faults stop, and the operator does what the findings ask."""
        self.is_calm = True
        for cloud in Cloud.objects.all():
            if not cloud.is_where_listed:
                vars(cloud).update(cloud.listed_place)
                cloud.save()
            orders.resume(cloud)
        orders.adopt(restoring.strays(VM.objects.all()))
        orders.adopt(VM.objects.filter(vmid__in=self.manual, foreign=False))
        controls.hand_back(VM.objects.filter(state="manual"))
        # A cloud may be moved away from VMs that an operator has taken over.
        for vmid in self.manual - set(
            VM.objects.filter(foreign=False).values_list("vmid", flat=True)
        ):
            for project in self.projects.values():
                if machine := project.machines.pop(vmid, None):
                    self.done[machine.group] += bool(machine.job_ends_at)
        self.manual.clear()

    def edit_place(self, cloud):
        """Try another region, another project's login, or a new login to the same project."""
        edits = [("region", "two"), ("username", "stranger"), ("username", f"robot-{self.time}")]
        is_away = cloud.region or cloud.username == "stranger"
        vars(cloud).update(
            {"region": "", "username": "robot"} if is_away else [self.random.choice(edits)]
        )
        try:
            cloud.save()
        except Conflict:
            self.faults["a move is refused"] += 1

    def restore(self):
        self.forget_calls()
        self.backup.restore()
        self.backup, self.restored_at = None, self.time

    def resume(self):
        """Do what the finding says."""
        for group in Group.objects.exclude(restored_at=None):
            at_once, later, strays, _ = restoring.prospects(group)
            kept = [vm for vm in (*at_once, *later, *strays) if vm.vmid in self.manual]
            restoring.resume(group, kept, [vm for vm in strays if vm not in kept])
        self.restored_at = None


@pytest.mark.django_db(transaction=True)
def test_no_rule_is_broken_and_all_jobs_run_once_the_faults_stop(monkeypatch, settings):
    settings.CLOUD_VM_TIMEOUTS = {
        "error_delay": 60,
        "come_alive": 700,
        "job_alive": 120,
        "keep_alive": 20,
    }
    settings.POLL_STALE_SECONDS = 200
    world = FaultyWorld(monkeypatch, seed=int(os.environ.get("SIMULATION_SEED", "1")))
    for name, cores in CONTROLS.items():
        group, cloud = name.split("--")
        add_cloud("http://127.0.0.1:1/" + cloud, cloud, group, cores_ctl=cores)
    Group.objects.update(htcondor_fqdn="127.0.0.1:1", is_scheduled=True, default_image="alma9")
    world.projects = {"north": FaultyProject(world, 32), "south": FaultyProject(world, 100)}
    north = world.projects["north"]
    # A stranger's VM, and another scheduler's, which is named like ours and is long overdue.
    others = [north.add("web", "2"), north.add("atlas--north--9--theirs", status="ERROR")]

    for turn in range(CYCLES):
        world.pool_is_down = 250 <= turn < 300 or world.happens("the pool is down", 0.03)
        world.schedd_is_unreadable = 20 <= turn < 180 or world.happens("a schedd refuses", 0.05)
        world.unmatchable["atlas"] = 2 * (turn >= 350)
        if turn in (180, 520):
            world.backup = Backup()
        if turn in (220, 570):
            world.restore()
        if turn == CALM_FROM:
            world.calm_down()
        world.meddle()
        world.tick(turn)
        assert world.offences == [], f"in cycle {turn}"
    for turn in range(LONG_CYCLES):
        world.tick(turn, seconds=300)
    last_boot = VMLife.objects.latest("pk").began_at.timestamp()

    assert (world.offences, world.time - last_boot > 3 * 3600) == ([], True)
    booted = [machine.name for project in world.projects.values() for machine in project.booted]
    assert len(booted) == len(set(booted)) > 40
    assert [fault for fault, times in world.faults.items() if not times] == []
    assert world.done == world.submitted
    assert world.machines == others
    assert not VMLife.objects.filter(ended_at=None)
    assert {row.month for row in VMHours.objects.all()} == {"2027-01", "2027-02"}
    assert sum(row.seconds for row in VMHours.objects.all()) == pytest.approx(
        sum(life.seconds for life in VMLife.objects.all())
    )
