from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from portal.core.backup import restore
from portal.core.management.base import PortalCommand
from portal.core.services.keys import unreadable_secrets


class Command(PortalCommand):
    help = "Bring a backup into an empty portal, on either kind of database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--sent",
            type=Path,
            metavar="OLD_DATA_DIR",
            help="the old portal's data folder, if it is not this one, for what it sent to APEL",
        )

    def handle(self, *, file: Path, sent: Path | None, **_: Any) -> str:
        manifest, set_aside = restore(file, sent)
        if set_aside:
            self.warn(
                f"The messages, uploads and saved copies that the backup lacks are now in "
                f"{set_aside}. They hold personal data, so delete them once all is well."
            )
        self.warn(*unreadable_secrets())
        return f"Restored {manifest}."
