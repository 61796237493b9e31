"""What a shipper sends in one request, as a feed."""

import time
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from django.db.models import Q, QuerySet

from accounting.models import LogFile
from accounting.models.shippers import Shipper
from accounting.sources.base import Delivery, Feed, reader_for
from accounting.sources.bookmarks import bookmarked_file, deliveries_of
from accounting.sources.feeds import parse_records
from accounting.sources.files.following import Cursor, Follower, Log
from accounting.sources.files.stream import LogStream
from accounting.sources.readers.chunks import parse_chunk
from accounting.sources.shipper.script import (
    SAMPLE_BYTES,
    TAIL_BYTES,
    Batch,
    Bookmark,
    Content,
    Mark,
)
from portal.core.errors import Conflict, Refusal

ASK_AGAIN = "The next run asks the portal again."
TOO_OLD = (
    "This shipper is too old to carry on with this log. Open the host under Logs > Shippers, "
    "and choose Install again. Nothing is lost or sent twice."
)


@dataclass(frozen=True)
class LogPiece:
    name: str
    data: bytes  # the log's first `sample` bytes, the tail before `offset`, and what follows it
    sample: int
    offset: int
    is_last: bool
    stamp: str
    file: int | None = None  # which the shipper has found the log to be
    has_stopped: bool = False
    is_cut_short: bool = False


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


class PieceContent(Content):
    """As much of a log as a piece holds."""

    def __init__(self, piece: LogPiece) -> None:
        self._piece, self._start = piece, max(piece.offset - TAIL_BYTES, 0)
        self._data = piece.data[piece.sample :]
        self.sample = piece.data[: piece.sample] if piece.sample else self.read(0, SAMPLE_BYTES)
        self.stamp, self.has_stopped = piece.stamp, piece.has_stopped
        self.is_cut_short = piece.is_cut_short

    def read(self, offset: int, size: int) -> bytes:
        start = offset - self._start
        return self._data[start : start + size] if start >= 0 else b""

    def checked_size(self) -> int | None:
        return self._start + len(self._data) if self._piece.is_last else None

    def has(self, offset: int) -> bool:
        return self._start <= max(offset - TAIL_BYTES, 0) and offset <= self._start + len(
            self._data
        )

    def passes(self, mark: Mark) -> bool:
        """Check as much as the piece allows. For the rest, the shipper has seen the whole log."""
        if self._piece.file is not None:
            return mark.id == self._piece.file and (not self.has(mark.end) or super().passes(mark))
        return super().passes(mark) and (bool(self._start) or self.is_unedited(mark))


class LogFeed(Feed):
    """Follows a log as a local one is followed, as far as the piece goes."""

    def __init__(self, shipper: Shipper, piece: LogPiece) -> None:
        super().__init__(shipper.source)
        self._shipper, self._piece = shipper, piece
        self._log = Log(Path(piece.name), shipper.named(piece.name), kind=LogFile.Kind.SHIPPED_FILE)
        self.cursor: Cursor | None = None
        self.wants_more = False

    def deliveries(self) -> Generator[Delivery, None, None]:
        if self.source.is_arc:
            raise Refusal("This source reads ARC's database, and no log.")
        content = PieceContent(self._piece)
        follower = Follower(self.source, self._files_like(content))
        self.cursor = follower.unchanged(self._log, content.stamp)
        if not self.cursor and (content.sample or self._piece.offset):
            yield from self._follow(follower, LogStream(content, self._log.path.name))
        follower.finish()

    def _follow(self, follower: Follower, stream: LogStream) -> Generator[Delivery, None, None]:
        piece, reader = self._piece, reader_for(self.source)
        stream.check_format(reader)
        self.cursor = cursor = follower.find(self._log, stream)
        if piece.offset and cursor.file.pk is None:
            raise Conflict(f"The portal is not at byte {piece.offset:,} of this log. {ASK_AGAIN}")
        for stretch, chunk in follower.follow(cursor, self._log, stream):
            yield stretch.delivery(parse_chunk(reader, int(time.time()), chunk), 1, 1)
        self.wants_more = stream.waiting_bytes is None
        if self.wants_more and cursor.position.context_lag and piece.file is None:
            raise Refusal(TOO_OLD)

    def _files_like(self, content: Content) -> QuerySet[LogFile]:
        """Give the few that the piece may bear on, of the thousands that a host may have."""
        piece = self._piece
        if piece.file is None:
            wanted = Q(head_digest=content.head, opening_digest__in=("", content.opening))
        else:
            wanted = Q(pk=piece.file)
        wanted |= Q(path=self._log.name, replaces=True)
        if piece.offset <= SAMPLE_BYTES:  # it may carry on from another log
            wanted |= Q(first_end__gt=0)
        return self._shipper.files.filter(wanted, kind=LogFile.Kind.SHIPPED_FILE)
