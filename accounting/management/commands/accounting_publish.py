from argparse import ArgumentParser
from collections.abc import Iterable
from datetime import date
from typing import Any

from accounting.apel import pause
from accounting.apel.notices import held_notices, why_nothing_went
from accounting.apel.publishing import publish_month, publish_site
from accounting.apel.releasing import release
from accounting.apel.sending import send_outbox
from accounting.apel.standing import Standing
from accounting.management import arguments
from accounting.models import Month, Publication
from accounting.models.broker import enabled_broker
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.models import Site
from portal.core.services.sites import find_site
from portal.core.tables import as_json

COLUMNS = ("site", "month", "format", "jobs", "messages")


class Command(PortalCommand):
    help = "Write what is due to the APEL outbox, and send it if a broker is enabled."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="default: every site")
        parser.add_argument(
            "--month", type=arguments.month, help="YYYY-MM: publish all of it, changed or not"
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="print the messages and change nothing"
        )
        parser.add_argument(
            "--release",
            action="store_true",
            help="APEL has cleared this held --month: drop the record of it, and publish it",
        )
        parser.add_argument(
            "--resume",
            action="store_true",
            help="end the pause of scheduled publishing that follows a restore",
        )

    def handle(
        self, *, site: str | None, month: date | None, dry_run: bool, **options: Any
    ) -> None:
        if options.get("release") and not month:
            raise Refusal("Name the month to release with --month.")
        if dry_run and (options.get("release") or options.get("resume")):
            raise Refusal("--dry-run cannot be combined with --release or --resume.")
        sites = [find_site(site)] if site or month else list(Site.objects.all())
        chosen = _find_month(sites[0], month) if month else None
        if dry_run:
            return self.preview(_standings(sites, chosen))
        if options.get("resume"):
            _resume(sites)
        for notice in filter(None, map(pause.notice, sites)):
            self.warn(f"{notice} Add --resume to do that. This command publishes all the same.")
        if chosen and options.get("release"):
            release(chosen)
        return self.finish([done for each in sites for done in self._publish(each, chosen)])

    def preview(self, standings: Iterable[Standing]) -> None:
        for standing in standings:
            month, before = standing.month, standing.jobs_before
            if standing.obstacle or not standing.is_due:
                self.warn(f"{month}: {standing.obstacle or 'Nothing is due.'}")
            elif standing.conflict:
                self.warn(f"{month} is held. {standing.conflict}")
            else:
                self.warn(f"{month}: {standing.target.jobs:,} jobs; {before:,} last time.")
                self.stream(message.text for message in standing.messages())

    def finish(self, publications: Iterable[Publication]) -> None:
        self.stream(as_json(COLUMNS, map(_row, publications)))
        sent = send_outbox()
        if broker := enabled_broker():
            self.warn(f"Messages sent to {broker}: {sent}.")

    def _publish(self, site: Site, month: Month | None) -> list[Publication]:
        written = list(filter(None, [publish_month(month)])) if month else publish_site(site)
        months = site.months.filter(pk=month.pk) if month else site.months.all()
        self.warn(*held_notices(months))
        for reason in [] if written else why_nothing_went(months):
            self.warn(f"{site} {reason}")
        if not months:
            self.warn(f"{site} has no jobs.")
        return written


def _standings(sites: list[Site], chosen: Month | None) -> Iterable[Standing]:
    if not chosen:
        return (Standing.of(month) for site in sites for month in site.months.order_by("month"))
    standing = Standing.of(chosen, again=True)
    standing.refuse_if_obstructed()
    return [standing]


def _resume(sites: list[Site]) -> None:
    paused = [site for site in sites if site.pk in pause.pauses()]
    if not paused:
        raise Refusal("Publishing is not paused.")
    for site in paused:
        pause.resume(site)


def _find_month(site: Site, first_day: date) -> Month:
    if month := site.months.filter(month=first_day).first():
        return month
    raise Refusal(f"{site} has no jobs in {first_day:%Y-%m}.")


def _row(publication: Publication) -> dict[str, Any]:
    return {
        "site": publication.month.site.name,
        "month": f"{publication.month.month:%Y-%m}",
        "format": publication.message_format,
        "jobs": publication.jobs,
        "messages": publication.messages.count(),
    }
