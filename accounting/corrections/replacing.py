"""What reading logs would add and replace, worked out with nothing stored."""

import time
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from accounting.domain.columns import only
from accounting.domain.entries import Position, local_job_id
from accounting.ingest.stale import FrozenMonths
from accounting.ingest.twins import compare
from accounting.models import LogFile, LogSource
from accounting.sources.base import reader_for
from accounting.sources.files import uploads
from accounting.sources.files.following import Log
from accounting.sources.files.stream import open_log
from accounting.sources.listing import Listing
from accounting.sources.readers.chunks import Chunk, parse_chunk
from portal.core.errors import Refusal
from portal.core.text import counted

# About 100,000 jobs, which bounds the time that a page takes.
BYTES_FOR_A_PAGE = 50_000_000
EXAMPLES = 10


@dataclass
class ReplacePlan:
    added: int = 0
    replaced: int = 0
    duplicates: int = 0
    examples: list[str] = field(default_factory=list)  # ids of jobs that would be replaced
    is_partial: bool = False  # the logs hold more than was looked at

    @property
    def sentences(self) -> list[str]:
        return [
            f"These records will replace {counted(self.replaced, 'stored job')}.",
            *([f"Among them: {', '.join(self.examples)}."] if self.examples else []),
            f"They add {counted(self.added, 'new job')}, and repeat {self.duplicates:,} unchanged.",
            *(["The logs hold more than these counts cover."] if self.is_partial else []),
        ]


def plan_replacing(
    source: LogSource, logs: Iterable[Log], most_bytes: int | None = BYTES_FOR_A_PAGE
) -> ReplacePlan:
    plan, frozen, bytes_seen = ReplacePlan(), FrozenMonths(source.site), 0
    with closing(_chunks(source, logs)) as chunks:
        for chunk in chunks:
            if most_bytes is not None and bytes_seen >= most_bytes:
                plan.is_partial = True
                break
            bytes_seen += len(chunk.data)
            jobs = parse_chunk(reader_for(source), int(time.time()), chunk).jobs
            jobs = only(jobs, ~frozen.contain(jobs["end_time"]))
            new, changed, _ = compare(source, jobs)
            plan.added += len(new["job_id"])
            plan.replaced += len(changed["job_id"])
            plan.duplicates += len(jobs["job_id"]) - len(new["job_id"]) - len(changed["job_id"])
            room = EXAMPLES - len(plan.examples)
            plan.examples += map(local_job_id, changed["job_id"][:room], changed["array_index"])
    return plan


def plan_replacing_paths(source: LogSource, paths: Iterable[Path] | None) -> ReplacePlan:
    """Look at the whole of these paths, or else of the source's own."""
    listing = Listing(source, paths)
    if listing.errors:
        raise Refusal(*listing.errors)
    plan = plan_replacing(source, listing.logs, most_bytes=None)
    plan.is_partial = bool(listing.job_files)
    return plan


def plan_replacing_file(file: LogFile) -> ReplacePlan:
    """Look at one log, unless it is a database or lies on another host."""
    source = file.source
    logs = [] if source.is_arc else Listing(source).logs + uploads.waiting(source)
    if same := [log for log in logs if log.name == file.path]:
        return plan_replacing(source, same)
    return ReplacePlan(is_partial=True)


def _chunks(source: LogSource, logs: Iterable[Log]) -> Generator[Chunk, None, None]:
    for log in logs:
        try:
            with open_log(log.path) as stream:
                stream.check_format(reader_for(source))
                yield from (chunk for chunk, _ in stream.chunks(reader_for(source), Position()))
        except Refusal as refusal:
            raise Refusal(f"{log.name}: {refusal}") from refusal
