"""Two sites, their logs, a clock, a broker and APEL, with everything that can happen to them."""

import io
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import count
from types import SimpleNamespace

from django.utils import timezone

from accounting.apel.approval import approve, waits
from accounting.apel.history import take_back, why_irrevocable
from accounting.apel.pause import pauses
from accounting.apel.publishing import publish_month, publish_site
from accounting.apel.releasing import release
from accounting.apel.resuming import resume
from accounting.apel.sending import send_outbox
from accounting.apel.standing import Standing
from accounting.apel.transport import ams
from accounting.apel.transport.outbox import Outbox
from accounting.corrections.erasing import begin_erasure, carry_out
from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.retention import prune_site
from accounting.corrections.thawing import accept_thawed, cancel_thaw, thaw
from accounting.ingest.runs import ingest, read_source
from accounting.models import (
    Broker,
    HeldMonth,
    LogFile,
    Month,
    OutboxMessage,
    Publication,
    PublishingSettings,
    Retention,
)
from accounting.models.publishing import MESSAGE_FORMATS
from accounting.reported.importing import import_summaries, remove_summaries
from accounting.sources.feeds import feed_for
from accounting.sources.files.rewinding import rewind
from accounting.summaries.records import job_records
from accounting.summaries.summarise import summarise
from portal.core.errors import Refusal
from portal.core.models import Site
from tests.accounting.publishing.restores import Backup
from tests.apel_server import ApelServer

HOUR, DAY = 3600, 86_400
SEPTEMBER, OCTOBER = 1_756_684_800, 1_759_276_800  # of 2025
# Close to the ends of months, so that another time zone moves jobs across them.
END_TIMES = [
    SEPTEMBER - 9 * DAY,
    SEPTEMBER - HOUR,
    SEPTEMBER + HOUR,
    OCTOBER - HOUR,
    OCTOBER + HOUR,
]
NAMES = ["NORTH", "SOUTH", "EAST", "WEST"]
USERS = ["atlas1", "atlas2", "cms1"]
CES = ["ce1.example.org", "ce2.example.org"]
REPORTED = "Site,Month,Year,VO,SubmitHost,WallDuration,CpuDuration,NumberOfJobs"
BENCHMARKS = [("HEPscore23", 10), ("HEPscore23", 12), ("HEPSPEC", 10), ("Si2k", 2500)]


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class LoggedJob:
    id: int
    user: str
    ended: int
    wall: int
    cores: int

    def batch_line(self):
        start, end = (_time(self.ended - lead, "T") for lead in (self.wall, 0))
        wall = time.strftime("%H:%M:%S", time.gmtime(self.wall))
        return (
            f"{self.id}|job|{self.user}|g|{start}|{end}|{wall}|00:01:00|grid|{self.cores}|1|wn1"
            "|||COMPLETED\n"
        )

    def ce_line(self, ce):
        fqan = "" if self.id % 7 == 0 else f' "userFQAN=/{self.user[:-1]}"'
        return (
            f'"timestamp={_time(self.ended - DAY, " ")}" "userDN=/CN={self.user}"{fqan} '
            f'"ceID={ce}:9619/condor" "jobID=CE{self.id}" '
            f'"lrmsID={self.id}" "localUser={self.user}"\n'
        )


def _time(epoch, separator):
    return datetime.fromtimestamp(epoch, UTC).replace(tzinfo=None).isoformat(separator)


class World:
    """Each method that STEPS names is one event. It takes a site, and draws what else it needs."""

    def __init__(self, rng, folder, monkeypatch, run_tasks):
        self.rng, self.monkeypatch, self.run_tasks = rng, monkeypatch, run_tasks
        self.apel, self.ids = ApelServer(), count(1)
        self.formats = rng.choice(
            [
                [name for name in MESSAGE_FORMATS if name.startswith("jobs")],
                [name for name in MESSAGE_FORMATS if not name.startswith("jobs")],
                list(MESSAGE_FORMATS),
            ]
        )
        self.now = self.latest_now = OCTOBER + 2 * DAY
        self.failure_rate = 0
        monkeypatch.setattr(time, "time", lambda: self.now)
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromtimestamp(self.now, UTC))
        monkeypatch.setattr(ams, "connect", self._connect)
        monkeypatch.setattr(Broker, "certificate_expires_at", datetime.max.replace(tzinfo=UTC))
        Broker.objects.create(host="127.0.0.1", port=1, login_port=1, token="dummy")
        self.sites = [Site.objects.create(name=name) for name in NAMES[:2]]
        self.owners = {site.name: site for site in self.sites}
        self.bearers = defaultdict(set, {site.name: {site} for site in self.sites})
        self.folders = {site: folder / site.name for site in self.sites}
        self.logged = {site: [] for site in self.sites}
        self.awaiting_ce = {site: [] for site in self.sites}
        # By site and month: the settings and the jobs that it had when it was frozen.
        self.frozen = {}
        # By site and month: the CEs that another program has published.
        self.theirs = {}
        self.approved, self.backup = [], None
        for site in self.sites:
            self.folders[site].mkdir()
            site.log_sources.create(
                name="farm", format="slurm", paths=str(self.folders[site]), enabled=False
            )
            self._choose(site, first_month=date(2025, 8, 1))
            self.change_closing(site)
            self.change_format(site)
            self.change_benchmark(site)
            self.log_and_read(site)
        self.back_up(None)

    # The logs

    def log_and_read(self, site):
        for _ in range(self.rng.randint(1, 4)):
            job = LoggedJob(
                id=next(self.ids),
                user=self.rng.choice(USERS),
                ended=self.rng.choice(END_TIMES) + self.rng.randrange(600),
                wall=self.rng.randrange(60, HOUR),
                cores=self.rng.choice([1, 1, 8]),
            )
            self.logged[site].append(job)
            self._append(site, "sacct", job.batch_line())
            self.awaiting_ce[site].append(job)
            if self.rng.random() < 0.7:
                self._log_ce_record(site, -1)
        read_source(site.log_sources.get())

    def read_late_ce_record(self, site):
        if self.awaiting_ce[site]:
            self._log_ce_record(site, 0)
        read_source(site.log_sources.get())

    def read_again(self, site):
        rewind(LogFile.objects.filter(source__site=site))
        read_source(site.log_sources.get())

    def lose_logs(self, site):
        """They are rotated away, so neither a thaw nor a restore gets their jobs back."""
        (self.folders[site] / self.rng.choice(["sacct", "blahp.log"])).unlink(missing_ok=True)

    def replace(self, site):
        job = self.rng.choice(self.logged[site])
        job = replace(job, **self.rng.choice([{"wall": job.wall + 1}, {"cores": 4}]))
        path = self.folders[site].with_name(f"corrected-{next(self.ids)}")
        path.write_text(job.batch_line())
        feed = feed_for(site.log_sources.get(), [path])
        feed.replace = True
        ingest(feed)

    def forget(self, site):
        month = self.rng.choice([None, date(2025, 9, 1), date(2025, 10, 1)])
        with suppress(Refusal):
            forget_jobs(site, site.log_sources.get(), month)

    def change_zone(self, site):
        source = site.log_sources.get()
        source.time_zone = self.rng.choice(["UTC", "Europe/Zurich", "America/Chicago"])
        source.save()

    def prune(self, site):
        months = site.months.filter(frozen=False)
        jobs = {month.pk: list(job_records(month)) for month in months}
        with suppress(Refusal):  # a change of zone has not been carried out yet
            prune_site(Retention.objects.get_or_create(site=site, months=1)[0])
        for month in site.months.filter(frozen=True, pk__in=jobs):
            self.frozen[site.pk, month.month] = self.settings_of(site), jobs[month.pk]

    def thaw(self, site):
        if month := site.months.filter(frozen=True, thawed_at=None).first():
            thaw(month)

    def let_a_month_pass(self, _site):
        self.tick(31 * DAY)

    def accept_fewer(self, site):
        if month := site.months.filter(frozen=True, thawed_at__isnull=False).first():
            accept_thawed(month)

    def keep_frozen(self, site):
        if month := site.months.filter(frozen=True, thawed_at__isnull=False).first():
            cancel_thaw(month)

    def erase(self, site):
        """No month may come to be due, to wait or to be held by it."""

        def standings():
            summarise(site)
            return [
                (s.is_due, s.unapproved, s.conflict) for s in Standing.of_all(site.months.all())
            ]

        user, before = self.rng.choice(USERS), standings()
        name = self.rng.choice([{"user": user}, {"dn": f"/CN={user}"}])
        for erasure in begin_erasure([site], **name):
            carry_out(erasure)
        assert standings() == before

    # Another program

    def report(self, site):
        """It publishes a CE's month that APEL lacks, and its summaries are imported."""
        month, ce = self.rng.choice(list(site.months.all())), self.rng.choice(CES)
        last = month.publications.first()
        if last and ce in {figure[0] for figure in last.figures} and why_irrevocable(month):
            return
        row = f"{site.name},{month.month:%m,%Y},atlas,{ce},60,60,1"
        import_summaries([("theirs.csv", io.BytesIO(f"{REPORTED}\n{row}\n".encode()))])
        self.theirs.setdefault(site.pk, {}).setdefault(month.month, set()).add(ce)

    def remove_reported(self, site):
        remove_summaries(site)
        self.theirs.pop(site.pk, None)

    # The settings

    def change_benchmark(self, site):
        kind, level = self.rng.choice(BENCHMARKS)
        which = {
            "submit_host": self.rng.choice(["", "", "", CES[0]]),
            "valid_from": self.rng.choice([None, None, None, date(2025, 9, 15)]),
        }
        site.benchmarks.update_or_create(**which, defaults={"type": kind, "level": level})

    def change_rule(self, site):
        if not site.mapping_rules.all().delete()[0]:
            site.mapping_rules.create(field="user", pattern="*1", fqan="/cms/Role=pilot")

    def change_format(self, site):
        self._choose(site, message_format=self.rng.choice(self.formats))

    def change_closing(self, site):
        self._choose(site, close_after_days=self.rng.choice([0, 0, 10, 1000]))

    def change_what_is_sent(self, site):
        field, values = self.rng.choice(
            [
                ("send_local_jobs", [True, True, False]),
                ("withhold_dns", [True, False]),
                ("exclude_vos", ["", "cms"]),
            ]
        )
        self._choose(site, **{field: self.rng.choice(values)})

    def change_submit_host(self, site):
        if not site.submit_host_settings.all().delete()[0]:
            choice = self.rng.choice(
                [
                    {"held_back": True},
                    {"first_month": date(2025, 10, 1)},
                    {"last_month": date(2025, 8, 1)},
                ]
            )
            site.submit_host_settings.create(submit_host=CES[1], **choice)

    def rename(self, site):
        """Only summaries can be told from those of a site that has had the name before."""
        may_inherit = not any(name.startswith("jobs") for name in self.formats)
        taken = {each.name for each in self.sites}
        free = [
            name
            for name in NAMES
            if name not in taken and (may_inherit or self.owners.get(name, site) == site)
        ]
        if free:
            site.name = self.rng.choice(free)
            site.save()
            self.owners[site.name] = site
            self.bearers[site.name].add(site)

    def was_shared(self, name):
        return len(self.bearers[name]) > 1

    # Publishing and sending

    def publish(self, site):
        publish_site(site)

    def publish_a_month_again(self, site):
        with suppress(Refusal):
            publish_month(self.rng.choice(list(site.months.all())))

    def publish_until_killed(self, site):
        add, left = Outbox.add, count(self.rng.randrange(4), -1)

        def add_until_killed(*arguments):
            add(*arguments)
            if not next(left):
                raise Killed

        with self.monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(Outbox, "add", add_until_killed)
            publish_site(site)

    def approve_one(self, site):
        if found := waits(site.months.all()):
            wait = self.rng.choice(found)
            with suppress(Refusal):  # the site is paused
                approve(site, site.months.filter(pk=wait.month.pk), [wait.fingerprint])
                self.approved.append(wait.month)

    def approve_all(self, site):
        self.approved += [wait.month for wait in approve(site, site.months.all(), shown=None)]

    def take_back(self, site):
        with suppress(Refusal):
            take_back(self.rng.choice(list(site.months.all())))

    def send(self, _site, failure_rate=0):
        Broker.objects.update(enabled=True)
        self.failure_rate = failure_rate
        with suppress(Refusal):
            send_outbox()
        self.failure_rate = 0

    def fail_to_send(self, site):
        self.send(site, failure_rate=0.3)

    def lose_a_message(self, site):
        waiting = OutboxMessage.objects.filter(sent_at=None, publication__month__frozen=False)
        if names := list(waiting.values_list("name", flat=True)):
            Outbox().remove(self.rng.choice(names))
            self.fail_to_send(site)

    def let_ssm_send(self, _site):
        if pauses():  # the manual has SSM stopped for a restore
            return
        Broker.objects.update(enabled=False)
        self.apel.drain(Outbox().folder)
        send_outbox()

    def clear_and_release(self, site):
        if held := HeldMonth.objects.filter(month__site=site).first():
            for name in held.site_names:
                self.apel.clear(name, held.month.label)
            release(held.month)

    # Restoring

    def back_up(self, _site):
        self.backup = Backup(), dict(self.frozen), deepcopy(self.theirs)

    def restore(self, _site):
        """The operator repeats nothing that was done since the backup."""
        backup, frozen, theirs = self.backup
        backup.restore()
        self.frozen, self.theirs = dict(frozen), deepcopy(theirs)
        for site in self.sites:
            site.refresh_from_db()
        for last in Publication.objects.latest_of(Month.objects.all()):  # it has gone since
            its = self.theirs.get(last.month.site_id, {}).get(last.month.month, set())
            its -= {figure[0] for figure in last.figures}

    def resume(self, site):
        with suppress(Refusal):
            resume(site)

    # The rest

    def step_clock(self, _site):
        self.tick(self.rng.choice([-2 * DAY, -HOUR, -2, HOUR, DAY, 31 * DAY]))

    def tick(self, seconds):
        self.now = max(self.now + seconds, OCTOBER - HOUR)
        self.latest_now = max(self.latest_now, self.now)

    def work(self, _site):
        self.run_tasks()

    def settings_of(self, site):
        chosen = PublishingSettings.of(site)
        return SimpleNamespace(
            name=site.name,
            local=chosen.send_local_jobs,
            withholds=chosen.withhold_dns,
            theirs=deepcopy(self.theirs.get(site.pk, {})),
            excluded=chosen.exclude_vos,
            format=chosen.message_format,
            host=site.submit_host_settings.first(),
        )

    def _choose(self, site, **choices):
        PublishingSettings.objects.update_or_create(site=site, defaults=choices)

    def _append(self, site, name, line):
        with (self.folders[site] / name).open("a") as log:
            log.write(line)

    def _log_ce_record(self, site, index):
        job = self.awaiting_ce[site].pop(index)
        self._append(site, "blahp.log", job.ce_line(self.rng.choice(CES)))

    @contextmanager
    def _connect(self, _broker):
        yield SimpleNamespace(send=self._deliver)

    def _deliver(self, name, text):
        fault = None
        if self.rng.random() < self.failure_rate:
            fault = self.rng.choice(["refused", "refused", "down", "reply lost"])
        if fault == "refused":
            raise ams.MessageRefused("HTTP 413")
        if fault != "down":
            self.apel.load(text.decode())
        if fault:
            raise Refusal("The broker cannot be reached.")
        return name


# A month freezes only once APEL is owed nothing of it, which single events seldom bring about.
TO_A_THAW = (
    *(World.let_a_month_pass, World.resume, World.approve_all, World.publish, World.send),
    *(World.prune, World.thaw),
)
# How often each event, or series of events, is drawn.
STEPS = {
    (*TO_A_THAW, World.log_and_read): 2,
    (*TO_A_THAW, World.lose_logs, World.log_and_read, World.log_and_read): 1,
    World.log_and_read: 6,
    World.read_late_ce_record: 2,
    World.read_again: 2,
    World.replace: 3,
    World.forget: 2,
    World.erase: 3,
    World.change_zone: 2,
    World.prune: 2,
    World.thaw: 1,
    World.accept_fewer: 1,
    World.keep_frozen: 1,
    World.lose_logs: 1,
    World.report: 2,
    World.remove_reported: 1,
    World.change_closing: 1,
    World.approve_one: 4,
    World.back_up: 2,
    World.restore: 2,
    World.resume: 5,
    World.change_benchmark: 3,
    World.change_rule: 2,
    World.change_format: 2,
    World.change_what_is_sent: 3,
    World.change_submit_host: 1,
    World.rename: 2,
    World.publish: 14,
    World.publish_a_month_again: 1,
    World.publish_until_killed: 2,
    World.take_back: 1,
    World.send: 2,
    World.fail_to_send: 4,
    World.lose_a_message: 1,
    World.let_ssm_send: 2,
    World.clear_and_release: 3,
    World.step_clock: 4,
    World.work: 3,
}
