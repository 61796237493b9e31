"""What a site has chosen to send, and so the policy for each of its months."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Self

from django.utils import timezone

from accounting.apel.domain.policy import Hosts, Omission, Policy
from accounting.domain.message_formats import FORMATS
from accounting.domain.periods import HOUR, add_months, start_of
from accounting.models import Publication, PublishingSettings, SubmitHostSettings
from portal.core.models import Site


@dataclass(frozen=True)
class Choices:
    """One site's publishing settings, with those of its submit hosts."""

    settings: PublishingSettings
    hosts: list[SubmitHostSettings]

    @classmethod
    def of_sites(cls, ids: Collection[int]) -> dict[int, Self]:
        stored = {row.site_id: row for row in PublishingSettings.objects.filter(site__in=ids)}
        hosts = defaultdict(list)
        for host in SubmitHostSettings.objects.filter(site__in=ids):
            hosts[host.site_id].append(host)
        return {pk: cls(stored.get(pk) or PublishingSettings(), hosts[pk]) for pk in ids}

    def is_before_first_month(self, month: date) -> bool:
        """Tell whether the month is before the site's first, and no submit host starts by then."""
        hosts = self._hosts_in(month)
        return hosts.default is not None and None not in hosts.exceptions.values()

    def policy(self, month: date, first_format: str | None, now: datetime) -> Policy:
        """Make a month's policy. A month that has been published keeps its first format."""
        settings = self.settings
        grace_start = int(now.timestamp()) - settings.grace_hours * HOUR
        # Stops moving at the month's end, and with it a publication's basis.
        local_before = min(grace_start, start_of(add_months(month, 1)))
        return Policy(
            format=FORMATS[first_format or settings.message_format],
            local_before=local_before if settings.send_local_jobs else None,
            include_vos=_names(settings.include_vos),
            exclude_vos=_names(settings.exclude_vos),
            withhold_dns=settings.withhold_dns,
            hosts=self._hosts_in(month),
        )

    def _hosts_in(self, month: date) -> Hosts:
        def omission(host: SubmitHostSettings) -> Omission | None:
            if month < (host.first_month or self.settings.first_month or month):
                return Omission.BEFORE_FIRST_MONTH
            if month > (host.last_month or month):
                return Omission.AFTER_LAST_MONTH
            return Omission.HOST if host.held_back else None

        default = omission(SubmitHostSettings())
        own = {host.submit_host: omission(host) for host in self.hosts}
        return Hosts(default, {name: each for name, each in own.items() if each is not default})


class SendingRules:
    """Applies many sites' policies to usage, for reports. It makes three queries in all."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._choices = Choices.of_sites([site.pk for site in sites])
        published = Publication.objects.filter(month__site__in=self._choices).order_by()
        rows = published.values_list("month__site", "month__month", "message_format").distinct()
        self._formats = {(site_id, month): name for site_id, month, name in rows}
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

    def _never_goes(self, site_id: int, month: date) -> bool:
        return not (self._choices[site_id].settings.enabled or (site_id, month) in self._formats)

    def _make_policy(self, site_id: int, month: date) -> Policy:
        first_format = self._formats.get((site_id, month))
        return self._choices[site_id].policy(month, first_format, timezone.now())


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").replace(";", " ").split())
