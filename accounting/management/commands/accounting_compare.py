from argparse import ArgumentParser
from datetime import date
from typing import Any

from django.core.management import CommandError

from accounting.management import arguments
from accounting.reported.comparing import COLUMNS, compare
from accounting.reported.domain.comparison import failure
from portal.core import tables
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = (
        "Compare what the portal would send with reported summaries. "
        "Exits 1 if they differ, or if nothing was compared."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="default: all")
        parser.add_argument("--month", type=arguments.month, help="YYYY-MM (default: all)")
        parser.add_argument("--format", choices=tables.FORMATS, default="table")

    def handle(self, *, site: str | None, month: date | None, **options: Any) -> None:
        comparisons = compare(arguments.summarised_sites(site), month, month)
        rows = [{name: getattr(each, name) for name in COLUMNS} for each in comparisons]
        self.stream(tables.FORMATS[options["format"]](COLUMNS, rows))
        for each in comparisons:
            if not each.agrees:
                place = f"{each.site} {each.month} {each.ce or '(no CE)'} {each.vo or '(no VO)'}"
                self.warn(f"{place}: {' '.join(each.causes)}")
        if reason := failure(comparisons):
            raise CommandError(reason)
