from argparse import ArgumentParser
from typing import Any

from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.federations.models import CollectedSite
from portal.federations.models.federations import find_federation
from portal.federations.services.collecting import collect


class Command(PortalCommand):
    help = "Download the CRR file and the usage of each collected site. Exits 1 if any fails."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--federation", metavar="NAME", help="only this one's sites")

    def handle(self, *, federation: str | None, **_: Any) -> None:
        sites = find_federation(federation).collected_sites if federation else CollectedSite.objects
        outcome = collect(sites.all())
        self.stdout.write(str(outcome))
        if outcome.faults:
            raise Refusal(*outcome.faults)
