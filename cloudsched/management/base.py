from argparse import ArgumentParser

from portal.core.management.base import PortalCommand
from portal.core.tables import FORMATS


class RowsCommand(PortalCommand):
    """Prints rows that depend on the time."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--at", type=int, metavar="EPOCH", help="judge ages as of this time, and not of now"
        )
        parser.add_argument("--format", choices=FORMATS, default="table", dest="output")
