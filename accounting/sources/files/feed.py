"""A source's log files and uploads, as a feed."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from accounting.models import LogFile
from accounting.sources.base import Delivery, Feed, noting_errors, reader_for
from accounting.sources.bookmarks import bookmarked_file, deliveries_of
from accounting.sources.files import uploads
from accounting.sources.files.following import Follower, Log, Stretch
from accounting.sources.files.parallel import Lookahead, Parse, parse_all
from accounting.sources.files.stream import LogStream, open_log
from accounting.sources.listing import SourceListing
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.shipper import script


class FileFeed(Feed):
    _uploaded: Sequence[Log] = ()

    def deliveries(self) -> Generator[Delivery, None, None]:
        listing = SourceListing(self.source, self.paths)
        self.errors += listing.errors
        if self.paths is None:
            self._uploaded = uploads.waiting(self.source)
        logs = [*listing.logs, *self._uploaded]
        if self.replace:
            logs = [log._replace(replace=True) for log in logs]
        follower = Follower(self.source, self.source.files.filter(kind__in=LogFile.LOCAL_LOGS))
        sizes = self._changed(follower, logs)
        parse = partial(parse_chunk, reader_for(self.source), int(time.time()))
        total, ahead, chunks = sum(sizes.values()), Lookahead(), self._chunks(follower, sizes)
        with closing(parse_all(parse, chunks, lookahead=ahead)) as parsed_chunks:
            for (stretch, bytes_done), records in parsed_chunks:
                delivery = stretch.delivery(records, bytes_done, total)
                yield delivery._replace(next_is_ready=ahead.has_next)
        follower.finish()
        self.notes += uploads.notes_on(follower.visits)
        yield from self._per_job_files(listing, parse)

    def release(self) -> None:
        uploads.discard(self._uploaded)
        uploads.discard_abandoned()

    def _changed(self, follower: Follower, logs: list[Log]) -> dict[Log, int]:
        """Give the logs that may have something new, in their turns, with their sizes on disk."""
        queue = []
        for log in logs:
            # One that was rotated since it was listed is found by the next run, under its new name.
            with noting_errors(self.errors, log.name), suppress(FileNotFoundError):
                if follower.unchanged(log, script.stamp_of(status := log.path.stat())):
                    continue
                with open_log(log.path) as stream:
                    stream.check_format(reader_for(self.source))
                    first_end = stream.content.first_end(self.source.format)
                    turn = script.turn_of(str(log.path), first_end, follower.is_corrected(log))
                    if stream.content.sample:
                        # CE logs go first, so that a job is written once, with its identity.
                        queue.append((not stream.is_ce_log, turn, log, status.st_size))
        return {log: size for *_, log, size in sorted(queue)}

    def _chunks(
        self, follower: Follower, sizes: dict[Log, int]
    ) -> Iterator[tuple[tuple[Stretch, int], Chunk]]:
        """Give all that is new, with the bytes on disk that are done. No file holds up another."""
        bytes_before = 0
        for log, size in sizes.items():
            with (
                noting_errors(self.errors, log.name),
                suppress(FileNotFoundError),
                script.open_content(log.path) as content,
            ):
                is_handed_over = self.paths is not None or log.kind == LogFile.Kind.UPLOAD
                stream = LogStream(content, log.path.name, is_handed_over=is_handed_over)
                for stretch, chunk in follower.follow(follower.find(log, stream), log, stream):
                    share = min(stretch.end / max(content.checked_size(), 1), 1)
                    yield (stretch, bytes_before + round(share * size)), chunk
                content.refuse_if_cut_short()
            bytes_before += size

    def _per_job_files(
        self, listing: SourceListing, parse: Parse
    ) -> Generator[Delivery, None, None]:
        """Read each of HTCondor's PER_JOB_HISTORY_DIR folders as one log, from a bookmark.

        So a file that has been read is not opened again, and has no row of its own.
        """
        for folder, names in listing.job_files.items():
            file = bookmarked_file(self.source, LogFile.Kind.JOB_FOLDER, folder)
            bookmark = {} if self.replace else file.bookmark
            batches = script.job_file_batches(Path(folder), names, listing.complete_until, bookmark)
            chunks = ((batch, Chunk(batch.records)) for batch in batches)
            with noting_errors(self.errors, folder), closing(parse_all(parse, chunks)) as parsed:
                yield from deliveries_of(file, parsed)
            if script.is_emptied(file.bookmark):
                # Whoever names a folder to the command may well be the one who empties it.
                told = self.errors if self.paths is None else self.notes
                told.append(f"{file.path}: {script.EMPTIED}")
