from argparse import ArgumentParser
from datetime import date
from typing import Any

from accounting.apel.exports import export_messages, export_table
from accounting.domain.message_formats import Kind, find_format
from accounting.management import arguments
from accounting.summaries.summarise import summarise
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Print a site's records, local jobs included, as APEL messages, JSON or CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=[kind.value for kind in Kind])
        parser.add_argument("--site", help="needed when there are several")
        parser.add_argument("--month", type=arguments.month, help="YYYY-MM (default: all)")
        parser.add_argument("--format", choices=["apel", "json", "csv"], default="apel")
        parser.add_argument(
            "--message-version", help="of APEL messages, such as v0.3 or car (default: the newest)"
        )

    def handle(self, *, kind: str, site: str | None, month: date | None, **options: Any) -> None:
        form = find_format(Kind(kind), options["message_version"])
        chosen = find_site(site)
        summarise(chosen)  # with no worker running, an edited benchmark has not been applied yet
        if options["format"] == "apel":
            self.stream(export_messages(chosen, month, form))
        else:
            self.stream(export_table(chosen, month, form.kind, options["format"]))
