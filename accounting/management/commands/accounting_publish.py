from argparse import ArgumentParser
from collections.abc import Iterable
from datetime import date
from typing import Any

from accounting.management import arguments
from accounting.models import Month, Publication
from accounting.services.planning import Plan
from accounting.services.publishing import month_plan, publish_month, publish_site, site_plans
from accounting.services.publishing_status import enabled_broker
from accounting.services.sending import send_outbox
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

    def handle(self, *, site: str | None, month: date | None, dry_run: bool, **_: Any) -> None:
        if month:
            chosen = _find_month(find_site(site), month)
            if dry_run:
                return self.preview([month_plan(chosen)])
            return self.finish(filter(None, [publish_month(chosen)]))
        sites = [find_site(site)] if site else Site.objects.all()
        if dry_run:
            return self.preview(plan for each in sites for plan in site_plans(each))
        return self.finish([done for each in sites for done in publish_site(each)])

    def preview(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            if plan.obstacle or not plan.is_due:
                self.warn(f"{plan.month}: {plan.obstacle or 'Nothing is due.'}")
            else:
                before = plan.last.jobs if plan.last else 0
                self.warn(f"{plan.month}: {plan.content.jobs:,} jobs; {before:,} last time.")
                self.stream(message.text for message in plan.messages())

    def finish(self, publications: Iterable[Publication]) -> None:
        self.stream(as_json(COLUMNS, map(_row, publications)))
        sent = send_outbox()
        if broker := enabled_broker():
            self.warn(f"Messages sent to {broker}: {sent}.")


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
