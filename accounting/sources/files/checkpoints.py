"""Storing how far a log has been read, in the transaction that stores its records."""

import numpy as np
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounting.domain.counts import Counts
from accounting.domain.positions import Position
from accounting.models import LogFile, RejectedRecord
from accounting.models.erasures import without_erased
from accounting.models.files import COUNT_FIELDS
from accounting.sources.readers.chunks import CUT_BY_END, MAX_REJECTIONS_KEPT, Parsed
from portal.core.errors import Conflict


def advance(file: LogFile, start: Position, end: Position, batch: Parsed, counts: Counts) -> None:
    """Move a file's position past a batch."""
    if file.pk is None:
        file.save()
    has_grown = end.tail != start.tail
    if start.cut and has_grown:  # more of the record has come, so it is read anew
        dropped, _ = file.rejected_records.filter(reason=CUT_BY_END, line__gt=file.lines).delete()
        counts += Counts(read=-dropped, rejected=-dropped)
    times = (batch.jobs["end_time"], batch.submissions["timestamp"], [file.latest_time or 0])
    file.latest_time = int(np.concatenate(times).max()) or None
    if not LogFile.objects.filter(pk=file.pk, bytes_read=start.offset).update(
        bytes_read=end.offset,
        bytes_cut=end.cut,
        tail_digest=end.tail,
        checksum=end.checksum,
        context=end.context,
        context_offset=end.next_offset,
        lines=F("lines") + batch.line_feeds,
        read_at=timezone.now() if has_grown else F("read_at"),
        opening_digest=file.opening_digest,
        first_end=file.first_end,
        latest_time=file.latest_time,
        **added_to_counts(counts),
    ):
        raise Conflict(f"{file.path} was reset or deleted while it was being read.")
    room = max(MAX_REJECTIONS_KEPT - file.rejected, 0)
    RejectedRecord.objects.bulk_create(
        RejectedRecord(file=file, line=file.lines + index + 1, text=text, reason=reason)
        for index, text, reason in without_erased(file.source.site_id, batch.rejections[:room])
    )
    file.lines += batch.line_feeds
    file.rejected += counts.rejected


def start_over(file: LogFile, name: str, replace: bool) -> None:
    """Begin again. A file that replaces jobs does so until its end, over any number of runs."""
    if file.pk is None:
        file.save()
    if replace:
        file.source.files.filter(path=name, replaces=True).update(replaces=False)
    file.start_over()
    file.replaces, file.path = replace, name
    file.save(update_fields=["replaces", "path", "opening_digest"])


@transaction.atomic
def finish(files: list[LogFile]) -> None:
    """Store what is known of files that have been read to their end."""
    for file in files:
        if file.pk is None:
            file.save()
    LogFile.objects.bulk_update(files, ["kind", "path", "bytes_waiting", "stamps"], batch_size=100)
    # One that has been rewound meanwhile has its replacing still to come.
    replaced = [file.pk for file in files if file.replaces]
    LogFile.objects.filter(pk__in=replaced, rewound=False).update(replaces=False)


def added_to_counts(counts: Counts) -> dict[str, object]:
    changes = vars(counts) | {"stored": counts.added + counts.ce_records + counts.replaced}
    return {name: F(name) + changes[name] for name in COUNT_FIELDS}
