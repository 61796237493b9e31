"""What a site has chosen to send, and so what becomes of any part of its usage."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from typing import Self

from django.utils import timezone

from accounting.apel.domain.messages import FORMATS
from accounting.apel.domain.policy import Hold, Hosts, Policy
from accounting.domain.attribution import machine_of
from accounting.domain.periods import add_months, start_of
from accounting.domain.records import BenchmarkType, Infrastructure
from accounting.models import Publication, PublishingSettings, SubmitHostSettings
from portal.core.models import Site


@dataclass(frozen=True)
class Choices:
    """One site's publishing settings, with those of its submit hosts."""

    settings: PublishingSettings
    hosts: list[SubmitHostSettings]

    @classmethod
    def of(cls, site: Site) -> Self:
        return cls(PublishingSettings.of(site), list(site.submit_host_settings.all()))

    def first_month(self, submit_host: str) -> date | None:
        machine = machine_of(submit_host)
        own = (host.first_month for host in self.hosts if host.submit_host == machine)
        return next(own, None) or self.settings.first_month

    def leaves_out(self, month: date) -> bool:
        """Whether the settings keep the whole month from being published."""
        return not self.settings.enabled or self.is_before_first_month(month)

    def is_before_first_month(self, month: date) -> bool:
        """Whether the month is before the site's first, and no submit host starts by then."""
        hosts = self.hosts_in(month)
        return hosts.default is not None and None not in hosts.exceptions.values()

    def hosts_in(self, month: date) -> Hosts:
        def hold(first_month: date | None, *, held_back: bool) -> Hold | None:
            if month < (first_month or self.settings.first_month or month):
                return Hold.BEFORE_FIRST_MONTH
            return Hold.HOST if held_back else None

        default = hold(None, held_back=False)
        own = {h.submit_host: hold(h.first_month, held_back=h.held_back) for h in self.hosts}
        return Hosts(default, {name: each for name, each in own.items() if each is not default})

    def policy(self, month: date, first_format: str | None, now: datetime) -> Policy:
        """`first_format` is the one in which the month has been published, if it has."""
        settings = self.settings
        grace_start = int(now.timestamp()) - settings.grace_hours * 3600
        # Stops moving at the month's end, and with it a publication's basis.
        local_before = min(grace_start, start_of(add_months(month, 1)))
        return Policy(
            format=FORMATS[first_format or settings.message_format],
            local_before=local_before if settings.send_local_jobs else None,
            include_vos=_names(settings.include_vos),
            exclude_vos=_names(settings.exclude_vos),
            withhold_dns=settings.withhold_dns,
            # A month that is not published at all can still be previewed.
            hosts=Hosts() if self.is_before_first_month(month) else self.hosts_in(month),
        )


class SendingRules:
    """Says what becomes of the usage of many sites. It makes three queries, all at the start."""

    def __init__(self, sites: Iterable[Site]) -> None:
        ids = [site.pk for site in sites]
        stored = {row.site_id: row for row in PublishingSettings.objects.filter(site__in=ids)}
        hosts = defaultdict(list)
        for host in SubmitHostSettings.objects.filter(site__in=ids):
            hosts[host.site_id].append(host)
        self._choices = {pk: Choices(stored.get(pk, PublishingSettings()), hosts[pk]) for pk in ids}
        published = Publication.objects.filter(month__site__in=ids).order_by()
        rows = published.values_list("month__site", "month__month", "message_format").distinct()
        self._formats = {(site_id, month): name for site_id, month, name in rows}
        self._policy = cache(self._make_policy)

    def hold(
        self,
        site_id: int,
        day: date,
        submit_host: str,
        vo: str,
        infrastructure: str,
        benchmark_type: str,
    ) -> Hold | None:
        """Why such usage in this day's month is not sent, or None if it is or will be.

        `BEFORE_FIRST_MONTH` is given only for a VO and an infrastructure that the site sends.
        """
        month = day.replace(day=1)
        benchmark = BenchmarkType(benchmark_type) if benchmark_type else None
        policy = self._policy(site_id, month)
        hold = policy.hold_of(submit_host, vo, Infrastructure(infrastructure), benchmark)
        return hold or (Hold.SWITCHED_OFF if self._never_goes(site_id, month) else None)

    def publishes(self, site_id: int, month: date, submit_host: str) -> bool:
        """Whether the portal is the one that publishes this CE's month, whatever the VO."""
        hold = self._policy(site_id, month).hosts.hold(submit_host)
        return not (hold or self._never_goes(site_id, month))

    def leaves_out(self, site_id: int, month: date) -> bool:
        return self._choices[site_id].leaves_out(month)

    def first_month(self, site_id: int, submit_host: str) -> date | None:
        """The first month that the portal publishes of this submit host or CE, if one is set."""
        return self._choices[site_id].first_month(submit_host)

    def _never_goes(self, site_id: int, month: date) -> bool:
        return not (self._choices[site_id].settings.enabled or (site_id, month) in self._formats)

    def _make_policy(self, site_id: int, month: date) -> Policy:
        choices = self._choices[site_id]
        policy = choices.policy(month, self._formats.get((site_id, month)), timezone.now())
        return replace(policy, hosts=choices.hosts_in(month))


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").replace(";", " ").split())
