from argparse import ArgumentParser
from collections.abc import Iterable
from datetime import date
from typing import Any

from accounting.apel import pause
from accounting.apel.approval import approve, waits_among
from accounting.apel.names import Mask
from accounting.apel.notices import awaiting_approval, stoppages, why_nothing_went
from accounting.apel.publishing import publish_month, publish_site
from accounting.apel.releasing import release
from accounting.apel.resuming import plan_resuming, resume
from accounting.apel.sending import send_outbox
from accounting.apel.standing import NO_FIRST_MONTH, Standing
from accounting.management import arguments
from accounting.models import Month, Publication, PublishingSettings
from accounting.models.broker import enabled_broker
from accounting.summaries.summarise import summarise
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
            "--approve",
            action="store_true",
            help="also let go the changes that accounting_pending lists, or those of --month",
        )
        parser.add_argument(
            "--resume", action="store_true", help="end the pause that follows a restore"
        )

    def handle(
        self, *, site: str | None, month: date | None, dry_run: bool, **options: Any
    ) -> None:
        if options["release"] and not month:
            raise Refusal("Name the month to release with --month.")
        if dry_run and options["release"]:
            raise Refusal("--dry-run cannot be combined with --release.")
        sites = [find_site(site)] if site or month else list(Site.objects.all())
        paused = [each for each in sites if each.pk in pause.pauses()]
        if options["resume"] and not paused:
            raise Refusal("Publishing is not paused.")
        chosen = _find_month(sites[0], month) if month else None
        if dry_run and options["resume"]:
            return self.preview_resuming(paused)
        if dry_run:
            return self.preview(sites, chosen, is_approved=options["approve"])
        for each in paused if options["resume"] else ():
            resume(each)
        if chosen and options["release"]:
            release(chosen)
        return self.finish(
            [done for each in sites for done in self._publish(each, chosen, options["approve"])]
        )

    def preview(self, sites: list[Site], chosen: Month | None, *, is_approved: bool) -> None:
        for site in sites:
            summarise(site)
            self.warn(*filter(None, [_why_site_waits(site)]))
            for month in [chosen] if chosen else site.months.order_by("month"):
                self._preview(Standing.of(month, again=bool(chosen)), is_approved)

    def preview_resuming(self, sites: list[Site]) -> None:
        for site in sites:
            self.stream(f"{site}: {sentence}\n" for sentence in plan_resuming(site).sentences)

    def finish(self, publications: Iterable[Publication]) -> None:
        self.stream(as_json(COLUMNS, map(_row, publications)))
        sent = send_outbox()
        if broker := enabled_broker():
            self.warn(f"Messages sent to {broker}: {sent}.")

    def _preview(self, standing: Standing, is_approved: bool) -> None:
        month, obstacle = standing.month, standing.obstacle
        if obstacle == NO_FIRST_MONTH:  # which the operator may be trying to choose
            obstacle = standing.target.obstacle
        if obstacle and standing.again:
            raise Refusal(f"{month}: {obstacle}")
        if obstacle or not standing.is_due:
            self.warn(f"{month}: {obstacle or 'Nothing is due.'}")
        elif standing.conflict:
            self.warn(f"{month} is held. {standing.conflict}")
        elif standing.unapproved and not is_approved:
            self.warn(*map(awaiting_approval, waits_among([standing])))
        else:
            self.warn(
                f"{month}: {standing.target.jobs:,} jobs; {standing.jobs_before:,} last time."
            )
            self.stream(map(Mask(month).text, (message.text for message in standing.messages())))

    def _publish(self, site: Site, month: Month | None, is_approved: bool) -> list[Publication]:
        if reason := _why_site_waits(site):
            self.warn(reason)
            return publish_site(site)  # which writes nothing, and takes back what must not go
        months = site.months.filter(pk=month.pk) if month else site.months.all()
        if is_approved:
            approved = [f"Approved {w.month} ({w.total})." for w in approve(site, months, None)]
            self.warn(*approved or [f"Nothing of {month or site} waits for approval."])
        written = list(filter(None, [publish_month(month)])) if month else publish_site(site)
        stopped = stoppages(months)
        self.warn(*stopped.values())
        others = months.exclude(pk__in=[each.pk for each in stopped])
        for reason in [] if written else why_nothing_went(others):
            self.warn(f"{site} {reason}")
        if not months:
            self.warn(f"{site} has no jobs.")
        return written


def _why_site_waits(site: Site) -> str:
    if notice := pause.notice(site):
        return f"{notice} Add --resume to end the pause, and --dry-run to look first."
    settings = PublishingSettings.of(site)
    lacks_one = settings.enabled and not settings.first_month and site.months.exists()
    return f"{site}: {NO_FIRST_MONTH}" if lacks_one else ""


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
