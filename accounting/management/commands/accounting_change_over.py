from argparse import ArgumentParser
from typing import Any

from accounting.changeover.steps import change_over
from accounting.summaries.summarise import summarise
from portal.core import tables
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site

COLUMNS = ("name", "state", "figure")


class Command(PortalCommand):
    help = "Show how far a site has come, from reading its logs to its first publication."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--site", help="needed if there are several")
        parser.add_argument("--format", choices=tables.FORMATS, default="table")

    def handle(self, **options: Any) -> None:
        summarise(site := find_site(options["site"]))
        steps = change_over(site)
        self.stream(tables.FORMATS[options["format"]](COLUMNS, map(vars, steps)))
        for step in steps:
            self.warn(*(f"{step.name}: {each.text}" for each in (*step.faults, *step.notes)))
