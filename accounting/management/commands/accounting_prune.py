from argparse import ArgumentParser
from typing import Any

from accounting.corrections.retention import plan_retention, prune_site
from accounting.management.progress import progress_bar
from accounting.models import Retention
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Remove the jobs of months past the site's retention period, and freeze their summaries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site")
        parser.add_argument("--dry-run", action="store_true", help="only name the months")

    def handle(self, *args: Any, **options: Any) -> None:
        site = find_site(options["site"])
        if not (retention := Retention.objects.filter(site=site).first()):
            raise Refusal(f"{site} has no retention period. Add one in the admin.")
        if options["dry_run"]:
            plan = plan_retention(retention)
            self.stdout.write("\n".join(map(str, plan.going)) or "No month will be removed.")
            notes = plan.notes
        else:
            with progress_bar("Removing old jobs") as progress:
                removed, notes = prune_site(retention, progress)
            self.stdout.write(f"Removed {removed:,} jobs.")
        self.warn(*notes)
