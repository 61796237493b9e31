"""What a shipper sends in one request, as a feed."""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from accounting.models import LogFile, LogSource
from accounting.models.shippers import Shipper
from accounting.sources.base import Delivery, Feed, reader_for
from accounting.sources.bookmarks import bookmarked_file, deliveries_of
from accounting.sources.feeds import parse_records
from accounting.sources.files.following import STAMPS_KEPT, Stretch, advance
from accounting.sources.files.stream import LogStream
from accounting.sources.readers.chunks import MAX_RECORD_LENGTH, parse_chunk
from accounting.sources.shipper.script import TAIL_BYTES, Batch, Bookmark
from portal.core.errors import Conflict, Refusal
from portal.core.files import data_folder

ASK_AGAIN = "The next run asks the portal again."


def look_back(source: LogSource) -> int:
    """How many bytes before its offset a piece repeats. Grid Engine logs a job's tasks there."""
    return 8 << 20 if source.format == "sge" else TAIL_BYTES


@dataclass(frozen=True)
class LogPiece:
    name: str
    data: bytes  # the log's first `sample` bytes, what precedes `offset`, and what follows it
    sample: int
    offset: int
    is_last: bool
    stamp: str  # of the file, if it has settled


@dataclass(frozen=True)
class RecordsPiece:
    name: str
    data: bytes  # whole records
    before: Bookmark
    after: Bookmark
    is_last: bool


class RecordsFeed(Feed):
    def __init__(self, shipper: Shipper, piece: RecordsPiece) -> None:
        super().__init__(shipper.source)
        self._name, self._piece = shipper.named(piece.name), piece

    def deliveries(self) -> Generator[Delivery, None, None]:
        piece = self._piece
        file = bookmarked_file(self.source, LogFile.Kind.SHIPPED_RECORDS, self._name)
        if file.bookmark != piece.before:
            raise Conflict(f"The portal is not at the bookmark that this follows. {ASK_AGAIN}")
        batch = Batch(piece.data, piece.after, done=piece.is_last, total=1)
        yield from deliveries_of(file, [(batch, parse_records(self.source, piece.data))])


class LogFeed(Feed):
    """Puts a piece in its place in a sparse file, and reads that as it would the log itself."""

    def __init__(self, shipper: Shipper, piece: LogPiece) -> None:
        super().__init__(shipper.source)
        self._name, self._piece, self._files = shipper.named(piece.name), piece, shipper.files
        self.offset = piece.offset  # up to which the log is committed

    def deliveries(self) -> Generator[Delivery, None, None]:
        if self.source.is_arc:
            raise Refusal("This source reads ARC's database, and no log.")
        reader = reader_for(self.source)
        with self._stream() as stream:
            stream.check_format(reader)
            file = self._file_of(stream)
            position = file.position
            for chunk, end in stream.chunks(reader, position):
                stretch, position = Stretch(file, position, end, 0), end
                records = parse_chunk(reader, int(time.time()), chunk)
                checkpoint = partial(advance, stretch, records)
                yield Delivery(records, checkpoint, 1, 1, file.replaces, stretch.is_repeated)
        self.offset = position.offset
        if self._piece.is_last:
            self._note_end(file, stream.waiting_bytes)

    @contextmanager
    def _stream(self) -> Iterator[LogStream]:
        piece = self._piece
        if piece.offset and not self._files.filter(bytes_read=piece.offset).exists():
            raise self._wrong_offset()
        tail_length = min(piece.offset, look_back(self.source))
        sparse: Any
        with TemporaryFile(dir=data_folder("uploads"), prefix=".") as sparse:
            sparse.write(piece.data[: piece.sample])
            sparse.seek(piece.offset - tail_length)
            sparse.write(piece.data[piece.sample : piece.sample + tail_length])
            sparse.write(self._whole_jobs(piece.data[piece.sample + tail_length :]))
            sparse.truncate()
            sparse.seek(0)
            if (stream := LogStream(sparse)).compressed:
                raise Refusal("The log is compressed twice.")
            yield stream

    def _whole_jobs(self, new: bytes) -> bytes:
        """Leave a job that the next piece continues to that piece, unless it is past all limits."""
        piece = self._piece
        reader = reader_for(self.source).after(piece.data[: piece.sample])
        end = len(new) if piece.is_last else reader.chunk_end(new)
        return new[:end] if len(new) - end <= MAX_RECORD_LENGTH else new

    def _file_of(self, stream: LogStream) -> LogFile:
        files = {file.position: file for file in self._files.filter(head_digest=stream.head)}
        position = stream.furthest(files)
        if position.offset < self._piece.offset:
            raise self._wrong_offset()
        return files.get(position) or LogFile(
            source=self.source,
            kind=LogFile.Kind.SHIPPED_FILE,
            path=self._name,
            is_ce_log=stream.is_ce_log,
            head_digest=stream.head,
        )

    def _note_end(self, file: LogFile, bytes_waiting: int) -> None:
        file.path, file.bytes_waiting, file.replaces = self._name, bytes_waiting, False
        if self._piece.stamp:
            file.stamps = [*file.stamps, self._piece.stamp][-STAMPS_KEPT:]
        noted = ["path", "bytes_waiting", "replaces", "stamps"]
        file.save(update_fields=noted if file.pk else None)

    def _wrong_offset(self) -> Conflict:
        offset = self._piece.offset
        return Conflict(f"The portal is not at byte {offset:,} of this log. {ASK_AGAIN}")
