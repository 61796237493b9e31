import json
from argparse import ArgumentParser
from typing import Any

from accounting.apel.foresight import SentMonths
from accounting.corrections.erasing import carry_out_owed
from accounting.corrections.move_plans import begin_site_move, plan_site_move, what_follows
from accounting.corrections.moving import carry_out_move
from accounting.ingest.command_line import find_source
from accounting.management.progress import progress_bar
from accounting.models import LogSource
from portal.core.management.base import PortalCommand
from portal.core.models import Site
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Move a log source to another site, with its jobs, CE records, files and shippers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", required=True, help="the site that has the source")
        parser.add_argument("--source", required=True, metavar="NAME")
        parser.add_argument("--to-site", required=True, metavar="SITE", help="it must exist")
        parser.add_argument("--dry-run", action="store_true", help="only say what would move")

    def handle(self, *args: Any, **options: Any) -> None:
        former, site = find_site(options["site"]), find_site(options["to_site"])
        source = _wherever_it_is(options["source"], former, site)
        if options["dry_run"]:
            plan = plan_site_move(source, site, most_rows=None)
            moved, sentences = plan.moved, plan.sentences
        else:
            notes, sent = what_follows(source, site), SentMonths([former, site])
            begin_site_move(source, site)
            with progress_bar("Moving") as progress:
                moved = carry_out_move(source, progress)
            carry_out_owed(site)
            sentences = [*sent.changed_so_far(), *moved.sentences(source), *notes]
        counts = {"jobs": moved.jobs_to_site, "ce_records": moved.ce_records_to_site}
        self.stdout.write(json.dumps(counts | {"merged": moved.merged}))
        self.warn(*sentences)


def _wherever_it_is(name: str, former: Site, site: Site) -> LogSource:
    """Find the source at its new site too, where a run that was killed has left it."""
    named = LogSource.objects.filter(name=name.strip())
    arrived = named.filter(site=site).first()
    return arrived if arrived and not named.filter(site=former) else find_source(former, name)
