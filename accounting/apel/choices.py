"""What a site has chosen to send, and so the policy for each of its months."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Self

from django.utils import timezone

from accounting.apel.domain.figures import Figure
from accounting.apel.domain.policy import Hosts, Omission, Policy, SentWithoutVo
from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.message_formats import FORMATS
from accounting.domain.periods import HOUR, add_months, start_of
from accounting.domain.records import Infrastructure
from accounting.models import (
    Month,
    Publication,
    PublishingSettings,
    ReportedSummary,
    SubmitHostSettings,
)
from portal.core.models import Site

# A reported summary of grid jobs that names no CE could be of any.
ANY_CE = ""


@dataclass(frozen=True)
class Choices:
    """One site's publishing settings and those of its submit hosts, with what others published."""

    settings: PublishingSettings
    hosts: list[SubmitHostSettings]
    reported_ces: dict[date, set[str]]

    @classmethod
    def of_sites(cls, ids: Collection[int]) -> dict[int, Self]:
        stored = {row.site_id: row for row in PublishingSettings.objects.filter(site__in=ids)}
        hosts = defaultdict(list)
        for host in SubmitHostSettings.objects.filter(site__in=ids):
            hosts[host.site_id].append(host)
        reported: dict[int, dict[date, set[str]]] = {pk: {} for pk in ids}
        summaries = ReportedSummary.objects.filter(site__in=ids, jobs__gt=0)
        for pk, month, ce, kind in summaries.values_list(
            "site", "month", "ce", "infrastructure"
        ).distinct():
            unnamed = LOCAL_SUBMIT_HOST if kind == Infrastructure.LOCAL else ANY_CE
            reported[pk].setdefault(month, set()).add(ce or unnamed)
        return {
            pk: cls(stored.get(pk) or PublishingSettings(), hosts[pk], reported[pk]) for pk in ids
        }

    def is_before_first_month(self, month: date) -> bool:
        """Tell whether the month is before the site's first, and no submit host starts by then."""
        default, own = self._chosen_for(month)
        return default is not None and None not in own.values()

    def is_reported(self, month: date, ce: str) -> bool:
        """Tell whether imported summaries show that another program has published this month."""
        reported = self.reported_ces.get(month, ())
        return ce in reported or (ANY_CE in reported and ce != LOCAL_SUBMIT_HOST)

    def policy(self, month: date, last: Publication | None, now: datetime) -> Policy:
        """Make a month's policy. A month that has been published keeps its format and its CEs."""
        settings, sent = self.settings, figures_sent(last)
        grace_start = int(now.timestamp()) - settings.grace_hours * HOUR
        # Stops moving at the month's end, and with it a publication's basis.
        local_before = min(grace_start, start_of(add_months(month, 1)))
        return Policy(
            format=FORMATS[last.message_format if last else settings.message_format],
            local_before=local_before if settings.send_local_jobs else None,
            include_vos=_names(settings.include_vos),
            exclude_vos=_names(settings.exclude_vos),
            withhold_dns=settings.withhold_dns,
            hosts=self._hosts_in(month, published={figure.ce for figure in sent}),
            without_vo=SentWithoutVo.among(sent),
        )

    def _hosts_in(self, month: date, published: set[str]) -> Hosts:
        default, own = self._chosen_for(month)

        def omission(ce: str) -> Omission | None:
            # With no first month nothing goes, and previews and reports show the portal's own jobs.
            is_theirs = (
                self.settings.first_month and ce not in published and self.is_reported(month, ce)
            )
            return own.get(ce, default) or (Omission.REPORTED if is_theirs else None)

        named = sorted({*own, *published, *self.reported_ces.get(month, ()), LOCAL_SUBMIT_HOST})
        others, each = omission(ANY_CE), {ce: omission(ce) for ce in named}
        return Hosts(others, {ce: its for ce, its in each.items() if its is not others})

    def _chosen_for(self, month: date) -> tuple[Omission | None, dict[str, Omission | None]]:
        """Give what the settings leave out: of any submit host, and of each that has its own."""

        def omission(host: SubmitHostSettings) -> Omission | None:
            if month < (host.first_month or self.settings.first_month or month):
                return Omission.BEFORE_FIRST_MONTH
            if month > (host.last_month or month):
                return Omission.AFTER_LAST_MONTH
            return Omission.HOST if host.held_back else None

        return omission(SubmitHostSettings()), {h.submit_host: omission(h) for h in self.hosts}


class SendingRules:
    """Applies many sites' policies to usage, for reports. It makes four queries in all."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._choices = Choices.of_sites([site.pk for site in sites])
        latest = Publication.objects.latest_of(Month.objects.filter(site__in=self._choices))
        rows = latest.select_related("month").only("month", "message_format", "figures")
        self._latest = {(last.month.site_id, last.month.month): last for last in rows}
        self._policy = cache(self._make_policy)

    def omission(self, site_id: int, month: date, *kind: str) -> Omission | None:
        """Say why a month's usage of a kind that `Policy.omission_of` takes is not sent.

        `BEFORE_FIRST_MONTH` is given only for a VO and an infrastructure that the site sends.
        """
        omission = self._policy(site_id, month).omission_of(*kind)
        return omission or (Omission.SWITCHED_OFF if self._never_goes(site_id, month) else None)

    def publishes(self, site_id: int, month: date, submit_host: str) -> bool:
        """Tell whether the portal is the one that publishes this CE's month, whatever the VO."""
        omission = self._policy(site_id, month).hosts.omission(submit_host)
        return not (omission or self._never_goes(site_id, month))

    def choices(self, site_id: int) -> Choices:
        return self._choices[site_id]

    def published_ces(self, site_id: int, month: date) -> set[str]:
        return {figure.ce for figure in figures_sent(self._latest.get((site_id, month)))}

    def _never_goes(self, site_id: int, month: date) -> bool:
        return not (self._choices[site_id].settings.enabled or (site_id, month) in self._latest)

    def _make_policy(self, site_id: int, month: date) -> Policy:
        last = self._latest.get((site_id, month))
        return self._choices[site_id].policy(month, last, timezone.now())


def figures_sent(last: Publication | None) -> list[Figure]:
    return [Figure._make(figure) for figure in last.figures] if last else []


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").replace(";", " ").split())
