import json
from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from stat import S_ISREG
from typing import Any

from django.utils import timezone

from accounting.corrections import copies
from accounting.corrections.moving import plan_change
from accounting.corrections.reading_back import CopyFeed
from accounting.corrections.replacing import ReplacePlan, plan_replacing_paths
from accounting.domain.counts import Counts
from accounting.domain.log_formats import LOG_FORMATS
from accounting.ingest.command_line import find_source, prepare_command_line_source, source_as_asked
from accounting.ingest.runs import ingest
from accounting.management.progress import progress_bar
from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.sources.base import Feed
from accounting.sources.feeds import feed_for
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
            help="log files and folders; with none, the source's own, or those of all enabled ones",
        )
        parser.add_argument("--site", help="made if it is new")
        parser.add_argument(
            "--benchmark",
            metavar="TYPE[=LEVEL]",
            help="stored for the site, such as HEPscore23=12.5; with no level, the host factor",
        )
        parser.add_argument(
            "--source",
            metavar="NAME",
            help="the log source that keeps the positions and owns the jobs; made if it is new",
        )
        parser.add_argument(
            "--format", choices=LOG_FORMATS, type=str.lower, help="lsf at first, then kept"
        )
        parser.add_argument(
            "--time-zone", help="of times that have none; a new one moves the source's jobs"
        )
        parser.add_argument(
            "--cluster",
            metavar="NAME",
            help="within which job ids count; a new one moves the source's jobs",
        )
        parser.add_argument(
            "--replace",
            action="store_true",
            help="read the logs from their start, and let each record replace the job of its key",
        )

        parser.add_argument(
            "--dry-run",
            action="store_true",
            help="only say what a stored source would add, replace and move",
        )

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        if options["dry_run"]:
            self.say_what_would_happen(paths, options)
            return
        started, counts = timezone.now(), Counts()
        feeds = feeds_for(paths, options)
        with progress_bar() as progress:
            for feed in feeds:
                feed.replace = options["replace"]
                counts += ingest(feed, progress).counts
        self.stdout.write(json.dumps(counts.numbers))
        for feed in feeds:
            self.warn(*feed.notes)
        self.warn_of_records_left_out([feed.source for feed in feeds], started, counts)
        if errors := [error for feed in feeds for error in feed.errors]:
            raise Refusal(*errors)

    def say_what_would_happen(self, paths: list[Path], options: dict[str, Any]) -> None:
        settings = (options[key] for key in ("source", "format", "time_zone", "cluster"))
        source = source_as_asked(find_site(options["site"]), *settings)
        if not source.pk:
            raise Refusal(f'There is no source "{source}" yet. Name a stored one with --source.')
        move = plan_change(source)
        if move.jobs_to_zone or move.jobs_to_cluster or move.ce_records:
            # Until they have moved, the stored jobs cannot be compared with the logs'.
            result = vars(move).copy()
            sentences = result.pop("sentences")
        else:
            plan = plan_replacing_paths(source, paths or None)
            if not options["replace"]:
                plan = ReplacePlan(plan.added, 0, plan.duplicates + plan.replaced)
            result = {name: getattr(plan, name) for name in ("added", "replaced", "duplicates")}
            sentences = plan.sentences
        self.stdout.write(json.dumps(result))
        self.warn(*sentences)

    def warn_of_records_left_out(
        self, sources: list[LogSource], since: datetime, counts: Counts
    ) -> None:
        rejected = RejectedRecord.objects.filter(file__source__in=sources, rejected_at__gte=since)
        for record in rejected.select_related("file").defer("text")[:WARNINGS_SHOWN]:
            self.warn(f"{record.file.path}, line {record.line}: {record.reason}")
        if counts.rejected > WARNINGS_SHOWN:
            self.warn(f"{counts.rejected:,} records were rejected in all. The admin lists them.")
        if counts.frozen:
            self.warn(f"{counts.frozen:,} records are of frozen months, and were not counted.")
        waiting = LogFile.objects.filter(source__in=sources, bytes_waiting__gt=0)
        for file in waiting.exclude(read_at__lt=since)[:WARNINGS_SHOWN]:
            self.warn(f"{file.path}, line {file.lines + 1}: It is unfinished, so it waits.")


def feeds_for(paths: list[Path], options: dict[str, Any]) -> list[Feed]:
    if not any(map(copies.is_copy, paths)):
        return [feed_for(source, paths or None) for source in sources_for(paths, options)]
    if not all(map(copies.is_copy, paths)):
        raise Refusal("Read copies of forgotten jobs by themselves, with no logs.")
    log_format = options["format"] or copies.format_of(paths[0]) or None
    return [CopyFeed(source_for(paths, options | {"format": log_format}), paths)]


def sources_for(paths: list[Path], options: dict[str, Any]) -> list[LogSource]:
    if paths or options["source"]:
        return [source_for(paths, options)]
    sources = list(find_site(options["site"]).log_sources.filter(enabled=True))
    if not sources or any(options[key] for key in ("benchmark", "time_zone", "cluster", "replace")):
        raise Refusal("Name the log files or folders to read, or a source.")
    return sources


def source_for(paths: list[Path], options: dict[str, Any]) -> LogSource:
    for path in paths:  # first, so that a slip of the keyboard stores nothing
        if not (S_ISREG(path.stat().st_mode) or path.is_dir()):
            raise Refusal(f"{path}: This is not an ordinary file or a folder.")
    if not paths:
        find_source(find_site(options["site"]), options["source"])
    keys = ("site", "format", "time_zone", "benchmark", "source", "cluster")
    return prepare_command_line_source(*(options[key] for key in keys))
