"""The pledge report of one year."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import chain
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from accounting.apel.approval import waits
from accounting.domain.periods import add_months
from accounting.models import Month
from portal.core.models import Site
from portal.core.tables import as_csv
from portal.federations.domain import pledges
from portal.federations.domain.pledges import Promise, VoYear, Work
from portal.federations.models import Federation, Pledge
from portal.federations.services.work import Member, gaps, members_of, members_work, own_work

REPORT_PERMISSIONS = ("federations.view_pledge", "accounting.view_dailyusage")
VIEW_FEDERATION = "federations.view_federation"
COLUMNS = (
    *("month", "vo", "pledged_hours", "delivered_hours", "unsent_hours", "percent"),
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

    @property
    def span(self) -> tuple[date, date]:
        """The first and the last month."""
        return pledges.months_of_year(self.year, self.promises)

    @property
    def is_over(self) -> bool:
        return self.made_at.date() >= add_months(self.span[1], 1)

    @property
    def sites(self) -> list[tuple[str, date | None]]:
        """A federation's sites by name, each with its first month if it joined after the start."""
        first, last = self.span
        joined = {member.name: member.joined or first for member in self.members}
        return [
            (name, month if month > first else None)
            for name, month in sorted(joined.items())
            if month <= last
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
    def unapproved_starts(self) -> set[date]:
        return {month.month for month in self.unapproved}

    def rows(self) -> list[dict[str, Any]]:
        """Give a row for each month that has begun and each VO with a pledge or work in it."""
        return sorted(self._rows(), key=lambda row: (row["month"], row["vo"]))

    def _rows(self) -> Iterator[dict[str, Any]]:
        for vo in self.vos:
            for month in vo.months:
                tally = month.own
                if tally.is_empty and not vo.promise:
                    continue
                reasons = tally.reasons
                yield {
                    "month": f"{month.start:%Y-%m}",
                    "vo": vo.vo,
                    "pledged_hours": round(tally.pledged_hours, 3),
                    "delivered_hours": round(tally.delivered_hours, 3),
                    "unsent_hours": round(tally.unsent_hours, 3),
                    "percent": tally.percent and round(tally.percent, 2),
                    "reported_hours": round(tally.reported_hours, 3),
                    "jobs_without_benchmark": tally.jobs_without_benchmark,
                    "unsent_reasons": "; ".join(f"{why}: {hours:.0f}" for why, hours in reasons),
                    "waits_for_approval": month.start in self.unapproved_starts,
                }


def pledge_report(owner: Site | Federation, year: int | None = None) -> PledgeReport:
    """Set a year's work against the pledges. By default, it is the year that is under way.

    A site's pledges are met by its own work, and a federation's by each member's since it joined.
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
    return PledgeReport(owner, year, promises, vos, now, members, [wait.month for wait in waiting])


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
    response = HttpResponse(as_csv(COLUMNS, report.rows()), "text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response
