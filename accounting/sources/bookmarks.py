"""Checkpoints in what is not read byte by byte: a database, sacct, or a folder of per-job files.

Each has one `LogFile`, which holds its counts, its rejected records and its bookmark.
"""

from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import partial

from django.db.models import F
from django.utils import timezone

from accounting.domain.counts import Counts
from accounting.models import LogFile, LogSource, RejectedRecord
from accounting.models.erasures import without_erased
from accounting.sources.base import Delivery
from accounting.sources.files.checkpoints import added_to_counts
from accounting.sources.readers.chunks import MAX_REJECTIONS_KEPT, Parsed
from accounting.sources.shipper.script import Batch, digest
from portal.core.errors import Conflict
from portal.core.text import storable


def bookmark_key(source: LogSource, name: str) -> str:
    """Give the row's `head_digest`. A database gives other records in each of its formats."""
    return digest(f"bookmark {source.format} {name}".encode())


def bookmarked_file(source: LogSource, kind: LogFile.Kind, name: str) -> LogFile:
    """Give the row of what has this name. A new one is saved with its first checkpoint."""
    name = storable(name)
    key = bookmark_key(source, name)
    return source.files.filter(head_digest=key).first() or LogFile(
        source=source, kind=kind, path=name, head_digest=key, is_ce_log=source.format == "arc-ce"
    )


def deliveries_of(
    file: LogFile, parsed: Iterable[tuple[Batch, Parsed]]
) -> Generator[Delivery, None, None]:
    repeats = file.pk is not None  # as far as the old jobs of frozen months go
    for batch, records in parsed:
        checkpoint = partial(_move_bookmark, file, batch, records)
        yield Delivery(records, checkpoint, batch.done, batch.total, file.replaces, repeats)


def _move_bookmark(file: LogFile, batch: Batch, records: Parsed, counts: Counts) -> None:
    if file.pk is None:
        file.save()
    if LogFile.objects.filter(pk=file.pk).values_list("bookmark").first() != (file.bookmark,):
        raise Conflict(f"{file.path} was reset or deleted while it was being read.")
    repeated = _keep_new_rejections(file, records)
    counts = replace(counts, read=counts.read - repeated, rejected=counts.rejected - repeated)
    has_grown = counts.added or counts.ce_records
    LogFile.objects.filter(pk=file.pk).update(
        bookmark=batch.bookmark,
        rewound=False,
        replaces=file.replaces and batch.done < batch.total,
        lines=F("lines") + records.line_feeds,
        read_at=timezone.now() if has_grown else F("read_at"),
        **added_to_counts(counts),
    )
    file.bookmark = batch.bookmark
    file.lines += records.line_feeds


def _keep_new_rejections(file: LogFile, records: Parsed) -> int:
    """Store the new rejections, and give the number that an overlapping run has stored."""
    if not records.rejections:
        return 0
    kept = set(map(hash, file.rejected_records.values_list("text", flat=True).iterator()))
    rejections = without_erased(file.source.site_id, records.rejections)
    new = [rejection for rejection in rejections if hash(rejection.text) not in kept]
    RejectedRecord.objects.bulk_create(
        RejectedRecord(file=file, line=file.lines + index + 1, text=text, reason=reason)
        for index, text, reason in new[: max(MAX_REJECTIONS_KEPT - len(kept), 0)]
    )
    return len(records.rejections) - len(new)
