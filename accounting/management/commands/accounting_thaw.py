from argparse import ArgumentParser
from typing import Any

from accounting.corrections.thawing import STEPS, Step
from accounting.management.arguments import month
from accounting.summaries.summarise import summarise
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Let a frozen month take jobs again. Then read its logs with accounting_ingest."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--month", type=month, metavar="YYYY-MM", required=True)
        parser.add_argument("--site")
        ending = parser.add_mutually_exclusive_group()
        for step, meaning in (
            (Step.ACCEPT, "end a thaw with the jobs that are back, though they are fewer"),
            (Step.CANCEL, "end a thaw, and keep the frozen summaries"),
        ):
            ending.add_argument(
                f"--{step}", action="store_const", const=step, dest="step", help=meaning
            )
        parser.add_argument("--dry-run", action="store_true", help="only say what would happen")

    def handle(self, *args: Any, **options: Any) -> None:
        site = find_site(options["site"])
        if not (stored := site.months.filter(month=options["month"]).first()):
            raise Refusal(f"{site} has no month {options['month']:%Y-%m}.")
        action = STEPS[options["step"] or Step.BEGIN]
        plan = action.plan(stored)
        if not options["dry_run"]:
            action.carry_out(stored, plan.fingerprint)
            summarise(site)
        self.stdout.write("\n".join(plan.sentences))
