from argparse import ArgumentParser
from typing import Any

from accounting.models import Retention
from accounting.services.retention import apply_retention
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Remove the jobs of months past the site's retention period, and freeze their summaries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site")

    def handle(self, *args: Any, **options: Any) -> None:
        site = find_site(options["site"])
        if not (retention := Retention.objects.filter(site=site).first()):
            raise Refusal(f"{site} has no retention period. Add one in the admin.")
        self.stdout.write(f"Removed {apply_retention(retention):,} jobs.")
