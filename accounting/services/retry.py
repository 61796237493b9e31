"""Giving records a second reading."""

import time
from collections.abc import Callable

from django.db.models import QuerySet

from accounting.domain.batches import Chunk, parse_chunk
from accounting.models import LogFile, RejectedRecord
from accounting.services.files import added_to_counts
from accounting.services.store import Counts, Store, site_transaction
from portal.core.models import Site


def retry_rejected(records: QuerySet[RejectedRecord], then: Callable[[Site], object]) -> int:
    """Read these again with their sources' present settings, and give the number that now pass.

    `then` is called for each site whose summaries must be updated.
    """
    stores: dict[int, Store] = {}
    passed, sites = 0, set()
    for pk in list(records.values_list("pk", flat=True)):  # one by one, as each may be 1 MB
        row = RejectedRecord.objects.filter(pk=pk)
        if not (record := row.select_related("file__source__site").first()):
            continue
        source = record.file.source
        batch = parse_chunk(source.reader, int(time.time()), Chunk(record.text.encode()))
        if batch.rejections:
            if (reason := batch.rejections[0].reason) != record.reason:
                row.update(reason=reason)
            continue
        store = stores.setdefault(source.pk, Store(source))
        with site_transaction(source.site):
            if row.delete()[0]:  # or else another retry has just stored it
                counts = store.add(batch) + Counts(read=-1, rejected=-1)
                LogFile.objects.filter(pk=record.file_id).update(**added_to_counts(counts))
                passed += 1
                sites.add(source.site)
    for site in sites:
        then(site)
    return passed


def forget(file: LogFile) -> None:
    """Have the next run read a file from its start. The jobs that it gave stay, and count once."""
    with site_transaction(file.source.site):
        file.delete()
