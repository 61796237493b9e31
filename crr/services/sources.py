"""Where a CRR file comes from: a path, standard input, an upload or a URL."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from crr.domain.syntax import MAX_BYTES
from portal.core.downloads import download
from portal.core.errors import Refusal


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes


def from_stream(name: str, stream: IO[bytes]) -> Source:
    # One byte past the limit is enough for the reader to refuse the file.
    return Source(name, stream.read(MAX_BYTES + 1))


def from_argument(argument: str) -> Source:
    """Read what a command names. Whoever has a shell here may name any file or host."""
    if argument == "-":
        return from_stream("standard input", sys.stdin.buffer)
    if "://" in argument:
        return Source(argument, download(argument, from_any_host=True).data or b"")
    try:
        with Path(argument).open("rb") as stream:
            return from_stream(argument, stream)
    except OSError as error:
        raise Refusal(f"{argument}: {error.strerror}") from None


def from_url(url: str) -> Source:
    """Download a URL that was typed in the admin or sent to the API."""
    return Source(url, download(url, way_out="upload the file instead").data or b"")
