"""How far a log has been read."""

from typing import NamedTuple


class Position(NamedTuple):
    offset: int = 0  # in the decompressed content
    cut: int = 0  # the bytes after it, of a last record that was rejected as cut short
    tail: str = ""  # a digest of the bytes just before the end of those
    checksum: int | None = (
        0  # the CRC-32 of all before the offset, which a release may not have kept
    )
    context: bytes = b""  # the reader's, as the records so far leave it
    # The bytes before the offset that the context has yet to take in, as a release kept none.
    context_lag: int = 0

    @property
    def next_offset(self) -> int:
        return self.offset - self.context_lag
