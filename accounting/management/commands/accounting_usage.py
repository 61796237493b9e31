from argparse import ArgumentParser
from datetime import date
from typing import Any

from accounting.management import arguments
from accounting.reports.measures import DIMENSIONS, FURTHER_MEASURES, MEASURES, OPTIONAL_MEASURES
from accounting.reports.usage import usage_report, usage_warnings
from portal.core import tables
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = (
        "Print jobs, core-hours, work, waiting, memory, energy and carbon, grouped as you choose."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="default: all")
        parser.add_argument(
            "--by",
            action="append",
            choices=DIMENSIONS,
            help="repeat it for each dimension (default: month and vo)",
        )
        parser.add_argument("--since", type=arguments.day, help="the first UTC day, YYYY-MM-DD")
        parser.add_argument("--until", type=arguments.day, help="the last UTC day, YYYY-MM-DD")
        parser.add_argument("--format", choices=tables.FORMATS, default="table")

    def handle(self, *, since: date | None, until: date | None, **options: Any) -> None:
        if since and until and until < since:
            raise Refusal(f"--until {until} is before --since {since}.")
        by = list(dict.fromkeys(options["by"] or ["month", "vo"]))
        sites = arguments.summarised_sites(options["site"])
        zeros = dict.fromkeys(OPTIONAL_MEASURES, 0)
        rows = [zeros | row for row in usage_report(sites, by, since=since, until=until)]
        columns = [*by, *MEASURES, *OPTIONAL_MEASURES, *FURTHER_MEASURES]
        self.stream(tables.FORMATS[options["format"]](columns, rows))
        self.warn(*usage_warnings(sites, by, since=since, until=until))
