import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rest_framework.utils.encoders import JSONEncoder

from accounting.tasks.ingest import move_jobs, update_summaries
from portal.configuration.applying import apply_configuration
from portal.configuration.document import MAX_BYTES
from portal.core.background.registry import unannounced
from portal.core.background.runner import carry_out
from portal.core.management.base import PortalCommand
from portal.core.models import TaskRun
from portal.core.text import printable

CORRECTING = (move_jobs, update_summaries)


class Command(PortalCommand):
    help = "Make the portal match a configuration file, and print what changed as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a path, or - for standard input")
        parser.add_argument("--dry-run", action="store_true", help="only print what would change")
        parser.add_argument(
            "--prune", action="store_true", help="remove what a list in the file lacks; jobs stay"
        )

    def handle(self, *, file: str, dry_run: bool, prune: bool, **_: Any) -> None:
        name = "standard input" if file == "-" else file
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        with unannounced(*CORRECTING):
            report = apply_configuration(
                name, data, dry_run=dry_run, prune=prune, folder=Path(file).parent
            )
        for warning in report.warnings:
            self.warn(f"warning: {warning}")
        self.stdout.write(json.dumps(report.as_json(), cls=JSONEncoder, indent=2))
        if report.changes and not dry_run:
            for run in _catch_up():
                self.stderr.write(printable(f"{run}: {run.result}"), style_func=str)


def _catch_up() -> Iterator[TaskRun]:
    """Carry out the runs that correct stored figures, since no worker may be running.

    Reading logs and asking other hosts are left to the schedules and to their own commands.
    """
    for task in CORRECTING:
        waiting = TaskRun.objects.filter(task=task.name, status=TaskRun.Status.WAITING)
        for run_id in list(waiting.values_list("pk", flat=True)):
            carry_out(run_id)
            yield from TaskRun.objects.filter(pk=run_id).exclude(result="")
