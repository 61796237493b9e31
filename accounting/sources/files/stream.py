"""Reading a log from where the last run stopped, whatever has become of its name.

A log is known by its content: a digest of its first line, and one of the bytes just before the
position reached. So a log that was renamed, copied or compressed is carried on with, and one that
was truncated or replaced is read from its start.
"""

import bz2
import gzip
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from stat import S_ISREG

from accounting.domain.entries import Position
from accounting.sources.readers import Reader, ce, recognition
from accounting.sources.readers.chunks import (
    MAX_RECORD_LENGTH,
    Chunk,
    chunk_end,
    is_whole,
    last_record_start,
    parse_chunk,
)
from accounting.sources.shipper.script import HEAD_BYTES, SAMPLE_BYTES, TAIL_BYTES, digest
from portal.core.errors import Refusal

READ_BYTES = 12 << 20
# A chunk's memory goes by its jobs, so less is read at a time of a log with short records.
JOBS_PER_CHUNK = 25_000
MAX_CHUNK_BYTES = READ_BYTES + MAX_RECORD_LENGTH
# How far before the position reached a run looks for a header, or for a parallel job's tasks.
LOOK_BACK_BYTES = 16 << 20
# Real logs shrink 10 to 50 times.
MAX_EXPANSION = 250
FREE_EXPANSION_BYTES = 64 << 20
UNSUPPORTED_MAGIC = {b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd", b"PK\x03\x04": "zip"}


def stamp_of(status: os.stat_result) -> str:
    """Give a text that changes when a file is written to, but not when it is renamed."""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


@contextmanager
def open_log(path: Path) -> Iterator["LogStream"]:
    """Open a plain, gzip or bzip2 log. What goes wrong in reading it becomes a Refusal.

    `path` has been resolved and checked, so a link that has taken its place is not followed.
    """
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        with open(descriptor, "rb") as file:  # noqa: PTH123
            yield LogStream(file, path.name)
    except (OSError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"The file cannot be read: {cause}.") from error


class LogStream:
    def __init__(self, file: BufferedIOBase, name: str = "") -> None:
        self._file = self._content = file
        self._name = name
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
        self.sample = self._read(SAMPLE_BYTES)
        if self.sample[257:262] == b"ustar":
            raise Refusal("This is a tar archive. Unpack it first.")
        self.head = digest(self.sample[:HEAD_BYTES].partition(b"\n")[0])
        self.waiting_bytes = 0

    @property
    def is_empty(self) -> bool:
        return not self.sample

    @property
    def is_ce_log(self) -> bool:
        return any(line.startswith(ce.LINE_STARTS) for line in recognition.lines_of(self.sample))

    @property
    def bytes_done(self) -> int:
        """How far into the file on disk reading has come."""
        return self._file.tell()

    def check_format(self, reader: Reader) -> None:
        """Refuse a file that is no log of this format, rather than reject each of its lines."""
        recognition.check_format(reader, self.sample, self._lines())

    def furthest(self, positions: Iterable[Position]) -> Position:
        """The furthest of these positions that this log has passed through, or else its start."""
        passed = [at for at in sorted(positions) if digest(self._tail(at.offset)) == at.tail]
        return passed[-1] if passed else Position()

    def chunks(self, reader: Reader, start: Position) -> Iterator[tuple[Chunk, Position]]:
        """Give what follows `start`, each chunk with the position after it."""
        if self.compressed and self._checked_size() == start.offset and not self._cut_short:
            return
        reader = self._reader_at(reader, start.offset)
        offset, tail = start.offset, self._tail(start.offset)
        for data, is_cut, context in self._pieces(reader, is_at_start=not offset):
            starts_mid_line = tail[-1:] not in b"\n\0"
            begun = tail.rpartition(b"\n")[2] if starts_mid_line else b""
            offset, tail = offset + len(data), (tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
            if data:
                chunk = Chunk(data, starts_mid_line, is_cut, context, begun)
                yield chunk, Position(offset, digest(tail))
        if self._cut_short:
            raise Refusal("The compressed data stops early. What it holds was read.")

    def _reader_at(self, reader: Reader, offset: int) -> Reader:
        """Give the reader with the context that the log's start and its latest records leave."""
        if not offset or not reader.needs_context:
            return reader
        start = max(offset - LOOK_BACK_BYTES, 0)
        if start:
            reader = reader.after(self.sample)
        self._content.seek(start)
        return reader.after(self._read(offset - start))

    def _pieces(
        self, reader: Reader, is_at_start: bool
    ) -> Iterator[tuple[bytes | memoryview, bool, bytes]]:
        """Cut what is left between records. Give each piece with its Chunk's is_cut and context."""
        data, size = b"", self._read_size(reader)
        while len(more := self._read(size)) == size:
            data += more
            end = _end(reader, data)
            yield memoryview(data)[:end], False, reader.context
            reader, data = reader.after(memoryview(data)[:end]), data[end:]
            if end and not self.compressed:  # to read the rest again is cheaper than to join it on
                self._content.seek(-len(data), os.SEEK_CUR)
                data = b""
        data += more
        start = last_record_start(reader, data)
        last = data[start:]
        last_reader = reader.after(data[:start]) if last else reader
        is_alone = is_at_start and not start and not self._cut_short
        if (
            len(last) > MAX_RECORD_LENGTH
            or is_whole(last_reader, last)
            or (is_alone and reader.is_whole_file(self._name))
        ):
            yield data, False, reader.context
            return
        yield data[:start], False, reader.context
        if self.compressed and not self._cut_short:  # it cannot grow
            yield last, not last.isspace(), last_reader.context
        else:
            self.waiting_bytes = len(last)

    def _read_size(self, reader: Reader) -> int:
        if not self.compressed and self.status.st_size - self._file.tell() < MAX_RECORD_LENGTH:
            return READ_BYTES
        entries = parse_chunk(reader, int(time.time()), Chunk(self.sample)).entries
        wanted = JOBS_PER_CHUNK * len(self.sample) // entries if entries else READ_BYTES
        return min(wanted, READ_BYTES)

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

    def _lines(self) -> Iterator[bytes]:
        """Give the log's lines from its start, and a very long one in pieces."""
        self._content.seek(0)
        with suppress(EOFError):
            yield from iter(partial(self._content.readline, MAX_RECORD_LENGTH), b"")


def _end(reader: Reader, data: bytes) -> int:
    """Where to end a chunk that more follows. A record past the limit is cut, to be rejected."""
    earliest = len(data) - MAX_RECORD_LENGTH
    if (end := chunk_end(reader, data)) >= earliest:
        return end
    return data.rfind(b"\n", earliest) + 1 or len(data)
