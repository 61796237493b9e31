from typing import Any

from portal.configuration.exporting import export_configuration
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Print the configuration file of this portal, without its secrets."

    def handle(self, **_: Any) -> None:
        self.stdout.write(export_configuration())
