"""The standings of a site's months in one line, for many sites at once and with no job read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models.functions import TruncMonth
from django.utils import timezone

from accounting.apel.approval import waits_among
from accounting.apel.departures import Departures, departures
from accounting.apel.pause import pauses
from accounting.apel.standing import Standing
from accounting.domain.records import SENDING_KEY
from accounting.models import DailyUsage, Month
from portal.core.models import Site

# A month in progress changes all day, and goes with the daily run.
PATIENCE = timedelta(days=2)


@dataclass(frozen=True)
class Overview:
    standings: list[Standing]
    outbox: Departures
    # As YYYY-MM: those never published, or changed and not published for two days.
    overdue: list[str]
    is_paused: bool
    # As YYYY-MM: those that wait for approval.
    unapproved: list[str]

    @property
    def problem(self) -> str:
        """What keeps the site's figures from APEL until someone acts; empty if nothing does."""
        if self.is_paused:
            return "Publishing is paused after a restore."
        if held := sum(bool(standing.held) for standing in self.standings):
            return f"Months that are held until APEL clears them: {held}."
        if self.unapproved:
            return f"Waiting for approval: {', '.join(self.unapproved)}."
        return self.outbox.error

    @property
    def remark(self) -> str:
        """Why APEL may not be up to date although nothing has failed; empty if it is."""
        if any(not standing.choices.settings.enabled for standing in self.standings):
            return "Publishing is switched off."
        if any(not standing.choices.settings.first_month for standing in self.standings):
            return "Nothing is published until the site has a first month."
        if self.overdue:
            return f"Still to be published: {', '.join(self.overdue)}."
        if repeats := sum(standing.is_to_be_repeated for standing in self.standings):
            return f"Months that have to go again: {repeats}."
        return ""

    @property
    def is_sent(self) -> bool:
        """Whether the latest publication of every month has left, and none is overdue."""
        outbox = self.outbox
        return bool(outbox.last_sent_at and not (outbox.waiting or self.problem or self.remark))


def overviews(sites: Iterable[Site]) -> dict[Site, Overview]:
    """Sum up each site, in a number of queries that does not grow with the sites."""
    sites = list(sites)
    months = Month.objects.filter(site__in=sites)
    standings, outbox, paused = Standing.of_all(months), departures(months, "month__site"), pauses()
    own, overdue, unapproved = defaultdict(list), defaultdict(set), defaultdict(list)
    for standing in standings:
        own[standing.month.site_id].append(standing)
    for month in _overdue([s for s in standings if not (s.month.frozen or s.is_left_out)]):
        overdue[month.site_id].add(month.label)
    for wait in waits_among(standings):
        unapproved[wait.month.site_id].append(wait.month.label)
    return {
        site: Overview(own[pk], outbox[pk], sorted(overdue[pk]), pk in paused, unapproved[pk])
        for site in sites
        for pk in [site.pk]
    }


def _overdue(standings: list[Standing]) -> Iterator[Month]:
    long_ago = timezone.now() - PATIENCE
    for each in standings:
        if each.last and each.last.published_at < long_ago and each.has_unpublished_data:
            yield each.month
    unpublished = {(s.month.site_id, s.month.month): s for s in standings if not s.last}
    if not unpublished:
        return
    usage = DailyUsage.objects.filter(
        site__in={site_id for site_id, _ in unpublished},
        day__range=(min(month for _, month in unpublished), long_ago.date()),
    )
    kinds = usage.values_list("site", TruncMonth("day"), *SENDING_KEY).distinct()
    for site_id, month, *kind in kinds:
        standing = unpublished.get((site_id, month))
        if standing and not standing.policy.omission_of(*kind):
            yield standing.month
