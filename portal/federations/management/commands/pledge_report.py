from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from portal.core import tables
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site
from portal.federations.domain.pledges import FIRST_YEAR, LAST_YEAR
from portal.federations.models.federations import find_federation
from portal.federations.services.report import HOW_COUNTED, PERIODS, pledge_report


def year(text: str) -> int:
    if not (text.isdecimal() and FIRST_YEAR <= int(text) <= LAST_YEAR):
        raise ArgumentTypeError(f"{text!r} is not a year; give the one that the pledge begins in")
    return int(text)


class Command(PortalCommand):
    help = "Print the work delivered against the pledges, for each month or quarter and VO."

    def add_arguments(self, parser: ArgumentParser) -> None:
        owner = parser.add_mutually_exclusive_group()
        owner.add_argument("--site", metavar="NAME")
        owner.add_argument("--federation", metavar="NAME")
        parser.add_argument("--year", type=year, help="default: the one that is under way")
        parser.add_argument("--by", choices=PERIODS, default="month")
        parser.add_argument("--format", choices=tables.FORMATS, default="table")

    def handle(self, *, site: str | None, federation: str | None, **options: Any) -> None:
        owner = find_federation(federation) if federation else find_site(site)
        report = pledge_report(owner, options["year"], options["by"])
        self.stream(tables.FORMATS[options["format"]](report.columns, report.rows()))
        self.stderr.write(HOW_COUNTED, style_func=str)
        for warning in report.warnings:
            self.warn(f"warning: {warning}")
