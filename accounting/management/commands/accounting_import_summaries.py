import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accounting.reported.importing import files_under, import_summaries
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Store summaries that something else published, to compare with and count in reports."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            nargs="+",
            type=Path,
            metavar="PATH",
            help="APEL summary messages, a folder of them, or a table under APEL's column names",
        )
        parser.add_argument("--dry-run", action="store_true", help="store nothing")

    def handle(self, *, paths: list[Path], dry_run: bool, **options: Any) -> None:
        sites = [site._asdict() for site in import_summaries(files_under(paths), dry_run=dry_run)]
        counts = ("added", "replaced", "unchanged")
        totals = {name: sum(site[name] for site in sites) for name in counts}
        self.stdout.write(json.dumps(totals | {"sites": sites}))
