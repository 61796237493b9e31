import json
from argparse import ArgumentParser
from datetime import datetime
from itertools import chain
from pathlib import Path
from stat import S_ISREG
from typing import Any

from django.utils import timezone

from accounting.apel.foresight import SentMonths
from accounting.corrections import copies
from accounting.corrections.consequences import for_shippers
from accounting.corrections.moved import Moved
from accounting.corrections.reading_back import CopyFeed
from accounting.domain.counts import Counts
from accounting.domain.log_formats import LOG_FORMATS
from accounting.ingest.command_line import find_source, prepare_command_line_source
from accounting.ingest.runs import Run, ingest, store_between_moves
from accounting.management.progress import progress_bar
from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.sources.base import Feed
from accounting.sources.feeds import feed_for
from accounting.sql.rehearsal import rehearsal
from portal.core.errors import Refusal
from portal.core.management.base import PortalCommand
from portal.core.models import Site
from portal.core.services.sites import find_site

WARNINGS_SHOWN = 10
SETTINGS = ("benchmark", "time_zone", "cluster")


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
            help="only say what would be added, replaced and moved",
        )

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        feeds = self.rehearse(paths, options) if options["dry_run"] else self.read(paths, options)
        if errors := [error for feed in feeds for error in feed.errors]:
            raise Refusal(*errors)

    def read(self, paths: list[Path], options: dict[str, Any]) -> list[Feed]:
        corrects = any(options[key] is not None for key in SETTINGS) or options["replace"]
        sent = SentMonths(sites_named(options["site"]) if corrects else [])
        started, feeds = timezone.now(), feeds_for(paths, options)
        with progress_bar() as progress:
            counts, moved = total_of([ingest(feed, progress) for feed in feeds])
        self.stdout.write(json.dumps(result_of(counts, moved)))
        self.warn(*sent.changed_so_far())
        self.warn(*(note for feed in feeds for note in feed.notes), *counts.remarks)
        self.warn_of_records_left_out([feed.source for feed in feeds], started, counts)
        return feeds

    def rehearse(self, paths: list[Path], options: dict[str, Any]) -> list[Feed]:
        sites = sites_named(options["site"])
        with rehearsal(*sites):
            sent = SentMonths(sites)
            feeds = feeds_for(paths, options)
            with progress_bar() as progress:
                runs = [store_between_moves(feed, progress) for feed in feeds]
            for feed in feeds:
                if isinstance(feed, CopyFeed):  # the others would let go of real files
                    feed.release()
            counts, moved = total_of(runs)
            sentences = [
                *sent.changed_so_far(),
                *chain(*map(notes_before, feeds, runs)),
                *counts.forecast,
            ]
        result = result_of(counts, moved)
        if moved.ce_records_to_cluster:  # what the key means in the dry run of a move
            result["ce_records"] = moved.ce_records_to_cluster
        self.stdout.write(json.dumps(result))
        self.warn(*sentences)
        return feeds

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


def sites_named(name: str | None) -> list[Site]:
    """Give the site that the command means, unless it is new."""
    return list(Site.objects.filter(name__iexact=name)) if name else [find_site(None)]


def total_of(runs: list[Run]) -> Run:
    return Run(sum((run.counts for run in runs), Counts()), sum((r.moved for r in runs), Moved()))


def result_of(counts: Counts, moved: Moved) -> dict[str, int]:
    return counts.numbers | (vars(moved) if moved else {})


def notes_before(feed: Feed, run: Run) -> list[str]:
    unseen = "send logs that this command cannot read, and these counts leave out"
    return [*run.moved.forecast(feed.source), *feed.notes, *for_shippers(feed.source, unseen)]


def feeds_for(paths: list[Path], options: dict[str, Any]) -> list[Feed]:
    feeds = _feeds_of(paths, options)
    for feed in feeds:
        feed.replace = options["replace"]
    return feeds


def _feeds_of(paths: list[Path], options: dict[str, Any]) -> list[Feed]:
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
    if not sources or any(options[key] for key in (*SETTINGS, "replace")):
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
