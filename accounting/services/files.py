"""Following a source's files: which have something new, and how far each has been read."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounting.domain.batches import MAX_REJECTIONS_KEPT, Batch, Chunk
from accounting.domain.logstream import LogStream, Position, open_log, stamp_of
from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.services.store import Counts
from portal.core.errors import Conflict, Refusal
from portal.core.tables import printable

STAMPS_KEPT = 4  # a log may be on disk as several copies
# A file system's clock is coarse, so a file younger than this can change without a new stamp.
SETTLING_SECONDS = 3


class Log(NamedTuple):
    path: Path
    name: str  # as shown to operators

    @classmethod
    def at(cls, path: Path, name: str = "") -> "Log":
        return cls(path, shown(name or path))


def shown(path: Path | str) -> str:
    """A file's name may hold any bytes."""
    return printable(str(path).encode(errors="backslashreplace").decode())


class Stretch(NamedTuple):
    """The part of a file that one chunk is."""

    file: LogFile
    start: Position
    end: Position
    bytes_done: int  # of the whole run, as on disk


@dataclass
class Cursor:
    """How far a file has been handed out for parsing, which is ahead of what is stored."""

    file: LogFile
    position: Position


class Visit(NamedTuple):
    """What to note on a file once all that it gave is stored."""

    file: LogFile
    name: str
    bytes_waiting: int
    stamp: str = ""  # if it is new, and can be relied on


class Follower:
    def __init__(self, source: LogSource, logs: Iterable[Log], errors: list[str]) -> None:
        self._source, self._errors = source, errors
        self._cursors: dict[str, list[Cursor]] = defaultdict(list)
        self._by_stamp: dict[str, LogFile] = {}
        self._visits: list[Visit] = []
        for file in source.files.all():
            self._cursors[file.head_digest].append(Cursor(file, file.position))
            self._by_stamp |= dict.fromkeys(file.stamps, file)
        self._queue: list[tuple[bool, Log, int]] = []
        for log in logs:
            with self._noting_errors(log):
                self._enqueue(log)
        self.bytes_in_all = sum(size for *_, size in self._queue)

    def _enqueue(self, log: Log) -> None:
        stamp = stamp_of(log.path.stat())
        if file := self._by_stamp.get(stamp):
            if stamp == file.stamps[-1] and file.path != log.name:
                self._visits.append(Visit(file, log.name, file.bytes_waiting))
            return
        with open_log(log.path) as stream:
            stream.check_format(self._source.reader)
            if not stream.is_empty:
                # CE logs go first, so that a job is written once, with its identity.
                self._queue.append((not stream.is_ce_log, log, stream.status.st_size))

    def chunks(self) -> Iterator[tuple[Stretch, Chunk]]:
        """All that is new, with no query. A file that cannot be read holds up no other."""
        bytes_before = 0
        for _, log, size in sorted(self._queue):
            with self._noting_errors(log), open_log(log.path) as stream:
                is_settled = stream.status.st_mtime < time.time() - SETTLING_SECONDS
                cursor = self._cursor_for(log, stream)
                file = cursor.file
                for chunk, end in stream.chunks(self._source.reader, cursor.position):
                    start, cursor.position = cursor.position, end
                    yield Stretch(file, start, end, bytes_before + stream.bytes_done), chunk
                stamp = stamp_of(stream.status) if is_settled else ""
                self._visits.append(Visit(file, log.name, stream.waiting_bytes, stamp))
            bytes_before += size

    @transaction.atomic
    def finish(self) -> None:
        """Call once every chunk is stored: until then, no file may count as read."""
        for file, name, bytes_waiting, stamp in self._visits:
            _save_if_new(file)
            file.path, file.bytes_waiting = name, bytes_waiting
            if stamp:
                file.stamps = [*file.stamps, stamp][-STAMPS_KEPT:]
        LogFile.objects.bulk_update(
            {visit.file for visit in self._visits},
            ["path", "bytes_waiting", "stamps"],
            batch_size=100,
        )

    def _cursor_for(self, log: Log, stream: LogStream) -> Cursor:
        cursors = self._cursors[stream.head]
        position = stream.furthest(cursor.position for cursor in cursors)
        for cursor in cursors:
            if cursor.position == position:
                return cursor
        file = LogFile(
            source=self._source, path=log.name, is_ce_log=stream.is_ce_log, head_digest=stream.head
        )
        cursors.append(Cursor(file, position))
        return cursors[-1]

    @contextmanager
    def _noting_errors(self, log: Log) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            pass  # rotated since it was listed; the next run finds it under its new name
        except (Refusal, OSError) as error:
            self._errors.append(f"{log.name}: {getattr(error, 'strerror', error)}")


def advance(stretch: Stretch, batch: Batch, counts: Counts) -> None:
    """Move a file's position past a batch, in the transaction that stores the batch."""
    file = stretch.file
    _save_if_new(file)
    if not LogFile.objects.filter(pk=file.pk, bytes_read=stretch.start.offset).update(
        bytes_read=stretch.end.offset,
        tail_digest=stretch.end.tail,
        lines=F("lines") + batch.line_feeds,
        read_at=timezone.now(),
        **added_to_counts(counts),
    ):
        raise Conflict(f"{file.path} was reset or deleted while it was being read.")
    room = max(MAX_REJECTIONS_KEPT - file.rejected, 0)
    RejectedRecord.objects.bulk_create(
        RejectedRecord(file=file, line=file.lines + index + 1, text=text, reason=reason)
        for index, text, reason in batch.rejections[:room]
    )
    file.lines += batch.line_feeds
    file.rejected += batch.rejected


def _save_if_new(file: LogFile) -> None:
    if file.pk is None:
        file.save()


def added_to_counts(counts: Counts) -> dict[str, object]:
    changes = vars(counts) | {"stored": counts.added + counts.ce_records}
    names = ("read", "stored", "duplicates", "skipped", "rejected", "frozen")
    return {name: F(name) + changes[name] for name in names}
