"""Following logs, local and shipped alike: which one each is, and how far it has been read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from accounting.domain.counts import Counts
from accounting.domain.positions import Position
from accounting.models import LogFile, LogSource
from accounting.sources.base import Delivery, reader_for
from accounting.sources.files import checkpoints
from accounting.sources.files.stream import LogStream
from accounting.sources.readers.chunks import Chunk, Parsed
from accounting.sources.shipper.script import UNSETTLED, Content, Mark, Marks


class Log(NamedTuple):
    path: Path
    name: str  # as shown to operators
    replace: bool = False  # read it from its start, and let its records replace the stored jobs
    kind: str = LogFile.Kind.FILE


class Stretch(NamedTuple):
    """The part of a file that one chunk is."""

    file: LogFile
    end: int
    replace: bool
    checkpoint: Callable[[Parsed, Counts], None]

    def delivery(self, records: Parsed, done: int, total: int) -> Delivery:
        repeats = self.end <= max(self.file.reread_bytes, self.file.bytes_read)
        checkpoint = partial(self.checkpoint, records)
        return Delivery(records, checkpoint, done, total, self.replace, repeats)


@dataclass(eq=False)
class Cursor:
    """How far a file has been handed out for parsing, which is ahead of what is stored."""

    file: LogFile
    position: Position
    replace: bool = False
    is_rewound: bool = False  # in this run, which a second copy of the log must not repeat

    @property
    def mark(self) -> Mark:
        file, at = self.file, self.position
        known_by = file.pk, file.head_digest, file.opening_digest
        return Mark(*known_by, at.offset, at.cut, at.tail, at.checksum, file.stamps)


class Visit(NamedTuple):
    """What to note on a file once all that it gave is stored."""

    file: LogFile
    log: Log  # as which it was found
    bytes_waiting: int
    stamp: str = ""
    has_news: bool = False


class Follower:
    """Makes no query until `finish`, since another thread may be the one to ask for a chunk."""

    def __init__(self, source: LogSource, files: Iterable[LogFile]) -> None:
        self._source, self._reader = source, reader_for(source)
        self._cursors = [Cursor(file, file.position, file.replaces) for file in files]
        self._marks: Marks[Cursor] = Marks()
        self._by_stamp: dict[str, Cursor] = {}
        for cursor in self._cursors:
            self._marks[cursor] = cursor.mark
            self._by_stamp |= dict.fromkeys(cursor.file.finished_stamps, cursor)
        # By name, since a log that was corrected in place is no longer known by its content.
        self._corrected = {each.file.path for each in self._cursors if each.file.awaits_replacing}
        self.visits: list[Visit] = []

    def is_corrected(self, log: Log) -> bool:
        return log.replace or log.name in self._corrected

    def unchanged(self, log: Log, stamp: str) -> Cursor | None:
        """Give the cursor of a file that need not be opened, and note any new name."""
        cursor = None if self.is_corrected(log) else self._by_stamp.get(stamp)
        if cursor and stamp == cursor.file.stamps[-1] and cursor.file.path != log.name:
            self.visits.append(Visit(cursor.file, log, 0))
        return cursor

    def find(self, log: Log, stream: LogStream) -> Cursor:
        """Give the cursor that has come furthest along this log, or else a new one."""
        stream.content.checked_size()
        if not (cursor := self._marks.find(stream.content)):
            file = LogFile(source=self._source, kind=log.kind, path=log.name)
            file.head_digest, file.is_ce_log = stream.content.head, stream.is_ce_log
            self._cursors.append(cursor := Cursor(file, Position()))
        return cursor

    def follow(
        self, cursor: Cursor, log: Log, stream: LogStream
    ) -> Iterator[tuple[Stretch, Chunk]]:
        file, content = cursor.file, stream.content
        file.opening_digest = content.opening
        if not self._reader.needs_context:
            cursor.position = cursor.position._replace(context_lag=0)
        yield from self._rewinding(cursor, log)
        self._carry_context_over(cursor, content)
        began = cursor.position
        self._marks[cursor] = cursor.mark
        for chunk, end in stream.chunks(self._reader, began):
            start, cursor.position = cursor.position, end
            self._marks[cursor] = cursor.mark
            checkpoint = partial(checkpoints.advance, file, start, end)
            yield Stretch(file, end.offset, cursor.replace, checkpoint), chunk
        if stream.waiting_bytes is not None:
            # A file is looked at again until nothing of it waits.
            is_unfinished = content.is_cut_short or stream.waiting_bytes
            stamp = content.stamp + UNSETTLED * bool(is_unfinished and content.stamp)
            has_news = cursor.position.tail != began.tail
            self.visits.append(Visit(file, log, stream.waiting_bytes, stamp, has_news))

    def finish(self) -> None:
        """Mark the files as read. Call it only once every chunk is stored."""
        for file, log, bytes_waiting, stamp, _ in self.visits:
            file.kind, file.path, file.bytes_waiting = log.kind, log.name, bytes_waiting
            file.add_stamp(stamp)
        checkpoints.finish(list({id(visit.file): visit.file for visit in self.visits}.values()))

    def _rewinding(self, cursor: Cursor, log: Log) -> Iterator[tuple[Stretch, Chunk]]:
        if self.is_corrected(log):
            cursor.replace = True
            for other in self._cursors if log.name in self._corrected else ():
                # Or an uncorrected copy would put the old jobs back.
                other.replace &= other is cursor or other.file.path != log.name
        elif not cursor.file.rewound:
            return
        if not cursor.is_rewound:
            cursor.position, cursor.is_rewound = Position(), True
            checkpoint = partial(checkpoints.start_over, cursor.file, log.name, cursor.replace)
            yield Stretch(cursor.file, 0, False, lambda *_: checkpoint()), Chunk(b"")

    def _carry_context_over(self, cursor: Cursor, content: Content) -> None:
        """Begin a log with the tasks that were waiting when the one before it was rotated."""
        file, first_end = cursor.file, content.first_end(self._source.format)
        # A cursor that has passed only the comments at a log's start may have been another log's.
        if first_end and (first_end != file.first_end or not cursor.position.offset):
            earlier = [
                each
                for each in self._cursors
                # A corrected log's first record ends when that of its old self does.
                if each is not cursor and 0 < each.file.first_end <= first_end - cursor.replace
            ]
            context = max(earlier, key=_lateness).position.context if earlier else b""
            cursor.position = cursor.position._replace(context=context)
        file.first_end = first_end


def _lateness(cursor: Cursor) -> tuple[int, int]:
    return cursor.file.first_end, cursor.position.offset
