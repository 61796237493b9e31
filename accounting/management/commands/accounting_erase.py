import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from accounting.corrections.erasing import begin_erasure, carry_out, plan_erasure
from portal.core.management.base import PortalCommand
from portal.core.models import Site
from portal.core.services.sites import find_site


class Command(PortalCommand):
    help = "Replace one person's DN or user name with a pseudonym. No total changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        whose = parser.add_mutually_exclusive_group(required=True)
        whose.add_argument("--dn", default="", help="a whole DN, or a token's subject")
        whose.add_argument("--user", default="", metavar="NAME", help="a local user name")
        parser.add_argument("--site", metavar="NAME", help="default: all")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def handle(self, *, site: str | None, dn: str, user: str, **options: Any) -> None:
        sites = [find_site(site)] if site else list(Site.objects.all())
        plan = plan_erasure(sites, dn=dn, user=user)
        if options["dry_run"]:
            self.warn("This is a dry run, so nothing has changed.")
        else:
            for erasure in begin_erasure(sites, dn=dn, user=user):
                carry_out(erasure)
        self.stdout.write(json.dumps(asdict(plan)))
        self.warn(*plan.sentences)
