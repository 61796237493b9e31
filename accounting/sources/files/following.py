"""Following a source's files: which have something new, and how far each has been read."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounting.domain.counts import Counts
from accounting.domain.entries import Position
from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.models.files import COUNT_FIELDS
from accounting.sources.base import noting_errors, reader_for
from accounting.sources.files.cursors import Cursor, Cursors, opening_of
from accounting.sources.files.stream import LogStream, open_log, stamp_of
from accounting.sources.readers.chunks import MAX_REJECTIONS_KEPT, Chunk, Parsed
from accounting.sources.shipper.script import SETTLING_SECONDS
from portal.core.errors import Conflict

STAMPS_KEPT = 4  # a log may be on disk as several copies


class Log(NamedTuple):
    path: Path
    name: str  # as shown to operators
    replace: bool = False  # read it from its start, and let its records replace the stored jobs
    kind: str = LogFile.Kind.FILE


class Stretch(NamedTuple):
    """The part of a file that one chunk is."""

    file: LogFile
    start: Position
    end: Position
    bytes_done: int  # of the whole run, as on disk
    replace: bool = False
    opening: str = ""  # the file's `opening_digest` after it
    starts_over: bool = False  # the file's counts are dropped first

    @property
    def is_repeated(self) -> bool:
        file = self.file
        return self.end.offset <= max(file.reread_bytes, file.bytes_read)


class Visit(NamedTuple):
    """What to note on a file once all that it gave is stored."""

    file: LogFile
    log: Log  # as which it was found
    bytes_waiting: int
    stamp: str = ""  # if it is new, and can be relied on
    has_news: bool = False


class Follower:
    def __init__(self, source: LogSource, logs: Iterable[Log], errors: list[str]) -> None:
        self._source, self._errors = source, errors
        self._cursors = Cursors()
        self._by_stamp: dict[str, LogFile] = {}
        self.visits: list[Visit] = []
        files = source.files.filter(kind__in=LogFile.FOLLOWED)
        for file in files:
            self._cursors.add(Cursor(file, file.position), file.opening_digest)
            self._by_stamp |= dict.fromkeys(() if file.rewound else file.stamps, file)
        # By name too, since a log that was corrected in place is no longer known by its content.
        self._replacing = {file.pk: file.path for file in files if file.replaces}
        self._queue: list[tuple[bool, Log, int]] = []
        names = set(self._replacing.values())
        for log in logs:
            # One that was rotated since it was listed is found by the next run, under its new name.
            with noting_errors(self._errors, log.name), suppress(FileNotFoundError):
                self._enqueue(log._replace(replace=log.replace or log.name in names))
        self.bytes_in_all = sum(size for *_, size in self._queue)

    def _enqueue(self, log: Log) -> None:
        stamp = stamp_of(log.path.stat())
        if not log.replace and (file := self._by_stamp.get(stamp)):
            if stamp == file.stamps[-1] and file.path != log.name:
                self.visits.append(Visit(file, log, file.bytes_waiting))
            return
        with open_log(log.path) as stream:
            stream.check_format(reader_for(self._source))
            if not stream.is_empty:
                # CE logs go first, so that a job is written once, with its identity.
                self._queue.append((not stream.is_ce_log, log, stream.status.st_size))

    def chunks(self) -> Iterator[tuple[Stretch, Chunk]]:
        """Give all that is new, with no query. A file that cannot be read holds up no other."""
        bytes_before = 0
        for _, log, size in sorted(self._queue):
            with (
                noting_errors(self._errors, log.name),
                suppress(FileNotFoundError),
                open_log(log.path) as stream,
            ):
                is_settled = stream.status.st_mtime < time.time() - SETTLING_SECONDS
                cursor = self._cursor_for(log, stream)
                file, began = cursor.file, cursor.position
                for chunk, end in stream.chunks(reader_for(self._source), cursor.position):
                    start, cursor.position = cursor.position, end
                    done, opening = bytes_before + stream.bytes_done, opening_of(stream, end)
                    self._cursors.add(cursor, opening)
                    starts_over = cursor.is_rewound and not start.offset
                    yield (
                        Stretch(file, start, end, done, cursor.replace, opening, starts_over),
                        chunk,
                    )
                if cursor.position == Position():
                    self._cursors.add(cursor, "")
                stamp = stamp_of(stream.status) if is_settled else ""
                has_news = cursor.position != began
                self.visits.append(Visit(file, log, stream.waiting_bytes, stamp, has_news))
            bytes_before += size

    @transaction.atomic
    def finish(self) -> None:
        """Mark the files as read. Call it only once every chunk is stored."""
        for file, log, bytes_waiting, stamp, _ in self.visits:
            _begin(file)
            file.kind, file.path, file.bytes_waiting = log.kind, log.name, bytes_waiting
            if stamp:
                file.stamps = [*file.stamps, stamp][-STAMPS_KEPT:]
        LogFile.objects.bulk_update(
            {visit.file for visit in self.visits},
            ["kind", "path", "bytes_waiting", "stamps"],
            batch_size=100,
        )
        seen = {part for visit in self.visits for part in (visit.file.pk, visit.log.name)}
        replaced = [pk for pk, name in self._replacing.items() if pk in seen or name in seen]
        LogFile.objects.filter(pk__in=replaced).update(replaces=False)

    def _cursor_for(self, log: Log, stream: LogStream) -> Cursor:
        if not (cursor := self._cursors.find(stream)):
            new = LogFile(
                source=self._source,
                kind=log.kind,
                path=log.name,
                is_ce_log=stream.is_ce_log,
                head_digest=stream.head,
            )
            cursor = Cursor(new, Position())
        file = cursor.file
        cursor.replace |= log.replace or file.replaces
        if (log.replace or file.rewound) and not cursor.is_rewound:
            cursor.position, cursor.is_rewound = Position(), True
        return cursor


def advance(stretch: Stretch, batch: Parsed, counts: Counts) -> None:
    """Move a file's position past a batch, in the transaction that stores the batch."""
    file = stretch.file
    _begin(file, starts_over=stretch.starts_over)
    times = (batch.jobs["end_time"], batch.submissions["timestamp"], [file.latest_time or 0])
    file.latest_time = int(np.concatenate(times).max()) or None
    if not LogFile.objects.filter(pk=file.pk, bytes_read=stretch.start.offset).update(
        bytes_read=stretch.end.offset,
        tail_digest=stretch.end.tail,
        lines=F("lines") + batch.line_feeds,
        read_at=timezone.now(),
        opening_digest=stretch.opening,
        latest_time=file.latest_time,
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


def _begin(file: LogFile, *, starts_over: bool = False) -> None:
    if file.pk is None:
        file.save()
    elif starts_over:
        file.start_over()


def added_to_counts(counts: Counts) -> dict[str, object]:
    changes = vars(counts) | {"stored": counts.added + counts.ce_records + counts.replaced}
    return {name: F(name) + changes[name] for name in COUNT_FIELDS}
