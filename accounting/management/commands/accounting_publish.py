from argparse import ArgumentParser
from collections.abc import Iterable
from datetime import date
from typing import Any

from accounting.apel import pause
from accounting.apel.holds import release
from accounting.apel.planning import Plan
from accounting.apel.publishing import month_plan, publish_month, publish_site, site_plans
from accounting.apel.reasons import held_notices, why_nothing_went
from accounting.apel.sending import send_outbox
from accounting.apel.status import enabled_broker
from accounting.management import arguments
from accounting.models import Month, Publication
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
            help="APEL has cleared this held --month: forget what was sent of it, and publish it",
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
            plans = (plan for each in sites for plan in site_plans(each))
            return self.preview([month_plan(chosen)] if chosen else plans)
        if options.get("resume"):
            _resume(sites)
        for notice in filter(None, map(pause.notice, sites)):
            self.warn(f"{notice} Add --resume to do that. This command publishes all the same.")
        if chosen and options.get("release"):
            release(chosen)
        return self.finish([done for each in sites for done in self._publish(each, chosen)])

    def preview(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            if plan.obstacle or not plan.is_due:
                self.warn(f"{plan.month}: {plan.obstacle or 'Nothing is due.'}")
            elif plan.conflict:
                self.warn(f"{plan.month} is held. {plan.conflict}")
            else:
                before = plan.last.jobs if plan.last else 0
                self.warn(f"{plan.month}: {plan.content.jobs:,} jobs; {before:,} last time.")
                self.stream(message.text for message in plan.messages())

    def finish(self, publications: Iterable[Publication]) -> None:
        self.stream(as_json(COLUMNS, map(_row, publications)))
        sent = send_outbox()
        if broker := enabled_broker():
            self.warn(f"Messages sent to {broker}: {sent}.")

    def _publish(self, site: Site, month: Month | None) -> list[Publication]:
        written = list(filter(None, [publish_month(month)])) if month else publish_site(site)
        months = [month] if month else list(site.months.all())
        for notice in held_notices(months):
            self.warn(notice)
        for reason in [] if written else why_nothing_went(months):
            self.warn(f"{site} {reason}")
        if not months:
            self.warn(f"{site} has no jobs.")
        return written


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
