import json
from argparse import ArgumentParser
from datetime import date
from typing import Any

from accounting.changeover import retiring
from accounting.management import arguments
from accounting.summaries.summarise import summarise
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Give a CE its last month and, after a last run, switch off its own log sources."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ce", help="its host name")
        parser.add_argument("--site", help="needed if there are several")
        parser.add_argument(
            "--last-month", type=arguments.month, help="YYYY-MM (default: that of its last job)"
        )
        parser.add_argument("--dry-run", action="store_true", help="only say what would happen")

    def handle(self, *, ce: str, last_month: date | None, **options: Any) -> None:
        site = find_site(options["site"])
        summarise(site)
        plan = retiring.plan_retirement(site, ce, last_month)
        self.warn(*plan.warnings)
        if options["dry_run"]:
            month, sources, sentences = plan.last_month, plan.sources_to_switch_off, plan.sentences
        else:
            host = retiring.begin_retirement(site, ce, last_month)
            progress = retiring.finish_retirement(host)
            month, sources = host.last_month or plan.last_month, progress.sources_switched_off
            sentences = [*progress.sentences, retiring.UNDO]
        self.warn(*(each for each in sentences if each not in plan.warnings))
        result = {"ce": plan.ce, "last_month": f"{month:%Y-%m}", "switched_off": sources}
        counts = {"later_jobs": plan.later_jobs, "withdrawn_jobs": plan.withdrawn_jobs}
        self.stdout.write(json.dumps(result | counts))
