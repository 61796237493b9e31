from argparse import ArgumentParser
from typing import Any

from accounting.management import arguments
from portal.console.domain.facts import Period
from portal.console.models.findings import OBSERVED
from portal.console.services.findings import find
from portal.core import tables
from portal.core.management.base import PortalCommand
from portal.core.models import Site
from portal.core.services.sites import find_site

COLUMNS = {
    "table": ["severity", "owner", "subject", "message", "evidence", "way_out"],
    "json": [*OBSERVED, "fix_url", "silence_reason"],
}


def month(text: str) -> Period:
    return Period.month_of(arguments.month(text))


class Command(PortalCommand):
    help = "Print what needs an operator's attention."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="leave out what concerns other sites")
        parser.add_argument(
            "--month", type=month, metavar="YYYY-MM", help="default: the last 30 days"
        )
        parser.add_argument("--format", choices=COLUMNS, default="table")
        parser.add_argument("--silenced", action="store_true", help="include silenced findings")

    def handle(self, *, site: str | None, month: Period | None, **options: Any) -> None:
        others = Site.objects.exclude(pk=find_site(site).pk) if site else []
        left_out = {other.get_scope() for other in others}
        rows = [
            vars(finding)
            for finding in find(month)
            if finding.scope not in left_out and (options["silenced"] or not finding.is_silenced)
        ]
        if rows or options["format"] == "json":
            self.stream(tables.FORMATS[options["format"]](COLUMNS[options["format"]], rows))
        else:
            self.stdout.write("Nothing needs attention.")
