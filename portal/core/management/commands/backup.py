from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from portal.core.backup import back_up
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Save all data to one file, while the portal runs. The keys are not in it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="replaced only once the new backup is whole")

    def handle(self, *, file: Path, **_: Any) -> str:
        return f"Saved {back_up(file)}."
