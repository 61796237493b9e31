import sys
from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management import CommandError

from accounting.management import arguments
from portal.console.domain.facts import Period
from portal.console.domain.rules import Severity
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
# A Nagios plugin's states, by exit status.
STATES = ("OK", "WARNING", "CRITICAL")
UNKNOWN = 3


def month(text: str) -> Period:
    return Period.month_of(arguments.month(text))


class Command(PortalCommand):
    help = "Print what needs an operator's attention."
    is_read_only = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="leave out what concerns other sites")
        parser.add_argument(
            "--month", type=month, metavar="YYYY-MM", help="default: the last 30 days"
        )
        parser.add_argument("--format", choices=COLUMNS, default="table")
        parser.add_argument("--silenced", action="store_true", help="include silenced findings")
        parser.add_argument(
            "--check",
            action="store_true",
            help="exit as a Nagios plugin does: 1 for a warning, 2 for a serious finding",
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except CommandError as error:
            if options.get("check"):  # the usual status of a failure, 1, would read as a warning
                self.stdout.write(f"UNKNOWN: {error}")
                sys.exit(UNKNOWN)
            raise

    def handle(self, *, site: str | None, month: Period | None, **options: Any) -> None:
        others = Site.objects.exclude(pk=find_site(site).pk) if site else []
        left_out = {other.get_scope() for other in others}
        rows = [
            vars(finding)
            for finding in find(month)
            if finding.scope not in left_out and (options["silenced"] or not finding.is_silenced)
        ]
        # A silenced finding may be listed, but never decides the status.
        counts = Counter(row["severity"] for row in rows if not row["silence_reason"])
        status = 2 if counts[Severity.SERIOUS] else 1 if counts[Severity.WARNING] else 0
        if options["check"] and options["format"] == "table":
            totals = ", ".join(f"{counts[severity]} {severity}" for severity in Severity)
            self.stdout.write(f"{STATES[status]}: {totals}")
        if rows or options["format"] == "json":
            self.stream(tables.FORMATS[options["format"]](COLUMNS[options["format"]], rows))
        else:
            self.stdout.write("Nothing needs attention.")
        if options["check"] and status:
            sys.exit(status)
