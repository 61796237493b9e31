from argparse import ArgumentParser
from typing import Any

from crr.domain.entries import DEFAULT_VERSION, VERSIONS, Version
from crr.services import publishing
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Print a site's CRR document, as it is downloaded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="may be left out while there is one site")
        parser.add_argument("--crr-version", choices=VERSIONS, default=DEFAULT_VERSION)

    def handle(self, *, site: str | None, crr_version: Version, **_: Any) -> None:
        self.stdout.write(publishing.export(find_site(site), crr_version))
