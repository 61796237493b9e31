"""Cutting a log into chunks from where the last run stopped, on disk or in a shipped piece."""

import time
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from accounting.domain.positions import Position
from accounting.sources.readers import Reader, ce, recognition
from accounting.sources.readers.chunks import (
    MAX_RECORD_LENGTH,
    Chunk,
    as_text,
    chunk_end,
    is_whole,
    last_record_start,
    parse_chunk,
    reader_after,
)
from accounting.sources.shipper.script import TAIL_BYTES, Content, Unreadable, digest, open_content
from portal.core.errors import Refusal

READ_BYTES = 12 << 20
# A chunk's memory goes by its jobs, so less is read at a time of a log with short records.
JOBS_PER_CHUNK = 25_000
MAX_CHUNK_BYTES = READ_BYTES + MAX_RECORD_LENGTH
UNSUPPORTED_MAGIC = {b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd", b"PK\x03\x04": "zip"}

Chunks = Generator[tuple[Chunk, Position], None, Position]


@contextmanager
def open_log(path: Path) -> Iterator["LogStream"]:
    """Open a plain, gzip or bzip2 log. What goes wrong in reading it becomes a Refusal."""
    try:
        with open_content(path) as content:
            yield LogStream(content, path.name)
    except Unreadable as error:
        raise Refusal(str(error)) from error


class LogStream:
    """`is_handed_over` says that someone has given the log as a whole, as in an upload."""

    def __init__(self, content: Content, name: str, *, is_handed_over: bool = False) -> None:
        self.content, self._name, self._is_handed_over = content, name, is_handed_over
        # Of an unfinished last record. It is None until `chunks` has come to the log's end.
        self.waiting_bytes: int | None = None

    @property
    def is_ce_log(self) -> bool:
        lines = recognition.lines_of(self.content.sample)
        return any(line.startswith(ce.LINE_STARTS) for line in lines)

    def check_format(self, reader: Reader) -> None:
        """Refuse a file that is no log of this format, rather than reject each of its lines."""
        sample = self.content.sample
        for start, name in UNSUPPORTED_MAGIC.items():
            if sample.startswith(start):
                raise Refusal(f"This is a {name} file. Use plain text, gzip or bzip2.")
        if sample.startswith(b"\x1f\x8b"):
            raise Refusal("The log is compressed twice.")
        if sample[257:262] == b"ustar":
            raise Refusal("This is a tar archive. Unpack it first.")
        recognition.check_format(reader, sample, self._lines())

    def chunks(self, reader: Reader, position: Position) -> Iterator[tuple[Chunk, Position]]:
        """Give what follows the position, as far as it is at hand, each with the position after."""
        size = self.content.checked_size()
        position = yield from self._catching_up(reader, position)
        if position.context_lag or not self.content.has(position.offset):
            return
        if position.offset + position.cut == size:
            self.waiting_bytes = 0
        else:
            yield from self._new_chunks(replace(reader, context=position.context), position)

    def _catching_up(self, reader: Reader, position: Position) -> Chunks:
        """Go over what a release has read for its context alone. These chunks are empty."""
        while lag := position.context_lag:
            data = self.content.read(position.next_offset, min(lag, READ_BYTES))
            if not data:
                break
            end = lag if len(data) == lag else data.rfind(b"\n") + 1 or len(data)
            context = reader_after(replace(reader, context=position.context), data[:end]).context
            position = position._replace(context=context, context_lag=lag - end)
            yield Chunk(b""), position
        return position

    def _new_chunks(self, reader: Reader, position: Position) -> Iterator[tuple[Chunk, Position]]:
        content, tail = self.content, self.content.tail(position.offset)
        size = usual_size = self._read_size(reader, position.offset)
        while True:
            data = content.read(position.offset, size)
            is_all = len(data) < size
            is_at_end = is_all and content.checked_size() is not None
            end = self._last_end(reader, data, tail) if is_at_end else _end(reader, data)
            if end:
                chunk = _chunk(reader, tail, memoryview(data)[:end])
                reader, tail = reader_after(reader, chunk.data), _extended(tail, chunk.data)
                before = position.checksum
                position = Position(
                    offset=position.offset + end,
                    tail=digest(tail),
                    checksum=None if before is None else zlib.crc32(chunk.data, before),
                    context=reader.context,
                )
                yield chunk, position
            if is_all:
                break
            size = usual_size if end else size + usual_size
        if not is_at_end:
            return
        rest = data[end:]
        # Whoever hands over a plain log is told of its last record, and may give the rest.
        is_final = content.has_stopped and (content.is_archive or not self._is_handed_over)
        if is_final and len(rest) > position.cut:
            # The offset stays before the record, in case the whole log turns up.
            after = position._replace(cut=len(rest), tail=digest(_extended(tail, rest)))
            yield _chunk(reader, tail, rest)._replace(is_cut=True), after
        self.waiting_bytes = 0 if is_final else len(rest)

    def _last_end(self, reader: Reader, data: bytes, tail: bytes) -> int:
        """Where the whole records end in the data that ends the log."""
        content, start = self.content, last_record_start(reader, data)
        if not (last := data[start:]):
            return start
        last_reader = reader_after(reader, data[:start])
        is_alone = not (tail or start)
        may_be_complete = (content.has_stopped or self._is_handed_over) and not content.is_cut_short
        if (
            len(last) > MAX_RECORD_LENGTH
            or is_whole(last_reader, last)
            or (is_alone and not content.is_cut_short and reader.is_whole_file(self._name))
            or (may_be_complete and not as_text(last).strip())
            or (may_be_complete and reader.is_ended_by_file(last, content.sample))
        ):
            return len(data)
        # While a line is being written, the job before it waits too if that may be its step.
        return start if may_be_complete else min(start, _end(reader, data))

    def _read_size(self, reader: Reader, offset: int) -> int:
        sample, size = self.content.sample, self.content.checked_size()
        if size is not None and size - offset < MAX_RECORD_LENGTH:
            return READ_BYTES
        entries = parse_chunk(replace(reader, context=b""), int(time.time()), Chunk(sample)).entries
        return min(JOBS_PER_CHUNK * len(sample) // entries, READ_BYTES) if entries else READ_BYTES

    def _lines(self) -> Iterator[bytes]:
        """Give the log's lines from its start, and a very long one in pieces."""
        offset = 0
        while block := self.content.read(offset, MAX_RECORD_LENGTH):
            block = block[: block.rfind(b"\n") + 1] or block
            yield from BytesIO(block)
            offset += len(block)


def _chunk(reader: Reader, tail: bytes, data: bytes | memoryview) -> Chunk:
    starts_mid_line = tail[-1:] not in b"\n\0"
    begun = tail.rpartition(b"\n")[2] if starts_mid_line else b""
    return Chunk(data, starts_mid_line, context=reader.context, line_begun=begun)


def _extended(tail: bytes, data: bytes | memoryview) -> bytes:
    return (tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]


def _end(reader: Reader, data: bytes) -> int:
    """Where to end a chunk that more follows. A record past the limit is cut, to be rejected."""
    earliest = len(data) - MAX_RECORD_LENGTH
    if (end := chunk_end(reader, data)) >= earliest:
        return end
    return data.rfind(b"\n", earliest) + 1 or len(data)
