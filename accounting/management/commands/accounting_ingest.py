import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from stat import S_ISREG
from typing import Any

from django.utils import timezone

from accounting.domain.readers import READERS
from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.services.ingest import Progress, read_paths, read_source
from accounting.services.setup import prepare_command_line_source
from accounting.services.store import Counts
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.services.sites import find_site

WARNINGS_SHOWN = 10


class Command(PortalCommand):
    help = "Read batch and CE logs, update the summaries, and print the counts as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            nargs="*",
            type=Path,
            metavar="PATH",
            help="log files and folders; with none, the site's enabled log sources are read",
        )
        parser.add_argument("--site", help="made if it is new")
        parser.add_argument(
            "--benchmark",
            metavar="TYPE[=LEVEL]",
            help="stored for the site, such as HEPscore23=12.5; with no level, the host factor",
        )
        parser.add_argument("--format", choices=READERS, type=str.lower, default="lsf")
        parser.add_argument("--time-zone", help="of times that have none; UTC at first, then kept")

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        started = timezone.now()
        with progress_bar() as progress:
            if paths:
                sources = [source_for(paths, options)]
                outcomes = [read_paths(sources[0], paths, progress)]
            else:
                sources = list(find_site(options["site"]).log_sources.filter(enabled=True))
                if not sources or options["benchmark"] or options["time_zone"]:
                    raise Refusal("Name the log files or folders to read.")
                outcomes = [read_source(source, progress) for source in sources]
        counts = sum((outcome.counts for outcome in outcomes), Counts())
        self.stdout.write(json.dumps(vars(counts)))
        self.warn_of_records_left_out(sources, started, counts)
        if errors := [error for outcome in outcomes for error in outcome.errors]:
            raise Refusal(*errors)

    def warn_of_records_left_out(
        self, sources: list[LogSource], since: datetime, counts: Counts
    ) -> None:
        rejected = RejectedRecord.objects.filter(file__source__in=sources, rejected_at__gte=since)
        for record in rejected.select_related("file").defer("text")[:WARNINGS_SHOWN]:
            self.warn(f"{record.file.path}, line {record.line}: {record.reason}")
        if counts.rejected > WARNINGS_SHOWN:
            self.warn(f"{counts.rejected:,} records were rejected in all. The admin lists them.")
        waiting = LogFile.objects.filter(source__in=sources, bytes_waiting__gt=0)
        for file in waiting.exclude(read_at__lt=since)[:WARNINGS_SHOWN]:
            self.warn(f"{file.path}, line {file.lines + 1}: It is unfinished, so it waits.")


def source_for(paths: list[Path], options: dict[str, Any]) -> LogSource:
    for path in paths:  # first, so that a slip of the keyboard stores nothing
        if not (S_ISREG(path.stat().st_mode) or path.is_dir()):
            raise Refusal(f"{path}: This is not an ordinary file or a folder.")
    return prepare_command_line_source(
        options["site"], options["format"], options["time_zone"], options["benchmark"]
    )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns(), progress.DownloadColumn())
    # With no thread to refresh it, since the ingest forks.
    with progress.Progress(
        *columns, console=console.Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task = bar.add_task("Reading logs", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
