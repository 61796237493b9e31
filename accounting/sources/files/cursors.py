"""Finding how far a log has been read, among thousands that may share its first line."""

from collections import defaultdict
from dataclasses import dataclass

from accounting.domain.entries import Position
from accounting.models import LogFile
from accounting.sources.files.stream import LogStream
from accounting.sources.shipper.script import digest

OPENING_BYTES = 1024


@dataclass(eq=False)
class Cursor:
    """How far a file has been handed out for parsing, which is ahead of what is stored."""

    file: LogFile
    position: Position
    is_rewound: bool = False  # in this run, which a second copy of the log must not repeat
    replace: bool = False


def opening_of(stream: LogStream, position: Position) -> str:
    """Give the digest of a log's first kilobyte, once the position has passed it."""
    return digest(stream.sample[:OPENING_BYTES]) if position.offset >= OPENING_BYTES else ""


class Cursors:
    """Files each cursor under a digest of its log's start, so that a log is compared with few."""

    def __init__(self) -> None:
        self._by_start: dict[str, dict[Cursor, None]] = defaultdict(dict)  # ordered sets
        # By first line, the lengths of the starts that are shorter than an opening.
        self._lengths: dict[str, set[int]] = defaultdict(set)

    def add(self, cursor: Cursor, opening: str) -> None:
        """Add it again whenever it has moved. One with no opening is filed by its first line."""
        head, (offset, tail) = cursor.file.head_digest, cursor.position
        if 0 < offset < OPENING_BYTES:  # so its tail is all that has been read
            self._lengths[head].add(offset)
            opening = tail
        self._by_start[head + opening][cursor] = None

    def find(self, stream: LogStream) -> Cursor | None:
        """Give the cursor that has come furthest along this log."""
        lengths = (OPENING_BYTES, *self._lengths[stream.head])
        starts = ("", *(digest(stream.sample[:length]) for length in lengths))
        cursors = [each for start in starts for each in self._by_start.get(stream.head + start, ())]
        position = stream.furthest({cursor.position for cursor in cursors})
        return next((cursor for cursor in cursors if cursor.position == position), None)
