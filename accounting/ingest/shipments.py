"""Taking what a shipper sends. It is stored before the reply, which so tells what is committed."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any, NamedTuple

from django.utils import timezone

from accounting.domain.counts import Counts
from accounting.ingest.runs import settle_and_store
from accounting.inventory import keeping
from accounting.models import Inventory, LogFile
from accounting.models.shippers import Shipper
from accounting.sources.base import Feed
from accounting.sources.bookmarks import bookmark_key
from accounting.sources.files.following import Cursor
from accounting.sources.shipper.pieces import LogFeed, LogPiece, RecordsFeed, RecordsPiece
from accounting.sources.shipper.script import TAIL_BYTES
from portal.core.errors import Conflict, Refusal
from portal.core.locks import exclusive
from portal.core.text import storable

# A shipper sends 4 MB at a time.
MAX_PIECE_BYTES = 16_000_000
TOO_LARGE = f"A piece may have {MAX_PIECE_BYTES // 1_000_000} MB, before and after decompression."


class Receipt(NamedTuple):
    counts: Counts
    offset: int | None = None  # up to which a log is committed
    next_offset: int | None = None  # from where more of it is wanted
    log: dict[str, Any] | None = None


def positions(shipper: Shipper) -> dict[str, Any]:
    """Tell how far the portal has committed all that this shipper has sent."""
    _check_enabled(shipper)
    logs, corrected, bookmarks = [], [], {}
    for file in shipper.files.defer("context"):
        name = file.path.removeprefix(shipper.named(""))
        if file.kind == LogFile.Kind.SHIPPED_FILE:
            mark = Cursor(file, file.place).mark._asdict()
            logs.append(mark | {"name": name, "stamps": file.finished_stamps})
            corrected += [name] * file.awaits_replacing
        elif file.head_digest == bookmark_key(shipper.source, file.path):  # of the present format
            bookmarks[name] = file.bookmark
    settings: dict[str, Any] = {"format": shipper.source.format, "look_back": TAIL_BYTES}
    settings["wants_inventory"] = keeping.is_due(shipper.source)
    return settings | {"logs": logs, "corrected": corrected, "bookmarks": bookmarks}


@contextmanager
def _unpacking(body: bytes) -> Iterator[Any]:
    try:
        with gzip.open(BytesIO(body)) as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal(f"The piece is not whole gzip data: {error}.") from error


def decompressed(body: bytes) -> bytes:
    with _unpacking(body) as file:
        data = file.read(MAX_PIECE_BYTES + 1)
    if len(data) > MAX_PIECE_BYTES:
        raise Refusal(TOO_LARGE)
    return data


def receive_log(shipper: Shipper, piece: LogPiece) -> Receipt:
    feed = LogFeed(shipper, piece)
    counts = _store(shipper, feed)
    if not feed.cursor:
        return Receipt(counts, piece.offset)
    position = feed.cursor.position
    next_offset = position.next_offset if feed.wants_more else None
    return Receipt(counts, position.offset, next_offset, feed.cursor.mark._asdict())


def receive_records(shipper: Shipper, piece: RecordsPiece) -> Receipt:
    return Receipt(_store(shipper, RecordsFeed(shipper, piece)))


def receive_inventory(shipper: Shipper, body: bytes) -> Inventory:
    _check_enabled(shipper)
    with _unpacking(body) as file:
        farm = keeping.read_farm([("the output", file)])
    return keeping.keep(shipper.source, farm)


def note_report(shipper: Shipper, errors: Sequence[str], checksum: str) -> None:
    shipper.last_report_at, shipper.last_error = timezone.now(), "\n".join(map(storable, errors))
    shipper.checksum = checksum
    shipper.save(update_fields=["last_report_at", "last_error", "checksum"])


def _store(shipper: Shipper, feed: Feed) -> Counts:
    with exclusive(feed.source.lock_name):
        feed.source.refresh_from_db()  # it may have been forgotten while we waited
        _check_enabled(shipper)
        return settle_and_store(feed, lambda done, total: None).counts


def _check_enabled(shipper: Shipper) -> None:
    if not shipper.source.enabled:
        raise Conflict(f"The log source {shipper.source.name} is not enabled, so it takes nothing.")
