from argparse import ArgumentParser
from typing import Any

from cloudsched.scheduling.cycle import start_cycle
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Carry out one cycle for the groups that are scheduled, and print what was done."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--group", metavar="NAME", help="only this group")

    def handle(self, *, group: str | None, **_: Any) -> None:
        cycle = start_cycle(group)
        deeds = list(cycle.finish())
        if not deeds:
            self.stdout.write(cycle.why_idle)
        for deed in deeds:
            if deed.succeeded:
                self.stdout.write(str(deed))
        if failures := [str(deed) for deed in deeds if not deed.succeeded]:
            raise Refusal(*failures)
