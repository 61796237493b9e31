"""Looks after every event, and fails at the first change that lacks an approval that it needs."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Q

from accounting.domain.periods import start_of
from accounting.models import Erasure, Job, Month, Publication, PublishingSettings, Summary
from accounting.summaries.records import job_records
from tests.accounting.proof.oracle import DAY, fates, totals_of


@dataclass
class Version:
    """A month as it was published or approved."""

    name: str
    fates: dict
    # The ids of the jobs, of any month, that have been stored ever since. Any other is late.
    not_late: set

    def differs_only_by_late_records(self, later):
        return all(
            self._may_become(job_id, later.fates.get(job_id))
            for job_id in self.fates.keys() | later.fates.keys()
        )

    def _may_become(self, job_id, after):
        before = self.fates.get(job_id)
        was, is_now = before and before.seen, after and after.seen
        if not was and (job_id not in self.not_late or (before and before.is_young)):
            return True
        has_new_ce_record = before and after and before.is_local and not after.is_local
        return was == is_now or has_new_ce_record

    def by_ce(self):
        amounts = Counter()
        for job in filter(None, (fate.seen for fate in self.fates.values())):
            amounts.update({(job.ce, "jobs"): 1, (job.ce, "time"): job.wall * job.cores})
        return amounts


@dataclass
class History:
    first_published: int
    published: Version
    approved: list = field(default_factory=list)
    is_restored: bool = False


class Watch:
    def __init__(self, world):
        self.world, self.histories, self.counts = world, {}, Counter()
        self._last_seen, self._frozen = 0, set()

    def look(self, event):
        stored = set(Job.objects.values_list("job_id", flat=True))
        for history in self.histories.values():
            for version in (history.published, *history.approved):
                version.not_late &= set(map(str, stored))
        latest = {_place(p.month): p for p in Publication.objects.order_by("pk")}
        self.histories = {place: each for place, each in self.histories.items() if place in latest}
        for month in self.world.approved:
            self.histories[_place(month)].approved.append(self._version(month))
        self.world.approved.clear()
        if event == "restore":
            for history in self.histories.values():
                history.is_restored = True
        else:
            self._check_thaws(is_accepted=event == "accept_fewer")
            for publication in latest.values():
                if publication.pk > self._last_seen:
                    self._check(publication)
        self._last_seen = max((each.pk for each in latest.values()), default=0)
        self._frozen = set(map(_place, Month.objects.filter(frozen=True)))
        self._check_erasures()

    def _check_erasures(self):
        named = Summary.objects.exclude(global_user_name__startswith="erased-")
        assert not named.filter(month__frozen=True)
        for erasure in Erasure.objects.all():
            site, name = erasure.site, erasure.name.reveal()
            assert not named.filter(month__site=site, global_user_name=name)
            assert not site.identities.filter(Q(dn=name) | Q(local_user=name))
            assert not site.accounts.filter(user=name)
            self.counts["erased"] += 1

    def _check(self, publication):
        month, now = publication.month, self.world.now
        version, history = self._version(month), self.histories.get(_place(month))
        totals = totals_of(version.fates)
        assert publication.jobs == totals["NumberOfJobs"], month
        if history:
            days = PublishingSettings.of(month.site).close_after_days
            if now >= max(start_of(month.span[1]), history.first_published) + days * DAY:
                allowed = (history.published, *history.approved)
                assert any(each.differs_only_by_late_records(version) for each in allowed), month
                self.counts["approved" if history.approved else "closed"] += 1
            if history.is_restored and not history.approved:
                assert not history.published.by_ce() - version.by_ce(), month
                self.counts["restored"] += 1
        first = history.first_published if history else now
        self.histories[_place(month)] = History(first, version)

    def _check_thaws(self, is_accepted):
        for month in Month.objects.filter(frozen=False):
            if _place(month) in self._frozen and not is_accepted:
                frozen = self.world.frozen[_place(month)][1]
                assert not _by_day(frozen) - _by_day(job_records(month)), month
                self.counts["thawed"] += 1

    def _version(self, month):
        stored = Job.objects.values_list("job_id", flat=True)
        return Version(*fates(self.world, month), set(map(str, stored)))


def _place(month):
    return month.site_id, month.month


def _by_day(jobs):
    amounts = Counter()
    for job in jobs:
        ces = {"any", job.submit_host} - {"local-batch"}  # a late CE record makes a job a grid job
        for key in ((job.end_time // DAY, ce) for ce in ces):
            amounts.update({(key, "jobs"): 1, (key, "time"): job.wall_duration * job.processors})
    return amounts
