from argparse import ArgumentParser
from typing import Any

from accounting.apel.approval import COLUMNS, waits
from accounting.management import arguments
from accounting.models import Month
from portal.core import tables
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Print what waits for approval, which accounting_publish --approve lets go."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="default: all")
        parser.add_argument("--format", choices=tables.FORMATS, default="table")

    def handle(self, *, site: str | None, **options: Any) -> None:
        found = waits(Month.objects.filter(site__in=arguments.summarised_sites(site)))
        rows = (row for wait in found for row in wait.rows)
        self.stream(tables.FORMATS[options["format"]](COLUMNS, rows))
        causes = [f"{wait.month} ({wait.total}): {' '.join(wait.causes)}" for wait in found]
        self.warn(*causes or ["Nothing waits for approval."])
