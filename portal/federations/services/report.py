"""The pledge report of one year."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from accounting.apel.approval import waits
from accounting.domain.periods import add_months
from accounting.models import Month
from portal.core.models import Site
from portal.core.tables import as_csv
from portal.federations.domain import pledges
from portal.federations.domain.pledges import Promise, VoMonth, VoYear, Work
from portal.federations.models import Federation, Membership, Pledge
from portal.federations.services.work import Member, gaps, members_of, members_work, own_work

REPORT_PERMISSIONS = ("federations.view_pledge", "accounting.view_dailyusage")
VIEW_FEDERATION = "federations.view_federation"
PERIODS = ("month", "quarter")
COLUMNS = (  # after the period's
    *("vo", "pledged_hours", "delivered_hours", "unsent_hours", "percent"),
    *("reported_hours", "jobs_without_benchmark", "unsent_reasons", "waits_for_approval"),
)
HOW_COUNTED = (
    "A job's work is the product of its wall time, its cores and their benchmark, and counts in "
    "the UTC month in which it ends. HEPscore23 counts 1:1 with HS06, as WLCG counts it."
)


@dataclass(frozen=True)
class PledgeReport:
    owner: Site | Federation
    year: int
    promises: Sequence[Promise]  # of every year
    vos: Sequence[VoYear]
    made_at: datetime
    members: Mapping[Member, Sequence[Work]]  # empty for a site
    unapproved: Sequence[Month]  # of our own sites
    by: str = "month"

    @property
    def span(self) -> tuple[date, date]:
        """The first and the last month."""
        return pledges.months_of_year(self.year, self.promises)

    @property
    def is_over(self) -> bool:
        return self.made_at.date() >= add_months(self.span[1], 1)

    @property
    def sites(self) -> list[tuple[str, date | None, date | None]]:
        """A federation's sites by name, with the months in which they joined or left this year."""
        first, last = self.span
        tenures = {member.name: member.tenure for member in self.members}
        return [
            (name, joined if joined > first else None, left if left < last else None)
            for name, (joined, left) in sorted(tenures.items())
            if joined <= last and left >= first
        ]

    @cached_property
    def pledged(self) -> list[VoYear]:
        return [vo for vo in self.vos if vo.promise]

    @property
    def unpledged(self) -> list[VoYear]:
        return [vo for vo in self.vos if not vo.promise]

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        found = [] if self.pledged else [f"{self.owner} has no pledge for {self.year}."]
        if unrated := sum(vo.total.jobs_without_benchmark for vo in self.vos):
            found.append(f"Jobs that have no benchmark, and so count for nothing: {unrated:,}.")
        if self.unapproved:
            months = ", ".join(map(str, self.unapproved))
            found.append(
                f"APEL has other figures of these months, which wait for approval: {months}."
            )
        return found + gaps(self.members, add_months(self.span[1], 1), self.made_at)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.by, *COLUMNS

    def periods_of(self, vo: VoYear) -> list[tuple[VoMonth, bool]]:
        """Give each month or quarter that has begun, and whether any of it waits for approval."""
        waiting = {month.month for month in self.unapproved}
        periods = vo.quarters if self.by == "quarter" else vo.months
        return [(period, bool(period.starts & waiting)) for period in periods]

    def rows(self) -> list[dict[str, Any]]:
        """Give a row for each period that has begun and each VO with a pledge or work in it."""
        return sorted(self._rows(), key=lambda row: (row[self.by], row["vo"]))

    def _rows(self) -> Iterator[dict[str, Any]]:
        for vo in self.vos:
            for period, is_waiting in self.periods_of(vo):
                tally = period.own
                if tally.is_empty and not vo.promise:
                    continue
                reasons = tally.reasons
                yield {
                    self.by: getattr(period, self.by),
                    "vo": vo.vo,
                    "pledged_hours": round(tally.pledged_hours, 3),
                    "delivered_hours": round(tally.delivered_hours, 3),
                    "unsent_hours": round(tally.unsent_hours, 3),
                    "percent": tally.percent and round(tally.percent, 2),
                    "reported_hours": round(tally.reported_hours, 3),
                    "jobs_without_benchmark": tally.jobs_without_benchmark,
                    "unsent_reasons": "; ".join(f"{why}: {hours:.0f}" for why, hours in reasons),
                    "waits_for_approval": is_waiting,
                }


class Progress(NamedTuple):
    owner: Site | Federation
    year: VoYear
    members: list[Member]  # of a federation


def pledge_report(
    owner: Site | Federation, year: int | None = None, by: str = "month"
) -> PledgeReport:
    """Set a year's work against the pledges. By default, it is the year that is under way.

    A site's pledges are met by its own work, and a federation's by each member's while it was one.
    """
    now = timezone.now()
    promises = [pledge.promise for pledge in owner.pledges.select_related("vo")]
    year = year or pledges.year_under_way(promises, now.date())
    span = pledges.months_of_year(year, promises)
    if isinstance(owner, Site):
        members, work = {}, own_work([owner], *span)[owner.pk]
    else:
        members = members_work(members_of([owner]), own_work(owner.sites.all(), *span), *span)
        work = list(chain.from_iterable(members.values()))
    vos = pledges.pledge_year(year, promises, work, now)
    sites = [owner] if isinstance(owner, Site) else owner.sites.all()
    waiting = waits(Month.objects.filter(site__in=sites, month__range=span))
    return PledgeReport(
        owner, year, promises, vos, now, members, [wait.month for wait in waiting], by
    )


def years_under_way(
    sites: Iterable[Site], federations: Sequence[Federation], now: datetime
) -> Iterator[Progress]:
    """Say how each pledge of these sites and federations that is under way stands at `now`."""
    prefetch_related_objects(federations, "pledges__vo")
    by_federation = {
        each: [pledge.promise for pledge in each.pledges.all()] for each in federations
    }
    by_site, members = promises_of(sites), members_of(federations)
    every = chain(*by_site.values(), *by_federation.values())
    since = min((each.start for each in every if each.is_under_way(now)), default=now.date())
    ours = {*by_site, *(member.site for member in members if isinstance(member, Membership))}
    own = own_work(ours, since, now.date())
    for site, promises in by_site.items():
        yield from (
            Progress(site, year, []) for year in pledges.under_way(promises, own[site.pk], now)
        )
    work = members_work(members, own, since, now.date())
    for federation, promises in by_federation.items():
        its = [member for member in work if member.federation_id == federation.pk]
        joint = list(chain.from_iterable(work[member] for member in its))
        yield from (
            Progress(federation, year, its) for year in pledges.under_way(promises, joint, now)
        )


def promises_of(sites: Iterable[Site]) -> dict[Site, list[Promise]]:
    """Load the pledges of every year, for those of the sites that have any."""
    promises = defaultdict(list)
    for pledge in Pledge.objects.filter(site__in=sites).select_related("site", "vo"):
        promises[pledge.site].append(pledge.promise)
    return dict(promises)


def owner_choice(owner: Site | Federation) -> str:
    """Name the owner as the report's page takes it, such as "site-3"."""
    return f"{owner._meta.model_name}-{owner.pk}"


def report_csv(report: PledgeReport) -> HttpResponse:
    name = f"pledges-{report.owner}-{report.year}.csv"
    response = HttpResponse(as_csv(report.columns, report.rows()), "text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response
