"""A file's lines, within limits. No two runs of bytes give the same text."""

import io
from collections.abc import Iterator
from functools import lru_cache, partial

from portal.core.text import printable

MAX_LINES = 2_500_000
MAX_LINE = 100_000
# DNs often spell a byte as \xe9, so that spelling cannot stand for the byte itself in a key.
_KEEP_BYTES = "surrogateescape"


class BadLine(Exception):
    def __init__(self, number: int, cause: str) -> None:
        self.number, self.cause = number, cause


def lines_of(content: bytes) -> Iterator[str]:
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise BadLine(MAX_LINES + 1, f"A file may have {MAX_LINES:,} lines. Split it.")
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", _KEEP_BYTES)
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), start=1):
        if len(line) > MAX_LINE:
            raise BadLine(
                number,
                f"The line is longer than {MAX_LINE:,} characters. Its line breaks may be "
                "missing, or it has far too many columns.",
            )
        yield line


def original_bytes(text: str) -> bytes:
    return text.encode(errors=_KEEP_BYTES)


@lru_cache(1024)  # sites, VOs and hosts recur in every summary
def shown(text: str) -> str:
    """Spell out what is not UTF-8, as the log readers do."""
    return printable(original_bytes(text).decode(errors="backslashreplace"))
