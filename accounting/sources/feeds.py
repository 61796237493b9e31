"""Which feed reads a source."""

import time
from collections.abc import Sequence
from pathlib import Path

from accounting.models import LogSource
from accounting.sources.arc.feed import ArcFeed
from accounting.sources.arc.rows import parse_lines
from accounting.sources.base import Feed, reader_for
from accounting.sources.files.feed import FileFeed
from accounting.sources.readers.chunks import Chunk, Parsed, parse_chunk


def feed_for(source: LogSource, paths: Sequence[Path] | None = None) -> Feed:
    """Give the feed that reads the source's own paths, or else these."""
    return ArcFeed(source, paths) if source.is_arc else FileFeed(source, paths)


def parse_records(source: LogSource, data: bytes) -> Parsed:
    """Read whole records of the source's format that are in no file, such as a rejected one."""
    now = int(time.time())
    if source.is_arc:
        return parse_lines(data, now, as_ce_records=source.format == "arc-ce")
    return parse_chunk(reader_for(source), now, Chunk(data))
