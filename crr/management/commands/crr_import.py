from argparse import ArgumentParser
from typing import Any

from crr.services import importing, publishing, sources
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site
from portal.core.text import printable


class Command(PortalCommand):
    help = "Store a CRR file and publish it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a path, - for standard input, or an http(s) URL")
        parser.add_argument("--dry-run", action="store_true", help="only print what would change")
        parser.add_argument(
            "--prune",
            action="store_true",
            help="remove the site's resources that the file lacks; drafts stay",
        )

    def handle(self, *, file: str, dry_run: bool, prune: bool, **_: Any) -> None:
        source = sources.from_argument(file)
        report = importing.import_file(source, prune=prune, dry_run=dry_run)
        for site in [] if dry_run else report.sites:
            publishing.ensure_published(find_site(site.name))
        for warning in report.warnings:
            self.warn(f"warning: {source.name}: {warning}")
        for site in report.sites:
            self.stdout.write(f"{site}{' would be made' if dry_run and site.changes else ''}")
            self.stream(f"  {printable(str(change))}\n" for change in site.changes)
