import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cloudsched.snapshots.importing import import_snapshot
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Store a snapshot of groups, clouds, flavors, VMs and jobs: all of it, or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a JSON file, or - for standard input")

    def handle(self, *, file: str, **_: Any) -> None:
        if file == "-":
            result = import_snapshot(sys.stdin.buffer, "standard input")
        else:
            with Path(file).open("rb") as stream:
                result = import_snapshot(stream, file)
        self.warn(*result.warnings)
        self.stdout.write(str(result))
