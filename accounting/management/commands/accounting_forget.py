import json
from argparse import ArgumentParser
from typing import Any

from accounting.corrections.forgetting import forget_jobs, plan_forgetting, what_stays
from accounting.corrections.scope import Scope
from accounting.ingest.command_line import find_source
from accounting.management.arguments import month
from accounting.management.progress import progress_bar
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Remove a log source's jobs and CE records, and save a copy that can be read back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        whose = parser.add_mutually_exclusive_group(required=True)
        whose.add_argument("--source", metavar="NAME")
        whose.add_argument("--no-source", action="store_true", help="those that record no source")
        parser.add_argument("--site")
        parser.add_argument("--month", type=month, metavar="YYYY-MM", help="all, if left out")
        parser.add_argument("--dry-run", action="store_true", help="only say what would go")

    def handle(self, *args: Any, **options: Any) -> None:
        site = find_site(options["site"])
        source = None if options["no_source"] else find_source(site, options["source"])
        scope = Scope(site, source, options["month"])
        if options["dry_run"]:
            plan = plan_forgetting(scope)
            self.report(plan.jobs, plan.ce_records, None, plan.sentences)
            return
        with progress_bar("Forgetting") as progress:
            done = forget_jobs(site, source, scope.month, progress)
        undo = ["To undo this, give the saved copy to accounting_ingest."] if done.copy else []
        self.report(
            done.jobs, done.ce_records, done.copy and str(done.copy), what_stays(scope) + undo
        )

    def report(self, jobs: int, ce_records: int, saved_to: object, notes: list[str]) -> None:
        self.stdout.write(
            json.dumps({"jobs": jobs, "ce_records": ce_records, "saved_to": saved_to})
        )
        self.warn(*notes)
