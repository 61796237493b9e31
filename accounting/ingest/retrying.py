"""Reading a rejected record again, with its source's present settings."""

from collections.abc import Iterator

from django.db.models import QuerySet

from accounting.domain.counts import Counts
from accounting.ingest.storing import Store
from accounting.models import LogFile, RejectedRecord
from accounting.models.erasures import revealer, without_erased
from accounting.sources.feeds import parse_records
from accounting.sources.files.checkpoints import added_to_counts
from accounting.sources.readers.chunks import NOT_TO_BE_RETRIED
from accounting.sql.locks import site_transaction


def worth_retrying(records: QuerySet[RejectedRecord]) -> Iterator[RejectedRecord]:
    """Load them one by one, as each may be 1 MB."""
    for pk in list(records.exclude(reason__in=NOT_TO_BE_RETRIED).values_list("pk", flat=True)):
        yield from RejectedRecord.objects.filter(pk=pk).select_related("file__source__site")


def retry(record: RejectedRecord, store: Store) -> bool:
    """Store the record if it now passes, and tell whether it did."""
    source, row = record.file.source, RejectedRecord.objects.filter(pk=record.pk)
    parsed = parse_records(source, revealer(source.site_id)(record.text).encode())
    if rejections := without_erased(source.site_id, parsed.rejections):
        if (reason := rejections[0].reason) != record.reason:
            row.update(reason=reason)
        return False
    with site_transaction(source.site):
        if not row.delete()[0]:  # another retry has just stored it
            return False
        counts = store.add(parsed) + Counts(read=-1, rejected=-1)
        LogFile.objects.filter(pk=record.file_id).update(**added_to_counts(counts))
    return True
