"""The ARC databases that a source's paths name, as a feed."""

import time
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path

from accounting.models import LogFile
from accounting.sources.arc.rows import parse_rows
from accounting.sources.base import Delivery, Feed, noting_errors
from accounting.sources.bookmarks import bookmarked_file, deliveries_of
from accounting.sources.files.following import Log
from accounting.sources.files.parallel import parse_all
from accounting.sources.listing import SourceListing
from accounting.sources.readers.chunks import Chunk, Parsed
from accounting.sources.shipper.script import (
    NO_ARC_DATABASE,
    arc_batches,
    arc_databases,
    arc_rows,
)
from portal.core.text import storable

ROWS_A_BATCH = 20_000
ID_WEIGHT = 50  # a row's id has 8 bytes, and the row is as much work as a line of 400


class ArcFeed(Feed):
    def deliveries(self) -> Generator[Delivery, None, None]:
        for database in self.databases():
            file = bookmarked_file(self.source, LogFile.Kind.ARC_DATABASE, database.name)
            bookmark = {} if self.replace else file.bookmark
            batches = arc_batches(database.path, bookmark, ROWS_A_BATCH)
            # A chunk holds only the ids, so that the workers do the reading too.
            chunks = ((batch, Chunk(batch.records.tobytes())) for batch in batches)
            parsed = parse_all(partial(self._read, database.path), chunks, ID_WEIGHT)
            with noting_errors(self.errors, database.name), closing(parsed):
                yield from deliveries_of(file, parsed)

    def databases(self) -> list[Log]:
        listing = SourceListing(self.source, self.paths)
        self.errors += listing.errors
        logs = {log.name: log for log in listing.logs}
        named = [storable(Path(path).absolute()) for path in self.paths or self.source.patterns]
        found = [logs[name] for name in arc_databases(logs, named)]
        if named and not found and not self.errors:
            self.errors.append(f"{', '.join(named)}: {NO_ARC_DATABASE}")
        return found

    def _read(self, path: Path, chunk: Chunk) -> Parsed:
        rows = arc_rows(path, memoryview(chunk.data).cast("q"))
        return parse_rows(rows, int(time.time()), as_ce_records=self.source.format == "arc-ce")
