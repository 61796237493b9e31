"""A source's log files and uploads, as a feed."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

from accounting.sources.base import Delivery, Feed, reader_for
from accounting.sources.files import uploads
from accounting.sources.files.following import Follower, Log, advance
from accounting.sources.files.parallel import parse_all
from accounting.sources.job_files import job_file_deliveries
from accounting.sources.listing import Listing
from accounting.sources.readers.chunks import parse_chunk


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
        yield from job_file_deliveries(self, listing.job_files)

    def release(self) -> None:
        uploads.discard(self._uploaded)
        uploads.discard_abandoned()
