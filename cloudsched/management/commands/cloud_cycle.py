from argparse import ArgumentParser
from typing import Any

from cloudsched.models import Group
from cloudsched.models.groups import groups_named
from cloudsched.polling.polls import poll_all
from cloudsched.scheduling import restoring
from cloudsched.scheduling.cycle import start_cycle
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand


class Command(PortalCommand):
    help = "Carry out one cycle for the groups that are scheduled, and print what was done."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--group", metavar="NAME", help="only this group")
        parser.add_argument("--resume", action="store_true", help="end the pause after a restore")
        parser.add_argument(
            "--take-back",
            action="store_true",
            help="with --resume, adopt the VMs with the portal's names that the backup lacks",
        )

    def handle(self, *, group: str | None, resume: bool, take_back: bool, **_: Any) -> None:
        if take_back and not resume:
            raise Refusal("--take-back goes with --resume.")
        for paused in groups_named(group).exclude(restored_at=None):
            if resume:
                self._resume(paused, take_back)
            else:
                said = " ".join(restoring.prospects(paused).sentences())
                self.warn(f"{paused} is paused after a restore, until you add --resume. {said}")
        cycle = start_cycle(group)
        deeds = list(cycle.finish())
        if not deeds:
            self.stdout.write(cycle.why_idle)
        for deed in deeds:
            if deed.succeeded:
                self.stdout.write(str(deed))
        if failures := [str(deed) for deed in deeds if not deed.succeeded]:
            raise Refusal(*failures)

    def _resume(self, group: Group, take_back: bool) -> None:
        self.warn(*(str(outcome) for outcome in poll_all(group.name) if not outcome.succeeded))
        strays = restoring.strays(group.vms)
        restoring.resume(group, take_back=strays if take_back else [])
        self.stdout.write(f"{group} is resumed.")
        if strays:
            fate = "Taken back" if take_back else "Never deleted unless you adopt them"
            self.stdout.write(f"{fate}: {', '.join(map(str, strays))}.")
