"""Giving records a second reading."""

import time

from django.db.models import QuerySet

from accounting.domain.batches import Chunk, parse_chunk
from accounting.models import LogFile, RejectedRecord
from accounting.services.files import added_to_counts
from accounting.services.store import Counts, Store, site_transaction


def retry_rejected(records: QuerySet[RejectedRecord]) -> list[RejectedRecord]:
    """Read these again with their sources' present settings, and give those that now pass.

    The caller has their sites summarised.
    """
    stores: dict[int, Store] = {}
    passed = []
    for record in records.select_related("file__source__site").iterator(100):
        source = record.file.source
        batch = parse_chunk(source.reader, int(time.time()), Chunk(record.text.encode()))
        row = RejectedRecord.objects.filter(pk=record.pk)
        if batch.rejections:
            if (reason := batch.rejections[0].reason) != record.reason:
                row.update(reason=reason)
            continue
        store = stores.setdefault(source.pk, Store(source))
        with site_transaction(source.site):
            if row.delete()[0]:  # or else another retry has just stored it
                counts = store.add(batch) + Counts(read=-1, rejected=-1)
                LogFile.objects.filter(pk=record.file_id).update(**added_to_counts(counts))
                passed.append(record)
    return passed


def forget(file: LogFile) -> None:
    """Have the next run read a file from its start. The jobs that it gave stay, and count once."""
    with site_transaction(file.source.site):
        file.delete()
