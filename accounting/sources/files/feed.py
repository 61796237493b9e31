"""A source's log files and uploads, as a feed."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from accounting.models import LogFile
from accounting.sources.base import Delivery, Feed, noting_errors, reader_for
from accounting.sources.bookmarks import bookmarked_file, deliveries_of
from accounting.sources.files import uploads
from accounting.sources.files.following import Follower, Log, advance
from accounting.sources.files.parallel import Parse, parse_all
from accounting.sources.listing import JobFiles, Listing
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.shipper.script import job_file_batches


class FileFeed(Feed):
    _uploaded: Sequence[Log] = ()

    def deliveries(self) -> Generator[Delivery, None, None]:
        listing = Listing(self.source, self.paths)
        self.errors += listing.errors
        if self.paths is None:
            self._uploaded = uploads.waiting(self.source)
        logs = [*listing.logs, *self._uploaded]
        if self.replace:
            logs = [log._replace(replace=True) for log in logs]
        follower = Follower(self.source, logs, self.errors)
        parse = partial(parse_chunk, reader_for(self.source), int(time.time()))
        with closing(parse_all(parse, follower.chunks())) as parsed_chunks:
            for stretch, records in parsed_chunks:
                yield Delivery(
                    records,
                    partial(advance, stretch, records),
                    stretch.bytes_done,
                    follower.bytes_in_all,
                    replace=stretch.replace,
                    repeats=stretch.is_repeated,
                )
        follower.finish()
        self.notes += uploads.notes_on(follower.visits)
        yield from self._per_job_files(listing.job_files, parse)

    def release(self) -> None:
        uploads.discard(self._uploaded)
        uploads.discard_abandoned()

    def _per_job_files(self, job_files: JobFiles, parse: Parse) -> Generator[Delivery, None, None]:
        """Read each of HTCondor's PER_JOB_HISTORY_DIR folders as one log, from a bookmark.

        So a file that has been read is not opened again, and has no row of its own.
        """
        for folder, names in job_files.items():
            file = bookmarked_file(self.source, LogFile.Kind.JOB_FOLDER, folder)
            batches = job_file_batches(Path(folder), names, {} if self.replace else file.bookmark)
            chunks = ((batch, Chunk(batch.records)) for batch in batches)
            with noting_errors(self.errors, folder), closing(parse_all(parse, chunks)) as parsed:
                yield from deliveries_of(file, parsed)
