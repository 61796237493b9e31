from argparse import ArgumentParser
from typing import Any

from cloudsched.polling.polls import poll_all
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.text import printable


class Command(PortalCommand):
    help = "Poll every cloud and HTCondor pool once, all at the same time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--group", metavar="NAME", help="only this group's clouds and pool")

    def handle(self, *, group: str | None, **_: Any) -> None:
        outcomes = list(poll_all(group))
        if not outcomes:
            self.warn("Nothing to poll: no cloud or pool has polling turned on.")
        for outcome in outcomes:
            if outcome.succeeded:
                self.stdout.write(printable(str(outcome)))
                for fault in outcome.poll.set_aside:
                    self.warn(f"{outcome.poll}: set aside {fault}")
        if failures := [str(outcome) for outcome in outcomes if not outcome.succeeded]:
            raise Refusal(*failures)
