from argparse import ArgumentParser
from typing import Any

from crr.services import importing, sources
from portal.core.management.base import PortalCommand
from portal.core.text import counted


class Command(PortalCommand):
    help = "Check a CRR file and store nothing."
    is_read_only = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a path, - for standard input, or an http(s) URL")

    def handle(self, *, file: str, **_: Any) -> None:
        source = sources.from_argument(file)
        document, warnings = importing.check(source)
        for warning in warnings:
            self.warn(f"warning: {source.name}: {warning}")
        count = len(document.resources)
        self.stdout.write(f"Valid: {counted(count, 'resource')}.")
