"""Reading a log from where the last run stopped, whatever has become of its name.

A log is known by its content: a digest of its first line, and one of the bytes just before the
position reached. So a log that was renamed, copied or compressed is carried on with, and one that
was truncated or replaced is read from its start.
"""

import bz2
import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from io import BufferedIOBase
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from accounting.domain.batches import MAX_RECORD_LENGTH, Chunk, as_text, is_whole
from accounting.domain.readers import READERS, Reader, ce
from portal.core.errors import Refusal

READ_BYTES = 12 << 20
MAX_CHUNK_BYTES = READ_BYTES + MAX_RECORD_LENGTH
HEAD_BYTES = 256
TAIL_BYTES = 64 << 10
SAMPLE_BYTES = 16 << 10
# Real logs shrink 10 to 50 times.
MAX_EXPANSION = 250
FREE_EXPANSION_BYTES = 64 << 20
UNSUPPORTED_MAGIC = {b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd", b"PK\x03\x04": "zip"}


class Position(NamedTuple):
    offset: int = 0  # in the decompressed content
    tail: str = ""


def stamp_of(status: os.stat_result) -> str:
    """Stays the same for as long as a file is not written to, even if it is renamed."""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


@contextmanager
def open_log(path: Path) -> Iterator["LogStream"]:
    """Open a plain, gzip or bzip2 log. What goes wrong in reading it becomes a Refusal.

    `path` has been resolved and checked, so a link that has taken its place is not followed.
    """
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        with open(descriptor, "rb") as file:  # noqa: PTH123
            yield LogStream(file)
    except (OSError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"The file cannot be read: {cause}.") from error


class LogStream:
    def __init__(self, file: BufferedIOBase) -> None:
        self._file = self._content = file
        self.status = os.fstat(file.fileno())
        if not S_ISREG(self.status.st_mode):
            raise Refusal("This is not an ordinary file.")
        magic = file.read(6)
        file.seek(0)
        if magic.startswith(b"\x1f\x8b"):
            self._content = gzip.GzipFile(fileobj=file)
        elif magic.startswith(b"BZh"):
            self._content = bz2.BZ2File(file)
        for start, name in UNSUPPORTED_MAGIC.items():
            if magic.startswith(start):
                raise Refusal(f"This is a {name} file. Use plain text, gzip or bzip2.")
        self.compressed = self._content is not file
        self._cut_short = False
        self._sample = self._read(SAMPLE_BYTES)
        if self._sample[257:262] == b"ustar":
            raise Refusal("This is a tar archive. Unpack it first.")
        self.head = digest(self._sample[:HEAD_BYTES].partition(b"\n")[0])
        self.waiting_bytes = 0

    @property
    def is_empty(self) -> bool:
        return not self._sample

    @property
    def is_ce_log(self) -> bool:
        return any(line.startswith(ce.LINE_STARTS) for line in self._first_lines())

    @property
    def bytes_done(self) -> int:
        """How far into the file on disk reading has come."""
        return self._file.tell()

    def check_format(self, reader: Reader) -> None:
        """Refuse the log of another batch system, rather than reject each of its lines."""
        lines = self._first_lines()
        after_returns = as_text(self._sample).split("\r")[1:]
        if len(lines) == 1 and any(map(reader.signature.match, after_returns)):
            raise Refusal("Its lines end in carriage returns alone. Convert them to line feeds.")
        if any(map(reader.signature.match, lines)):
            return
        for name, other in READERS.items():
            if any(map(other.signature.match, lines)):
                raise Refusal(
                    f"This is a log of {other.title}, not {reader.title}. "
                    f"Read it with the format {name}."
                )

    def furthest(self, positions: Iterable[Position]) -> Position:
        """The furthest of these positions that this log has passed through, or else its start."""
        passed = [at for at in sorted(positions) if digest(self._tail(at.offset)) == at.tail]
        return passed[-1] if passed else Position()

    def chunks(self, reader: Reader, start: Position) -> Iterator[tuple[Chunk, Position]]:
        """Give what follows `start`, each chunk with the position after it."""
        if self.compressed and self._checked_size() == start.offset and not self._cut_short:
            return
        offset, tail = start.offset, self._tail(start.offset)
        for data, is_cut in self._pieces(reader):
            starts_mid_line = tail[-1:] not in b"\n\0"
            offset, tail = offset + len(data), (tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
            if data:
                yield Chunk(data, starts_mid_line, is_cut), Position(offset, digest(tail))
        if self._cut_short:
            raise Refusal("The compressed data stops early. What it holds was read.")

    def _pieces(self, reader: Reader) -> Iterator[tuple[bytes | memoryview, bool]]:
        """Cut what is left between records. Tell of each piece whether it is cut for good."""
        data = b""
        while len(more := self._read(READ_BYTES)) == READ_BYTES:
            data += more
            end = _end(reader, data)
            yield memoryview(data)[:end], False
            data = data[end:]
            if end and not self.compressed:  # to read the rest again is cheaper than to join it on
                self._content.seek(-len(data), os.SEEK_CUR)
                data = b""
        data += more
        start = reader.last_record_start(data)
        last = data[start:]
        if len(last) > MAX_RECORD_LENGTH or is_whole(reader, last):
            yield data, False
            return
        yield data[:start], False
        if self.compressed and not self._cut_short:
            yield last, not last.isspace()
        else:
            self.waiting_bytes = len(last)

    def _checked_size(self) -> int:
        """Decompress all of it first, as only the checksum at its end can show damage."""
        limit = max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self.status.st_size)
        self._content.seek(0)
        size = 0
        while block := self._read(1 << 20):
            size += len(block)
            if size > limit:
                raise Refusal(
                    f"The file expands to more than {MAX_EXPANSION} times its size, as no log does."
                )
        return size

    def _tail(self, offset: int) -> bytes:
        """Move to `offset`, and give the bytes before it."""
        start = max(offset - TAIL_BYTES, 0)
        try:
            self._content.seek(start)
        except EOFError:
            return b""
        return self._read(offset - start)

    def _read(self, size: int) -> bytes:
        if not self.compressed:
            return self._content.read(size)
        # read() would lose what it had gathered on meeting the end of a file that is cut short.
        blocks = []
        try:
            while size and (block := self._content.read1(size)):
                blocks.append(block)
                size -= len(block)
        except EOFError:
            self._cut_short = True
        return b"".join(blocks)

    def _first_lines(self) -> list[str]:
        return [as_text(line)[:1000] for line in self._sample.split(b"\n")]


def _end(reader: Reader, data: bytes) -> int:
    """Where to end a chunk that more follows. A record past the limit is cut, to be rejected."""
    earliest = len(data) - MAX_RECORD_LENGTH
    if (end := reader.chunk_end(data)) >= earliest:
        return end
    return data.rfind(b"\n", earliest) + 1 or len(data)
